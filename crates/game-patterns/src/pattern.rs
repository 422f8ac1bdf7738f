//! Who wins at every size.

use std::fmt;
use std::sync::{Arc, OnceLock};

use game_core::internal::grouped;
use game_core::solving::Sought;
use game_core::solving::catch;
use game_core::{Error, Limits, Meter, Outcome};
use num_bigint::BigUint;
use num_traits::Zero;

use crate::automaton::Automaton;
use crate::guess::Expression;
use crate::logic::{Formula, GRUNDY, Term, coordinates};
use crate::prover::{Prover, Strategy};
use crate::words::position_in_words;
use crate::{Function, Numeration, Shape, WinningMove};

/// Who wins a game in every position: proved, or a conjecture that small positions suggest.
///
/// A position is its coordinates, which may be of any size. In a game of heaps it is any number of
/// heaps. It displays as a few sentences.
#[derive(Clone)]
pub struct Pattern {
    pub(crate) shape: Shape,
    pub(crate) automaton: Option<Automaton>,
    pub(crate) expression: Option<Expression>,
    /// The expression's text, or that of the user's own formula.
    pub(crate) formula: Option<String>,
    pub(crate) status: Status,
    pub(crate) checked: u64,
    /// It agrees with a table of all positions whose coordinates are below this.
    pub(crate) side: i64,
    pub(crate) prover: Option<Arc<Prover>>,
    pub(crate) strategy: Arc<OnceLock<Strategy>>,
    /// Those of its questions.
    pub(crate) limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// With what prevents a proof.
    Conjecture(String),
    AutomatonProved,
    FormulaProved,
}

impl Pattern {
    /// Whether it is proved for every position.
    pub fn is_proved(&self) -> bool {
        self.obstacle().is_none()
    }

    /// What prevents a proof, if it is a conjecture.
    pub fn obstacle(&self) -> Option<&str> {
        if let Status::Conjecture(obstacle) = &self.status { Some(obstacle) } else { None }
    }

    /// On how many positions it was compared with a table.
    pub fn checked(&self) -> u64 {
        self.checked
    }

    /// A Python expression that is true where the mover loses, or gives a heap's Grundy value.
    pub fn formula(&self) -> Option<&str> {
        self.formula.as_deref()
    }

    /// Whether the formula is proved too. One with a square root stays a conjecture beside a proved
    /// automaton.
    pub fn is_formula_proved(&self) -> bool {
        self.status == Status::FormulaProved
    }

    /// The digits that its automaton reads, if it has one.
    pub fn numeration(&self) -> Option<Numeration> {
        self.automaton.as_ref().map(|automaton| automaton.alphabet.numeration)
    }

    /// How many states its automaton has, if it has one.
    pub fn states(&self) -> Option<usize> {
        self.automaton.as_ref().map(Automaton::states)
    }

    /// The outcome for the mover of `position`.
    ///
    /// It is [`Error::Unproved`] for a conjecture, outside the table that it was compared with.
    pub fn value_of(&self, position: &[impl Into<BigUint> + Clone]) -> Result<Outcome, Error> {
        self.require_certain(position)?;
        self.guess(position)
    }

    /// Like [`value_of`](Self::value_of), but a conjecture answers everywhere, and may be wrong.
    pub fn guess(&self, position: &[impl Into<BigUint> + Clone]) -> Result<Outcome, Error> {
        let position = self.position(position)?;
        let value = if self.shape.is_heaps { self.xor(&position)? } else { self.value(&position)? };
        Ok(Outcome::win_if(!value.is_zero()))
    }

    /// The Grundy value of these heaps together, in a game of heaps. It fails as `value_of` does.
    pub fn grundy_of(&self, heaps: &[impl Into<BigUint> + Clone]) -> Result<BigUint, Error> {
        if !self.shape.is_heaps {
            return Err(Error::not_applicable("only a pattern of heaps has Grundy values"));
        }
        self.require_certain(heaps)?;
        self.xor(&self.position(heaps)?)
    }

    fn xor(&self, heaps: &[BigUint]) -> Result<BigUint, Error> {
        heaps.chunks(1).try_fold(BigUint::ZERO, |sum, heap| Ok(sum ^ self.value(heap)?))
    }

    /// Fails unless it is proved, or these `numbers` lie within its table.
    #[doc(hidden)]
    pub fn require_certain(&self, numbers: &[impl Into<BigUint> + Clone]) -> Result<(), Error> {
        let is_far = |number: BigUint| number >= BigUint::from(self.side as u64);
        let is_far = numbers.iter().cloned().map(Into::into).any(is_far);
        self.obstacle().filter(|_| is_far).map_or(Ok(()), |obstacle| Err(Error::unproved(obstacle)))
    }

    /// These numbers or their canonical twin, whichever is a position of a proved pattern.
    #[doc(hidden)]
    pub fn within(&self, numbers: &[BigUint]) -> Option<Vec<BigUint>> {
        let (prover, meter) = (self.prover.as_ref()?, &mut Meter::new(&self.limits));
        let parts = numbers.chunks(self.shape.axes()).map(|part| prover.position_for(part, meter));
        Some(parts.collect::<Option<Vec<_>>>()?.concat())
    }

    /// The first `most` winning moves of `position`, in the order in which the rules list them.
    ///
    /// For a conjecture it is [`Error::Unproved`] outside its table, and within that
    /// [`Error::NotApplicable`], since its moves can only be found by listing them.
    pub fn winning_moves(
        &self,
        position: &[impl Into<BigUint> + Clone],
        most: usize,
    ) -> Result<Vec<WinningMove>, Error> {
        self.moves_to(position, Sought { grundy: 0, most })
    }

