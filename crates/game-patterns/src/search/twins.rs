//! Holds a `canonical` to a search, where the prover cannot follow the rules outside the positions.

use std::ops::ControlFlow;

use foldhash::HashMap;
use game_core::solving::catch;
use game_core::{Error, Meter, Outcome};
use num_traits::Zero;

use super::Search;
use super::far::value_at;
use crate::words::{false_twin, position_in_words};
use crate::{Pattern, Subject};

/// For one to four coordinates, the side of the box that is looked at.
const SIDES: [i64; 4] = [200, 16, 8, 5];
const MOST_PLIES: usize = 200;
const MOST_MOVES: usize = 200_000;

impl Search<'_> {
    /// Fails unless some small numbers that are no position are compared with their twins, and all agree.
    pub(super) fn check_twins(&self, pattern: &Pattern, meter: &mut Meter) -> Result<(), Error> {
        let (axes, subject) = (self.shape.axes() as u32, &self.subject);
        let (side, mut outside) = (SIDES[axes as usize - 1], Vec::new());
        for index in 0..side.pow(axes) {
            let cell: Vec<_> = (0..axes).map(|axis| index / side.pow(axis) % side).collect();
            if subject.is_position(&cell) {
                outside.extend(
                    targets(subject, &cell).into_iter().filter(|to| !self.subject.is_position(to)),
                );
            } else {
                outside.push(cell);
            }
            meter.tick(1)?;
        }
        let mut search = PlainSearch { subject, known: HashMap::default(), moves_left: MOST_MOVES };
        let mut has_compared = false;
        for numbers in outside {
            let both = catch(|| {
                let twin =
                    subject.canonical(&numbers).filter(|twin| self.subject.is_position(twin));
                let value = twin.and_then(|twin| value_at(pattern, &twin));
                Ok::<_, Error>(value.and_then(|value| Some((value, search.is_won(&numbers, 0)?))))
            });
            match both {
                Ok(Some((value, is_won))) if value.is_zero() == is_won => {
                    return Err(false_twin(&position_in_words(&numbers)));
                }
                Err(error) if !error.is_of_rules() => return Err(error),
                both => has_compared |= matches!(both, Ok(Some(_))),
            }
            meter.tick(1)?;
        }
        has_compared.then_some(()).ok_or_else(|| {
            Error::not_applicable(
                "it cannot be shown that `canonical` keeps who wins outside the positions",
            )
        })
    }
}

fn targets(subject: &dyn Subject, numbers: &[i64]) -> Vec<Vec<i64>> {
    let mut all = Vec::new();
    subject.moves(numbers, &mut |edge| {
        all.push(edge.to.to_vec());
        if all.len() > MOST_MOVES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    all
}

/// A search that joins no twins.
struct PlainSearch<'a> {
    subject: &'a dyn Subject,
    known: HashMap<Vec<i64>, bool>,
    moves_left: usize,
}

impl PlainSearch<'_> {
    /// `None` if that takes too long.
    fn is_won(&mut self, numbers: &[i64], plies: usize) -> Option<bool> {
        if let Some(&known) = self.known.get(numbers) {
            return Some(known);
        }
        let targets =
            (plies < MOST_PLIES && self.moves_left > 0).then(|| targets(self.subject, numbers))?;
        self.moves_left = self.moves_left.saturating_sub(1 + targets.len());
        let mut is_won = targets.is_empty() && self.subject.end(numbers) == Outcome::Win;
        for to in targets {
            is_won |= !self.is_won(&to, plies + 1)?;
        }
        self.known.insert(numbers.into(), is_won);
        Some(is_won)
    }
}
