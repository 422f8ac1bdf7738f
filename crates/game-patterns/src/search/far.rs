//! Holds a proved pattern to the rules as they run, far from the table that suggested it.
//!
//! The proof is about the rules as data. If it and this differ, the fault is ours.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use game_core::{Error, Outcome};
use num_bigint::BigUint;
use num_traits::Zero;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Search, attempt};
use crate::words::position_in_words;
use crate::{Pattern, Subject};

/// The positions grow no further once one has more moves than this, or takes longer.
const MOST_MOVES: usize = 256;
const LONGEST: Duration = Duration::from_millis(10);
const MOST_BITS: u32 = 62;
const POSITIONS_A_MAGNITUDE: usize = 2;

/// What the moves of a position say of it.
struct Implied {
    value: BigUint,
    /// A lost position among them. Random ones are nearly all won.
    lost: Option<Vec<i64>>,
}

impl Search<'_> {
    /// Fails with [`Error::NotApplicable`] where `pattern` does not follow from its values after a move.
    pub(super) fn check_far(&self, pattern: &Pattern) -> Result<(), Error> {
        let (axes, mut rng) = (self.shape.axes(), Xoshiro256PlusPlus::seed_from_u64(0));
        // All coordinates grow, and then each by itself, since moves may be many along some axes only.
        let growing = [None].into_iter().chain((0..axes).filter(|_| axes > 1).map(Some));
        for alone in growing {
            let mut result = Ok(None);
            self.subject.briefly(&mut || result = self.climb(pattern, alone, &mut rng));
            if let Some(position) = result? {
                return Err(Error::not_applicable(format!(
                    "gamesolve has a bug: its proof and the rules differ in position {}; please report them",
                    position_in_words(&position)
                )));
            }
        }
        Ok(())
    }

    /// The first position of ever more bits in which the `pattern` fails.
    fn climb(
        &self,
        pattern: &Pattern,
        alone: Option<usize>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Result<Option<Vec<i64>>, Error> {
        for bits in (1..=MOST_BITS).flat_map(|bits| [bits; POSITIONS_A_MAGNITUDE]) {
            let mut number = |axis: usize| match (&self.subject.domain.0[axis].few, alone) {
                (Some(few), _) => few[rng.random_range(0..few.len())],
                (_, Some(own)) if own != axis => rng.random_range(0..8),
                _ => rng.random_range(1 << (bits - 1)..1 << bits),
            };
            let mut next = Some((0..self.shape.axes()).map(&mut number).collect::<Vec<i64>>());
            while let Some(position) = next.take() {
                let started = Instant::now();
                let implied = attempt(self.limits, LONGEST, |_| self.implied(pattern, &position))?;
                match implied {
                    Ok(None) => {}
                    Ok(Some(Implied { value, .. }))
                        if Some(&value) != value_at(pattern, &position).as_ref() =>
                    {
                        return Ok(Some(position));
                    }
                    Ok(Some(Implied { lost, .. })) if started.elapsed() < LONGEST => next = lost,
                    _ => return Ok(None),
                }
            }
        }
        Ok(None)
    }

    /// `None` for numbers that are no position, or that lead past 64 bits.
    fn implied(&self, pattern: &Pattern, position: &[i64]) -> Result<Option<Implied>, Error> {
        let (subject, mut targets) = (&self.subject, Vec::new());
        if !subject.is_position(position) {
            return Ok(None);
        }
        subject.moves(position, &mut |edge| {
            targets.push(edge.to.to_vec());
            if targets.len() > MOST_MOVES {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if targets.len() > MOST_MOVES {
            return Err(Error::too_many("moves", MOST_MOVES as u64));
        }
        let (mut values, mut lost) = (Vec::new(), None);
        for mut to in targets {
            if !self.shape.is_heaps && !self.subject.is_position(&to) {
                to = subject.canonical(&to).unwrap_or(to);
            }
            let parts: Option<Vec<_>> =
                to.chunks(position.len()).map(|part| value_at(pattern, part)).collect();
            let Some(parts) = parts else { return Ok(None) };
            let value = parts.into_iter().fold(BigUint::ZERO, |sum, own| sum ^ own);
            if value.is_zero() && !self.shape.is_heaps {
                lost = Some(to);
            }
            values.push(value);
        }
        values.sort();
        let value = match values.first() {
            _ if self.shape.is_heaps => values
                .iter()
                .fold(BigUint::ZERO, |mex, own| if *own == mex { mex + 1_u8 } else { mex }),
            Some(least) => least.is_zero().into(),
            None => (subject.end(position) == Outcome::Win).into(),
        };
        Ok(Some(Implied { value, lost }))
    }
}

pub(super) fn value_at(pattern: &Pattern, numbers: &[i64]) -> Option<BigUint> {
    let naturals: Option<Vec<BigUint>> = numbers.iter().map(|&own| own.try_into().ok()).collect();
    pattern.value(&naturals?).ok()
}
