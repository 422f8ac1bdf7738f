//! The search for a game's pattern.

use std::time::Duration;

use game_core::{Error, Game};
use game_patterns::{Finding, examine};

use super::typed::Typed;
use crate::Winner;

/// What [`Instance::find_pattern`](crate::Instance::find_pattern) has come to.
#[derive(Debug)]
pub struct PatternReport {
    /// The pattern, or why there is none.
    pub finding: Finding,
    /// Who wins from the start, if a pattern is proved and has that position.
    pub winner: Option<Winner>,
}

impl<G: Game> Typed<'_, G> {
    pub(super) fn pattern_report(&self, time: Duration) -> Result<PatternReport, Error> {
        let adapter = self.description.adapter.as_ref().ok_or_else(|| {
            Error::not_applicable(
                "a pattern needs a game without points, on one to four integers or on heaps",
            )
        })?;
        let subject = adapter.subject(self.game)?;
        self.stage.begin("pattern");
        let finding = examine(&*subject, &self.limits, time)?;
        self.game.confirm()?;
        let start = adapter.numbers(self.game, &self.game.start());
        let winner = match (&finding, start) {
            (Finding::Pattern(pattern), Some(start)) if pattern.is_proved() => {
                let outcome = pattern.within(&start).map(|start| pattern.value_of(&start));
                outcome.transpose()?.map(Winner::of)
            }
            _ => None,
        };
        Ok(PatternReport { finding, winner })
    }
}
