//! A report as text, and its single fields.

use std::collections::BTreeMap;
use std::io::{self, Write};

use game_catalog::text::{count, joined, seconds};
use game_catalog::{Line, MoveValue, NamedMove, Report};
use game_core::Outcome;
use serde::Serialize;

use super::why::write_why;
use crate::commands::transcript::write_line;
use crate::commands::words::Words;
use crate::failure::Failure;
use crate::run::write_json;

const BEST_MOVES_IN_TEXT: usize = 8;

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Field<'a> {
    Word(String),
    Number(i128),
    /// A draw has none.
    Plies(Option<u64>),
    Truth(bool),
    Seconds(f64),
    Moves(&'a [NamedMove]),
    MoveValues(&'a [MoveValue]),
    Line(&'a Line),
}

impl<'a> Field<'a> {
    pub(super) fn of(
        report: &'a Report,
        name: &str,
        words: Option<&Words>,
    ) -> Result<Self, Failure> {
        let field = match name {
            "game" => Some(Self::Word(report.game.clone())),
            "solver" => Some(Self::Word(report.solver.clone())),
            "winner" => Some(Self::Word(match words {
                Some(words) => words.of(report.winner.outcome())?.into(),
                None => report.winner.to_string(),
            })),
            "margin" => report.margin.map(|margin| Self::Number(margin.into())),
            "first" => report.totals.map(|totals| Self::Number(totals.first)),
            "second" => report.totals.map(|totals| Self::Number(totals.second)),
            "grundy" => report.grundy.map(|value| Self::Number(value.into())),
            "distance" if report.margin.is_none() => Some(Self::Plies(report.distance)),
            "form" => report.form.clone().map(Self::Word),
            "outcome" => report.outcome.clone().map(Self::Word),
            "truncated" => Some(Self::Truth(report.truncated)),
            "seconds" => Some(Self::Seconds(report.seconds)),
            "best_moves" => Some(Self::Moves(&report.best_moves)),
            "move_values" => report.move_values.as_deref().map(Self::MoveValues),
            "line" => report.line.as_ref().map(Self::Line),
            _ => report
                .figures
                .iter()
                .find(|figure| figure.field == name)
                .map(|figure| Self::Number(figure.value.into())),
        };
        field.ok_or_else(|| {
            Failure::Usage(format!(
                "this game has no {name} on this input; --json shows the fields that it has"
            ))
        })
    }

    /// As a JSON object of one field.
    pub(super) fn named(&self, name: &'a str) -> BTreeMap<&str, &Self> {
        BTreeMap::from([(name, self)])
    }

    /// A word or a number as it is, and a list as a JSON array.
    pub(super) fn write_on_a_line(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Word(word) => writeln!(out, "{word}"),
            Self::Seconds(seconds) => writeln!(out, "{seconds}"),
            _ => write_json(out, self),
        }
    }
}

fn verdict(report: &Report) -> String {
    let (verdict, advice) = match report.winner.outcome() {
        Outcome::Win => ("The first player wins", ", so go first"),
        Outcome::Loss => ("The second player wins", ", so go second"),
        Outcome::Draw if report.margin.is_some() => ("It is a tie", ""),
        Outcome::Draw => ("It is a draw", ""),
    };
    let how = match (report.totals.zip(report.margin), report.distance) {
        (Some((totals, margin)), _) if margin < 0 => {
            format!(", {} to {} (margin {margin})", totals.second, totals.first)
        }
        (Some((totals, margin)), _) => {
            format!(", {} to {} (margin {margin})", totals.first, totals.second)
        }
        (None, Some(plies)) => format!(" in {}", count(plies, "ply")),
        (None, None) => String::new(),
    };
    format!("{verdict}{how}{}.", if report.is_cooperative { "" } else { advice })
}

pub(super) fn write_text(report: &Report, heading: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{heading}\n{}", verdict(report))?;
    let shown = joined(report.best_moves.iter().take(BEST_MOVES_IN_TEXT), "; ");
    match report.best_moves.len() {
        0 if report.has_moves => writeln!(out, "Every first move loses.")?,
        0 => writeln!(out, "The first player has no move.")?,
        1 if report.truncated => {
            writeln!(out, "A best first move: {shown}. Some others lead to play without end.")?
        }
        1 => writeln!(out, "Best first move: {shown}.")?,
        2..=BEST_MOVES_IN_TEXT => writeln!(out, "Best first moves: {shown}.")?,
        all => {
            let over = if report.truncated { "over " } else { "" };
            writeln!(
                out,
                "Best first moves: {shown}; and {over}{} more.",
                all - BEST_MOVES_IN_TEXT
            )?;
        }
    }
    if let Some(value) = report.grundy {
        writeln!(out, "The Grundy value is {value}.")?;
    }
    if let Some(outcome) = &report.outcome {
        let winner = match outcome.as_str() {
            "L" => "Left wins, whoever starts",
            "R" => "Right wins, whoever starts",
            "N" => "whoever starts wins",
            _ => "whoever starts loses",
        };
        writeln!(out, "The outcome is {outcome}: {winner}.")?;
        match &report.form {
            Some(form) => {
                writeln!(out, "The form is {}.", game_catalog::text::shortened(form, 200))?
            }
            None => writeln!(out, "The form would take long; --print form finds it.")?,
        }
    }
    for figure in &report.figures {
        writeln!(out, "{} {}.", figure.label, figure.value)?;
    }
    if let Some(moves) = &report.move_values {
        write_why(moves, report, out)?;
    }
    match &report.line {
        Some(line) => write_line(line, report.totals, out)?,
        None if report.move_values.is_some() => {}
        None => writeln!(out, "--line searches every position for the fastest win.")?,
    }
    writeln!(out, "\nSolved by {} in {}.", report.solver, seconds(report.seconds))?;
    report.explanation.iter().try_for_each(|explanation| writeln!(out, "\n{explanation}"))
}
