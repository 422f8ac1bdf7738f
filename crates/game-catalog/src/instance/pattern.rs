//! The search for a game's pattern.

use std::time::Duration;

use game_core::{Error, Game};
use game_patterns::{BigUint, Finding, Subject, examine};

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
        let start = adapter
            .numbers(self.game, &self.game.start())
            .and_then(|start| within(&*subject, start));
        let winner = match (&finding, start) {
            (Finding::Pattern(pattern), Some(start)) if pattern.is_proved() => {
                Some(Winner::of(pattern.value_of(&start)?))
            }
            _ => None,
        };
        Ok(PatternReport { finding, winner })
    }
}

/// These numbers or their canonical twin, whichever is a position of the `subject`.
fn within(subject: &dyn Subject, numbers: Vec<BigUint>) -> Option<Vec<BigUint>> {
    let small: Option<Vec<i64>> = numbers.iter().map(|number| number.try_into().ok()).collect();
    // Only rules files leave out some numbers, and their input has 64 bits.
    let Some(small) = small else { return Some(numbers) };
    let shape = subject.shape();
    let is_position =
        |own: &[i64]| own.chunks(shape.names.len()).all(|part| subject.is_position(part));
    if is_position(&small) {
        return Some(numbers);
    }
    let twin = subject.canonical(&small).filter(|twin| is_position(twin))?;
    twin.into_iter().map(|number| number.try_into().ok()).collect()
}