    /// Only a pattern of heaps knows other Grundy values than 0.
    pub(crate) fn moves_to(
        &self,
        position: &[impl Into<BigUint> + Clone],
        Sought { grundy, most }: Sought,
    ) -> Result<Vec<WinningMove>, Error> {
        self.require_certain(position)?;
        let (position, meter) = (self.position(position)?, &mut Meter::new(&self.limits));
        let proof = self.prover.as_ref().zip(self.automaton.as_ref());
        let (prover, automaton) = proof.filter(|_| self.is_proved()).ok_or_else(|| {
            Error::not_applicable(
                "the moves of this conjecture can only be found by listing them all",
            )
        })?;
        let strategy = match self.strategy.get() {
            Some(strategy) => strategy,
            None => {
                prover.strategy(automaton, meter).map(|new| self.strategy.get_or_init(|| new))?
            }
        };
        if !self.shape.is_heaps {
            return prover.moves(strategy, &(0..).zip(position).collect(), most, meter);
        }
        let (change, mut found) = (self.grundy_of(&position)? ^ BigUint::from(grundy), Vec::new());
        for (heap, size) in position.into_iter().enumerate().filter(|_| !change.is_zero()) {
            if found.len() < most {
                let wanted = &change ^ self.value(std::slice::from_ref(&size))?;
                let moves = prover.moves(
                    strategy,
                    &vec![(0, size), (GRUNDY, wanted)],
                    most - found.len(),
                    meter,
                )?;
                found.extend(moves.into_iter().map(|own| WinningMove { heap, ..own }));
            }
        }
        Ok(found)
    }

    /// How many lost positions have every coordinate from 0 to `last`; or how many such single heaps
    /// are lost. It is an error unless the pattern is proved.
    pub fn count(&self, last: impl Into<BigUint>) -> Result<BigUint, Error> {
        self.count_within(&last.into(), None)
    }

    /// Like [`count`](Self::count), but only where a function is not 0.
    #[doc(hidden)]
    pub fn count_within(
        &self,
        last: &BigUint,
        within: Option<&Function>,
    ) -> Result<BigUint, Error> {
        let (Some(prover), Some(automaton), None) =
            (&self.prover, &self.automaton, self.obstacle())
        else {
            return Err(Error::invalid_input(
                "only a proved pattern is counted, and this is a conjecture",
            ));
        };
        let meter = &mut Meter::new(&self.limits);
        let mut all = vec![Formula::accepted(automaton, &automaton.alphabet.tracks)];
        if self.shape.is_heaps {
            all.push(Term::variable(GRUNDY).equals(&0.into()));
        }
        if let Some(within) = within {
            all.push(catch(|| prover.value_of(within, meter))?.is_true());
        }
        let losses =
            Formula::exists(vec![GRUNDY], all).automaton(automaton.alphabet.numeration, meter)?;
        losses.widened(&coordinates(self.shape.axes()), meter)?.count(last, meter)
    }

    /// What the game's positions are.
    #[doc(hidden)]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Sets the limits of its questions, which at first are those of its search.
    #[must_use]
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    fn position(&self, numbers: &[impl Into<BigUint> + Clone]) -> Result<Vec<BigUint>, Error> {
        let (numbers, axes): (Vec<_>, _) =
            (numbers.iter().cloned().map(Into::into).collect(), self.shape.axes());
        if !self.shape.is_heaps && numbers.len() != axes {
            let numbers = position_in_words(&numbers);
            return Err(Error::invalid_input(format!(
                "{numbers} is no position; give {axes} number(s)"
            )));
        }
        Ok(numbers)
    }

    /// A heap's Grundy value, and otherwise 0 for a lost position and 1 for a won one.
    pub(crate) fn value(&self, position: &[BigUint]) -> Result<BigUint, Error> {
        let given: Vec<_> = (0..).zip(position.iter().cloned()).collect();
        let value = match (&self.automaton, &self.expression) {
            (Some(automaton), _) if self.shape.is_heaps => {
                automaton.values_of(GRUNDY, &given, 1, &mut Meter::new(&self.limits))?.pop()
            }
            (Some(automaton), _) => Some((!automaton.accepts(&given)).into()),
            (None, Some(expression)) => {
                let at: Vec<_> = position.iter().cloned().map(Term::from).collect();
                let value =
                    expression.term(&at).as_constant().and_then(num_bigint::BigInt::to_biguint);
                value.map(|value| if self.shape.is_heaps { value } else { value.is_zero().into() })
            }
            (None, None) => None,
        };
        let at = position_in_words(position);
        value.ok_or_else(|| Error::not_applicable(format!("the pattern has no value for {at}")))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |is_proved| if is_proved { "Proved" } else { "Conjecture" };
        let Shape { names, is_heaps, .. } = &self.shape;
        if let Some(automaton) = self.automaton.as_ref().filter(|_| !self.is_formula_proved()) {
            writeln!(
                f,
                "{}: an automaton of {} states, which reads digits in {}, gives {}.",
                label(self.is_proved()),
                automaton.states(),
                automaton.alphabet.numeration,
                if *is_heaps { "each heap's Grundy value" } else { "the lost positions" }
            )?;
        }
        match (&self.formula, label(self.is_formula_proved())) {
            (Some(formula), label) if *is_heaps => {
                writeln!(f, "{label}: the Grundy value of a heap of {} is {formula}", names[0])?;
            }
            (Some(formula), label) => {
                writeln!(f, "{label}: the mover loses exactly where {formula}")?
            }
            (None, _) => {}
        }
        write!(f, "It agrees with a table of {} positions", grouped(self.checked))?;
        match self.obstacle() {
            Some(obstacle) => write!(f, ". It is not proved: {obstacle}."),
            None => f.write_str("."),
        }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Pattern");
        fields.field("status", &self.status).field("formula", &self.formula).finish_non_exhaustive()
    }
}
