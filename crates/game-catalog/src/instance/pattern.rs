//! The search for a game's pattern.

use std::time::Duration;

use game_core::{Error, Game, Limits};
use game_patterns::{Finding, examine};

use crate::{Description, Winner};

/// What [`Instance::find_pattern`](crate::Instance::find_pattern) has come to.
#[derive(Debug)]
pub struct PatternReport {
    /// The pattern, or why there is none.
    pub finding: Finding,
    /// Who wins from the start, if a pattern is proved and has that position.
    pub winner: Option<Winner>,
}

pub(super) fn pattern_report<G: Game>(
    description: &Description<G>,
    game: &G,
    time: Duration,
    limits: &Limits,
) -> Result<PatternReport, Error> {
    let adapter = description.adapter.as_ref().ok_or_else(|| {
        Error::not_applicable(
            "a pattern needs a game without points, on one to four integers or on heaps",
        )
    })?;
    let subject = adapter.subject(game)?;
    let finding = examine(&*subject, limits, time)?;
    game.confirm()?;
    let start = adapter.numbers(game, &game.start());
    let winner = match (&finding, start) {
        (Finding::Pattern(pattern), Some(start)) if pattern.is_proved() => {
            let outcome = pattern.within(&start).map(|start| pattern.value_of(&start));
            outcome.transpose()?.map(Winner::of)
        }
        _ => None,
    };
    Ok(PatternReport { finding, winner })
}
