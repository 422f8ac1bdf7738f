//! A line of play as a table.

use std::io::{self, Write};

use game_catalog::text::{count, joined};
use game_catalog::{Line, Totals, Turn};

fn cells(turn: &Turn) -> Vec<String> {
    let mut cells = vec![turn.number.to_string(), turn.player.to_string(), turn.mv.to_string()];
    if let Some(gain) = turn.gain {
        cells.extend([
            gain.to_string(),
            turn.totals.first.to_string(),
            turn.totals.second.to_string(),
        ]);
    }
    cells
}

/// Writes `line`, which ends with these `totals`, in two passes so that millions of turns are never
/// held as a table.
pub(super) fn write_line(
    line: &Line,
    totals: Option<Totals>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(first) = line.turns().next() else { return Ok(()) };
    let titles = ["Turn", "Player", "Move", "Gain", "First", "Second"].map(String::from);
    let titles = &titles[..cells(&first).len()];
    let mut widths: Vec<_> = titles.iter().map(String::len).collect();
    for turn in line.turns() {
        for (width, cell) in widths.iter_mut().zip(cells(&turn)) {
            *width = cell.chars().count().max(*width);
        }
    }
    let write_row = |out: &mut dyn Write, cells: &[String]| {
        let padded =
            cells.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
                1 | 2 => format!("{cell:width$}"),
                _ => format!("{cell:>width$}"),
            });
        writeln!(out, "{}", joined(padded, "  ").trim_end())
    };

    writeln!(out)?;
    write_row(out, titles)?;
    let mut last = first;
    for turn in line.turns() {
        if turn.number > last.number + 1 {
            let left_out = count(turn.number - last.number - 1, "turn");
            writeln!(out, "... {left_out} left out; --line shows all ...")?;
        }
        write_row(out, &cells(&turn))?;
        last = turn;
    }
    if line.repeats() {
        writeln!(out, "The position now repeats, and play could go on for ever.")?;
    } else if let Some(totals) = totals.filter(|&totals| totals != last.totals) {
        writeln!(out, "The last position makes it {} to {}.", totals.first, totals.second)?;
    }
    Ok(())
}
