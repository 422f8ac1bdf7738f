//! Who wins at every size.

use std::fmt;
use std::sync::{Arc, OnceLock};

use game_core::internal::grouped;
use game_core::solving::Sought;
use game_core::solving::catch;
use game_core::{Error, Limits, Meter, Outcome};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::automaton::Automaton;
use crate::domain::Domain;
use crate::guess::{Expression, period};
use crate::logic::{Formula, GRUNDY, Term, coordinates, new_variable};
use crate::periodic::Periodic;
use crate::prover::{Prover, Strategy};
use crate::words::position_in_words;
use crate::{Function, Machine, Numeration, Shape, WinningMove};

/// Who wins a game in every position: proved, or a conjecture that small positions suggest.
///
/// A position is its coordinates, which may be of any size. In a game of heaps it is any number of
/// heaps. It displays as a few sentences.
#[derive(Clone)]
pub struct Pattern {
    pub(crate) shape: Shape,
    pub(crate) domain: Domain,
    /// Those of its domain, as Python.
    pub(crate) conditions: Vec<String>,
    pub(crate) automaton: Option<Automaton>,
    /// In place of an automaton, which would have a state for each remainder.
    pub(crate) periodic: Option<Periodic>,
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
    pub fn value_of(&self, position: &[impl Into<BigInt> + Clone]) -> Result<Outcome, Error> {
        self.require_certain(position)?;
        self.guess(position)
    }

    /// Like [`value_of`](Self::value_of), but a conjecture answers everywhere, and may be wrong.
    pub fn guess(&self, position: &[impl Into<BigInt> + Clone]) -> Result<Outcome, Error> {
        let position = self.position(position)?;
        let value = if self.shape.is_heaps { self.xor(&position)? } else { self.value(&position)? };
        Ok(Outcome::win_if(!value.is_zero()))
    }

