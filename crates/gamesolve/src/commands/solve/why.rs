//! `solve --why`: what every first move is worth, as a table.

use std::io::{self, Write};

use game_catalog::{MoveValue, Report};
use game_core::Outcome;

use crate::commands::columns::write_columns;

pub(super) fn write_why(
    moves: &[MoveValue],
    report: &Report,
    out: &mut dyn Write,
) -> io::Result<()> {
    if moves.is_empty() {
        return Ok(());
    }
    let row = |own: &MoveValue| {
        let is_hopeless = own.margin.is_none() && own.winner.outcome() == Outcome::Loss;
        let is_best = (own.winner, own.margin) == (report.winner, report.margin) && !is_hopeless;
        let mut cells = vec![own.mv.to_string()];
        if let Some((gain, margin)) = own.gain.zip(own.margin) {
            let rest = i128::from(margin) - i128::from(gain);
            let rest = if own.is_again {
                format!("{rest} to the mover")
            } else {
                format!("{} to the other", -rest)
            };
            cells.extend([gain.to_string(), rest, margin.to_string()]);
        } else {
            cells.push(own.winner.to_string());
        }
        cells.push(if is_best { "best" } else { "" }.into());
        cells
    };
    let titles: &[&str] = match report.margin {
        Some(_) => &["Move", "Gain", "The rest is worth", "Margin"],
        None => &["Move", "Winner"],
    };
    let titles = titles.iter().map(|&title| title.into()).collect();
    writeln!(out)?;
    write_columns(&[titles].into_iter().chain(moves.iter().map(row)).collect::<Vec<_>>(), out)
}
