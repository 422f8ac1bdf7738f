//! Holds a pattern to the rules. Since play ends, only the true one satisfies their recurrence.
//!
//! A pattern is an automaton on a position's variables that accepts the lost ones; or for heaps, on
//! a heap and [`GRUNDY`], that accepts each heap with its value.

use game_core::{Error, Meter};
use game_rules::Op;
use num_bigint::BigUint;

use super::{MoveKind, Outside, Prover};
use crate::Numeration;
use crate::automaton::{Automaton, Variable};
use crate::logic::{Formula, GRUNDY, Term, new_variable};
use crate::words::false_twin;

/// A position in which a pattern is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// Its coordinates, or the heap.
    pub position: Vec<BigUint>,
    /// What is true there: the Grundy value of a heap, and otherwise 0 if it is lost and 1 if won.
    pub value: BigUint,
}

impl Prover {
    /// The pattern that accepts what `claimed` does, within the positions.
    pub(crate) fn pattern(
        &self,
        claimed: &Formula,
        numeration: Numeration,
        meter: &mut Meter,
    ) -> Result<Automaton, Error> {
        let tracks = if self.is_heaps { &[0, GRUNDY] } else { &self.position[..] };
        (&self.within & claimed).automaton(numeration, meter)?.widened(tracks, meter)
    }

    /// `None` if the `pattern` is right in every position.
    pub(crate) fn refute(
        &self,
        pattern: &Automaton,
        meter: &mut Meter,
    ) -> Result<Option<Refutation>, Error> {
        let numeration = pattern.alphabet.numeration;
        let claimed = Formula::accepted(pattern, &pattern.alphabet.tracks);
        let implied = if self.is_heaps { self.is_mex(pattern) } else { self.is_lost(pattern) };
        let mut differs = claimed.differs_from(&implied);
        if self.is_heaps {
            differs = Formula::exists(vec![GRUNDY], [differs]);
        }
        let Some(position) = self.least(&self.within & &differs, numeration, meter)? else {
            return Ok(None);
        };
        // The pattern is right in all that can follow this position, and so is what it implies.
        let given: Vec<_> = self.position.iter().copied().zip(position.clone()).collect();
        let value = if self.is_heaps {
            let implied = implied.automaton(numeration, meter)?.widened(&[0, GRUNDY], meter)?;
            implied.values_of(GRUNDY, &given, 1, meter)?.pop().unwrap_or_default()
        } else {
            pattern.accepts(&given).into()
        };
        Ok(Some(Refutation { position, value }))
    }

    /// Whether a position is lost, if those after it are as `pattern` says.
    pub(super) fn is_lost(&self, pattern: &Automaton) -> Formula {
        &self.may_lose & &!&self.has_move_worth(pattern, GRUNDY)
    }

    /// Whether [`GRUNDY`] is a heap's value, if the smaller heaps' are as `pattern` says.
    fn is_mex(&self, pattern: &Automaton) -> Formula {
        let option = new_variable();
        let is_option = self.has_move_worth(pattern, option);
        let (value, option_value) = (Term::variable(GRUNDY), Term::variable(option));
        let is_taken =
            Formula::exists(vec![option], [option_value.equals(&value), is_option.clone()]);
        let has_gap = Formula::exists(vec![option], [option_value.less_than(&value), !&is_option]);
        &!&is_taken & &!&has_gap
    }

    fn has_move_worth(&self, pattern: &Automaton, value: Variable) -> Formula {
        Formula::any(self.kinds.iter().map(|kind| {
            let is_worth = self.targets_are_worth(kind, pattern, value);
            Formula::exists(self.targets.clone(), [kind.relation.clone(), is_worth])
        }))
    }

    /// Whether the heaps that a move leaves have the Grundy `value`; or for a game that is not one
    /// of heaps, whether it leads to a lost position.
    pub(super) fn targets_are_worth(
        &self,
        kind: &MoveKind,
        pattern: &Automaton,
        value: Variable,
    ) -> Formula {
        if !self.is_heaps {
            return Formula::accepted(pattern, &self.targets);
        }
        let values: Vec<_> = (0..kind.width).map(|_| new_variable()).collect();
        let xor =
            Term::variables(&values).into_iter().reduce(|sum, own| sum.operate(Op::Xor, &own, ""));
        let has_value = |(&part, &value)| Formula::accepted(pattern, &[part, value]);
        let parts = self.targets.iter().zip(&values).map(has_value);
        Formula::exists(
            values.clone(),
            parts.chain([Term::variable(value).equals(&xor.unwrap_or_default())]),
        )
    }

    /// Of the positions for which `formula` holds, one that is least in the measures.
    fn least(
        &self,
        mut formula: Formula,
        numeration: Numeration,
        meter: &mut Meter,
    ) -> Result<Option<Vec<BigUint>>, Error> {
        for measure in &self.measures {
            let size = new_variable();
            let has_size = [formula.clone(), measure.equals(&Term::variable(size))];
            let sizes = Formula::exists(self.position.clone(), has_size);
            let Some(least) =
                sizes.example(&[size], numeration, meter)?.and_then(|mut all| all.pop())
            else {
                return Ok(None);
            };
            formula = &formula & &measure.equals(&least.into());
        }
        formula.example(&self.position, numeration, meter)
    }

    /// Whether each canonical twin is proved to have the value of what it stands for, by a `pattern`
    /// that is not refuted. It is an error where one is proved not to.
    pub(crate) fn proves_twins(
        &self,
        pattern: &Automaton,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        let Some((twin, is_position)) = &self.twin else { return Ok(true) };
        let numeration = pattern.alphabet.numeration;
        let is_twin =
            twin.iter().zip(&self.targets).map(|(own, &at)| own.equals(&Term::variable(at)));
        let is_twin_lost = is_twin.chain([Formula::accepted(pattern, &self.targets)]);
        let is_twin_lost = Formula::exists(self.targets.clone(), is_twin_lost);
        let is_lost = Formula::accepted(pattern, &self.position);
        let is_false =
            [self.within.clone(), is_position.clone(), is_twin_lost.differs_from(&is_lost)];
        let mut wrong = Formula::all(is_false).example(&self.position, numeration, meter)?;
        if let (None, Outside::Proved(wider)) = (&wrong, &self.outside) {
            let wide = wider.pattern(&(&is_lost | &is_twin_lost), numeration, meter)?;
            wrong = wider.refute(&wide, meter)?.map(|refutation| refutation.position);
        }
        let is_proved = !matches!(self.outside, Outside::Unproved);
        wrong.map_or(Ok(is_proved), |at| Err(false_twin(&self.domain.position_in_words(&at))))
    }
}