    /// The Grundy value of these heaps together, in a game of heaps. It fails as `value_of` does.
    pub fn grundy_of(&self, heaps: &[impl Into<BigInt> + Clone]) -> Result<BigUint, Error> {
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
    pub fn require_certain(&self, numbers: &[impl Into<BigInt> + Clone]) -> Result<(), Error> {
        let is_far =
            self.position(numbers)?.iter().any(|own| *own >= BigUint::from(self.side as u64));
        self.obstacle().filter(|_| is_far).map_or(Ok(()), |obstacle| Err(Error::unproved(obstacle)))
    }

    /// These numbers or their canonical twin, whichever is a position of a proved pattern.
    #[doc(hidden)]
    pub fn within(&self, numbers: &[BigInt]) -> Option<Vec<BigInt>> {
        let (prover, meter) = (self.prover.as_ref()?, &mut Meter::new(&self.limits));
        let offsets = self.domain.offsets(numbers)?;
        let parts = offsets.chunks(self.shape.axes()).map(|part| prover.position_for(part, meter));
        Some(self.domain.numbers(&parts.collect::<Option<Vec<_>>>()?.concat()))
    }

    /// `(start, length)`, if it is proved that from `start` on each heap has the outcome, or in a game of
    /// heaps the Grundy value, of the one that is `length` larger. Both are the least such.
    ///
    /// It is `None` for several coordinates, and where no such period is found.
    pub fn period(&self) -> Result<Option<(i64, i64)>, Error> {
        let (axis, period) =
            (&self.domain.0[0], self.period_of_offsets(&mut Meter::new(&self.limits))?);
        let period = period.filter(|_| !axis.is_mirrored);
        Ok(period.map(|(start, length)| (axis.value_at(start).max(0), length)))
    }

    pub(crate) fn period_of_offsets(&self, meter: &mut Meter) -> Result<Option<(i64, i64)>, Error> {
        let automaton =
            self.automaton.as_ref().filter(|_| self.is_proved() && self.shape.axes() == 1);
        let Some(automaton) = automaton else {
            return Ok(self.periodic.as_ref().map(|own| (own.start, own.length)));
        };
        let count = self.checked.max(4 * automaton.states() as u64).clamp(1024, 1 << 17);
        let values = (0..count).map(|heap| meter.tick(1).and_then(|()| self.value(&[heap.into()])));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let Some(length) = period(&values) else { return Ok(None) };
        let mut pairs = values.iter().zip(&values[length as usize..]);
        let start = pairs.rposition(|(own, later)| own != later).map_or(0, |last| last as i64 + 1);

        let (heap, [later, value]) = (Term::variable(0), [(); 2].map(|()| new_variable()));
        let has =
            |heap| Formula::accepted(automaton, &[heap, value][..automaton.alphabet.tracks.len()]);
        let is_later = Term::variable(later).equals(&(&heap + &length.into()));
        let differs = Formula::exists(vec![later], [is_later, has(later)]).differs_from(&has(0));
        let wrong = &Term::from(start).at_most(&heap) & &differs;
        Ok(wrong
            .automaton(automaton.alphabet.numeration, meter)?
            .is_empty()
            .then_some((start, length)))
    }

    /// Its automaton, to draw or to save. It is an error if it has none.
    pub fn machine(&self) -> Result<Machine, Error> {
        let offset = |axis| self.domain.offset_expression(axis).text(&self.shape.names);
        let value = self.shape.is_heaps.then(|| "its Grundy value".into());
        let inputs = (0..self.shape.axes()).map(offset).chain(value).collect();
        Ok(Machine::of(&self.whole_automaton(&mut Meter::new(&self.limits))?, inputs))
    }

    fn whole_automaton(&self, meter: &mut Meter) -> Result<Automaton, Error> {
        let periodic = self.periodic.as_ref().map(|own| own.automaton(meter)).transpose()?;
        periodic.or_else(|| self.automaton.clone()).ok_or_else(|| {
            Error::invalid_input("this conjecture is a formula, and has no automaton")
        })
    }

    /// The first `most` winning moves of `position`, in the order in which the rules list them.
    ///
    /// For a conjecture it is [`Error::Unproved`] outside its table, and within that
    /// [`Error::NotApplicable`], since its moves can only be found by listing them.
    pub fn winning_moves(
        &self,
        position: &[impl Into<BigInt> + Clone],
        most: usize,
    ) -> Result<Vec<WinningMove>, Error> {
        self.moves_to(position, Sought { grundy: 0, most })
    }

    /// Only a pattern of heaps knows other Grundy values than 0.
    pub(crate) fn moves_to(
        &self,
        position: &[impl Into<BigInt> + Clone],
        Sought { grundy, most }: Sought,
    ) -> Result<Vec<WinningMove>, Error> {
        self.require_certain(position)?;
        let (position, meter) = (self.position(position)?, &mut Meter::new(&self.limits));
        let near = self.periodic.as_ref().map(|own| own.before(&position[0], meter)).transpose()?;
        let proof = self.prover.as_ref().zip(near.as_ref().or(self.automaton.as_ref()));
        let (prover, automaton) = proof.filter(|_| self.is_proved()).ok_or_else(|| {
            Error::not_applicable(
                "the moves of this conjecture can only be found by listing them all",
            )
        })?;
        let fresh = OnceLock::new();
        let kept = if near.is_some() { &fresh } else { &*self.strategy };
        let strategy = match kept.get() {
            Some(strategy) => strategy,
            None => prover.strategy(automaton, meter).map(|new| kept.get_or_init(|| new))?,
        };
        if !self.shape.is_heaps {
            let found = prover.moves(strategy, &(0..).zip(position).collect(), most, meter)?;
            let in_numbers =
                |own: WinningMove| WinningMove { to: self.domain.numbers(&own.to), ..own };
            return Ok(found.into_iter().map(in_numbers).collect());
        }
        let (change, mut found) = (self.xor(&position)? ^ BigUint::from(grundy), Vec::new());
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
        let (Some(prover), None) = (&self.prover, self.obstacle()) else {
            return Err(Error::invalid_input(
                "only a proved pattern is counted, and this is a conjecture",
            ));
        };
        let meter = &mut Meter::new(&self.limits);
        if let (Some(periodic), None, true) = (&self.periodic, within, self.domain.is_unshifted()) {
            return periodic.count(last, meter);
        }
        let automaton = &self.whole_automaton(meter)?;
        let mut all = vec![Formula::accepted(automaton, &automaton.alphabet.tracks)];
        if self.shape.is_heaps {
            all.push(Term::variable(GRUNDY).equals(&0.into()));
        }
        if let Some(within) = within {
            all.push(catch(|| prover.value_of(within, meter))?.is_true());
        }
        let (mut counted, mut hidden) = (coordinates(self.shape.axes()), vec![GRUNDY]);
        if !self.domain.is_unshifted() {
            let values = self.domain.values(&Term::variables(&counted));
            hidden.extend(counted.iter_mut().map(|own| std::mem::replace(own, new_variable())));
            all.extend(
                values.iter().zip(&counted).map(|(value, &own)| value.equals(&Term::variable(own))),
            );
        }
        let losses =
            Formula::exists(hidden, all).automaton(automaton.alphabet.numeration, meter)?;
        losses.widened(&counted, meter)?.count(last, meter)
    }

    /// What prevents its proof, and what it says, as the end of a sentence.
    pub(crate) fn as_conjecture(&self) -> String {
        let guess = match &self.formula {
            Some(formula) if self.shape.is_heaps => format!("a heap's Grundy value is {formula}"),
            Some(formula) => format!("the mover loses exactly where {formula}"),
            None => "an automaton gives the values".into(),
        };
        format!("{}; a conjecture is that {guess}", self.obstacle().unwrap_or_default())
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

    /// Its offsets.
    fn position(&self, numbers: &[impl Into<BigInt> + Clone]) -> Result<Vec<BigUint>, Error> {
        let (numbers, axes): (Vec<_>, _) =
            (numbers.iter().cloned().map(Into::into).collect(), self.shape.axes());
        if !self.shape.is_heaps && numbers.len() != axes {
            let numbers = position_in_words(&numbers);
            return Err(Error::invalid_input(format!(
                "{numbers} is no position; give {axes} number(s)"
            )));
        }
        self.domain.offsets(&numbers).ok_or_else(|| {
            let limits =
                self.conditions.iter().flat_map(|own| [", with ", own]).collect::<String>();
            let kind = if limits.is_empty() { "natural numbers" } else { "integers" };
            let numbers = position_in_words(&numbers);
            Error::invalid_input(format!(
                "{numbers} is no position of this pattern, which has only {kind}{limits}"
            ))
        })
    }

    /// A heap's Grundy value, and otherwise 0 for a lost position and 1 for a won one.
    pub(crate) fn value(&self, position: &[BigUint]) -> Result<BigUint, Error> {
        if let Some(periodic) = &self.periodic {
            return Ok((!periodic.is_lost(&position[0])).into());
        }
        let given: Vec<_> = (0..).zip(position.iter().cloned()).collect();
        let value = match (&self.automaton, &self.expression) {
            (Some(automaton), _) if self.shape.is_heaps => {
                automaton.values_of(GRUNDY, &given, 1, &mut Meter::new(&self.limits))?.pop()
            }
            (Some(automaton), _) => Some((!automaton.accepts(&given)).into()),
            (None, Some(expression)) => {
                let at: Vec<_> = position.iter().cloned().map(Term::from).collect();
                let value = expression.term(&at).as_constant().and_then(BigInt::to_biguint);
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
            (None, _) if self.periodic.is_some() => writeln!(f, "Proved: who wins is periodic.")?,
            (None, _) => {}
        }
        if !self.conditions.is_empty() {
            writeln!(f, "Its positions are those with {}.", self.conditions.join(" and "))?;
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
