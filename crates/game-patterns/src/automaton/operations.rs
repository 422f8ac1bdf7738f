//! "And", "or", "not" and "there is", on automata.

use game_core::{Error, Meter};

use super::construct::Meaning;
use super::{Alphabet, Automaton, State, Variable};

/// States of a projection, in rising order.
type Subset = Vec<State>;

impl Meaning for Subset {
    fn allocated_bytes(&self) -> usize {
        size_of::<State>() * self.len() + 16
    }
}

impl Automaton {
    /// Accepts all numbers, or none.
    pub(crate) fn constant(
        alphabet: Alphabet,
        holds: bool,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        Self::construct(alphabet, 0, |_: &State, _| Some(0), |_| holds, meter)
    }

    pub(crate) fn and(&self, other: &Self, meter: &mut Meter) -> Result<Self, Error> {
        self.product(other, |a, b| a && b, meter)
    }

    pub(crate) fn or(&self, other: &Self, meter: &mut Meter) -> Result<Self, Error> {
        self.product(other, |a, b| a || b, meter)
    }

    pub(crate) fn not(&self, meter: &mut Meter) -> Result<Self, Error> {
        let step = |&state: &State, letter| Some(self.next(state, letter));
        Self::construct(self.alphabet.clone(), 0, step, |&state| !self.is_accepting(state), meter)
    }

    /// The same set, with a track for each of `variables` too.
    pub(crate) fn widened(&self, variables: &[Variable], meter: &mut Meter) -> Result<Self, Error> {
        if variables.iter().all(|variable| self.alphabet.tracks.contains(variable)) {
            return Ok(self.clone());
        }
        let alphabet = Alphabet::new(self.alphabet.numeration, variables.iter().copied())?;
        self.and(&Self::constant(alphabet, true, meter)?, meter)
    }

    /// Runs both side by side. `join` must not turn false where an argument turns true.
    fn product(
        &self,
        other: &Self,
        join: impl Fn(bool, bool) -> bool,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        assert_eq!(self.alphabet.numeration, other.alphabet.numeration);
        let tracks = self.alphabet.tracks.iter().chain(&other.alphabet.tracks);
        let alphabet = Alphabet::new(self.alphabet.numeration, tracks.copied())?;
        let [own, others] = [self, other].map(|each| alphabet.letters_in(&each.alphabet));
        let step = |&(a, b): &(State, State), letter: usize| {
            let (a, b) = (self.next(a, own[letter]), other.next(b, others[letter]));
            join(!self.is_dead(a), !other.is_dead(b)).then_some((a, b))
        };
        let accepts = |&(a, b): &(State, State)| join(self.is_accepting(a), other.is_accepting(b));
        Self::construct(alphabet, (0, 0), step, accepts, meter)
    }

    /// Accepts the other variables wherever there are such `hidden` ones.
    pub(crate) fn project(&self, hidden: &[Variable], meter: &mut Meter) -> Result<Self, Error> {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            self.alphabet.tracks.iter().partition(|track| hidden.contains(track));
        if dropped.is_empty() {
            return Ok(self.clone());
        }
        let alphabet = Alphabet::new(self.alphabet.numeration, kept)?;
        let shown = alphabet.letters_in(&self.alphabet);
        let guesses = Alphabet::new(alphabet.numeration, dropped)?.letters_in(&self.alphabet);
        let mut is_member = vec![false; self.states()];
        let mut step = |states: &Subset, letter: usize| {
            let mut targets = Subset::new();
            for &state in states {
                for guess in &guesses {
                    let target = self.next(state, shown[letter] + guess);
                    if !self.is_dead(target) && !is_member[target as usize] {
                        is_member[target as usize] = true;
                        targets.push(target);
                    }
                }
            }
            for &target in &targets {
                is_member[target as usize] = false;
            }
            targets.sort_unstable();
            (!targets.is_empty()).then_some(targets)
        };
        // A hidden number may be longer than the others, so it may begin under their leading zeros.
        let mut start = vec![0];
        while let Some(wider) = step(&start, 0).filter(|wider| *wider != start) {
            meter.tick(wider.len())?;
            start = wider;
        }
        let accepts = |states: &Subset| states.iter().any(|&state| self.is_accepting(state));
        Self::construct(alphabet, start, step, accepts, meter)
    }
}
