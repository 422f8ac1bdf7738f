//! Turns a proved automaton into a formula that has the same language.

use game_core::{Error, Meter};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Search;
use crate::automaton::Automaton;
use crate::guess::{Cell, Expression, fit_clauses};
use crate::logic::{Formula, Term, coordinates};
use crate::periodic::Periodic;
use crate::{Numeration, Pattern, Subject};

/// The side of the box that is sampled, for one to four unbounded coordinates.
const SIDES: [i64; 4] = [256, 48, 14, 8];
const MOST_ROUNDS: usize = 8;

impl Search<'_> {
    /// A short formula that is proved to be true just where a proved `pattern` of a game is lost.
    pub(super) fn formula_of(
        &self,
        pattern: &Pattern,
        meter: &mut Meter,
    ) -> Result<Option<Expression>, Error> {
        let Some(lost) = pattern.automaton.as_ref().filter(|_| !self.shape.is_heaps) else {
            return Ok(None);
        };
        if let Some((start, length)) = pattern.period_of_offsets(meter)? {
            return Periodic { start, length, end: start + length, lost: lost.clone() }
                .expression(meter);
        }
        // What linear conditions describe shows in base 2 first.
        if !matches!(lost.alphabet.numeration, Numeration::Base(_)) {
            return Ok(None);
        }
        let (prover, variables) = (self.prover.clone()?, coordinates(self.shape.axes()));
        let mut samples: Vec<_> =
            self.small_positions().into_iter().map(|cell| sample(cell, lost)).collect();
        for _ in 0..MOST_ROUNDS {
            let Some(formula) = fit_clauses(&samples, variables.len()) else { break };
            let claimed = &prover.within & &formula.term(&Term::variables(&variables)).is_true();
            let differs = claimed.differs_from(&Formula::accepted(lost, &variables));
            let Some(offsets) = differs.example(&variables, lost.alphabet.numeration, meter)?
            else {
                return Ok(Some(formula));
            };
            let Some(offsets) = offsets.iter().map(ToPrimitive::to_i32).collect::<Option<Vec<_>>>()
            else {
                break;
            };
            let cell = std::array::from_fn(|axis| offsets.get(axis).map_or(0, |&own| own.into()));
            samples.insert(0, sample(cell, lost));
        }
        Ok(None)
    }

    /// Those with a small or a repeated number come first, since they are the likeliest exceptions.
    fn small_positions(&self) -> Vec<Cell> {
        let axes = &self.subject.domain.0;
        let side = SIDES[axes.iter().filter(|axis| axis.few.is_none()).count().max(1) - 1];
        let mut cells = vec![Cell::default()];
        for (place, axis) in axes.iter().enumerate() {
            let offsets = axis.few.clone().unwrap_or_else(|| (0..side).collect());
            let with = |cell: Cell, offset| {
                std::array::from_fn(|own| if own == place { offset } else { cell[own] })
            };
            cells = cells
                .iter()
                .flat_map(|&cell| offsets.iter().map(move |&own| with(cell, own)))
                .collect();
        }
        cells.retain(|cell| self.subject.is_position(&cell[..axes.len()]));
        let variety = |cell: &Cell| {
            (0..axes.len()).filter(|&axis| !cell[..axis].contains(&cell[axis])).count()
        };
        cells.sort_by_key(|cell| (variety(cell), cell[..axes.len()].iter().min().copied()));
        cells
    }
}

fn sample(cell: Cell, lost: &Automaton) -> (Cell, bool) {
    let offsets: Vec<_> = (0..).zip(cell.map(|own| BigUint::from(own as u64))).collect();
    (cell, lost.accepts(&offsets))
}
