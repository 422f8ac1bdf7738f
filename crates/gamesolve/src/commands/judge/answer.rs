//! What a program is asked to print, and how its words are read.

use std::fmt;

use clap::ValueEnum;
use game_catalog::text::{parse_integer, quoted};
use game_catalog::{Report, Winner};
use game_core::Outcome;
use serde::Serialize;

use crate::commands::words::Words;
use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Asked {
    Margin,
    First,
    Second,
    Winner,
    Grundy,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum TieGoesTo {
    Nobody,
    First,
    Second,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Answer {
    Number(i128),
    Text(String),
}

impl Asked {
    /// The right answer, or `None` if this game has no such thing.
    pub(crate) fn expected(
        self,
        report: &Report,
        tie: TieGoesTo,
        words: Option<&Words>,
    ) -> Result<Option<Answer>, Failure> {
        let outcome = match (report.winner.outcome(), tie) {
            (Outcome::Draw, TieGoesTo::First) => Outcome::Win,
            (Outcome::Draw, TieGoesTo::Second) => Outcome::Loss,
            (outcome, _) => outcome,
        };
        let number = match (self, words) {
            (Self::Margin, _) => report.margin.map(i128::from),
            (Self::First, _) => report.totals.map(|totals| totals.first),
            (Self::Second, _) => report.totals.map(|totals| totals.second),
            (Self::Grundy, _) => report.grundy.map(i128::from),
            (Self::Winner, None) => return Ok(Some(Answer::winner(outcome))),
            (Self::Winner, Some(words)) => {
                return Ok(Some(Answer::Text(words.of(outcome)?.into())));
            }
        };
        Ok(number.map(Answer::Number))
    }

    /// What the program's output says; the output itself, if it is no answer of this kind.
    pub(crate) fn understand(self, printed: &str) -> Answer {
        let unknown = || Answer::Text(printed.into());
        if self != Self::Winner {
            return printed
                .parse()
                .or_else(|_| parse_integer::<i64>(printed).map(i128::from))
                .map_or_else(|_| unknown(), Answer::Number);
        }
        match printed.to_lowercase().as_str() {
            "first" | "true" | "alice" | "yes" | "win" => Answer::winner(Outcome::Win),
            "second" | "false" | "bob" | "no" | "lose" => Answer::winner(Outcome::Loss),
            "tie" | "draw" => Answer::winner(Outcome::Draw),
            _ => unknown(),
        }
    }
}

impl fmt::Display for Asked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl Answer {
    pub(crate) fn winner(outcome: Outcome) -> Self {
        Self::Text(Winner::of(outcome).to_string())
    }

    /// As a program prints it.
    pub(crate) fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) if text.is_empty() => f.write_str("nothing"),
            Self::Text(text) if text.len() < 20 && text.chars().all(char::is_alphanumeric) => {
                f.write_str(text)
            }
            Self::Text(text) => f.write_str(&quoted(text)),
        }
    }
}
