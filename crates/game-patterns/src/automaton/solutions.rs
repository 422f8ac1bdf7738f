//! The numbers that an automaton accepts.

use foldhash::{HashMap, HashSet};
use game_core::{Error, Meter};
use num_bigint::BigUint;

use super::{Alphabet, Automaton, State, Variable};

/// The ways through an automaton that spell some given numbers, and guess the others.
struct Paths {
    /// The digits that are given, after enough zeros.
    word: Vec<usize>,
    /// What each guess adds to a letter.
    guesses: Vec<usize>,
    /// For each place of the word and its end, the states on a way to acceptance.
    useful: Vec<HashSet<State>>,
}

impl Automaton {
    /// The numbers of the first word that it accepts, one for each track. On one track, that is
    /// the least number.
    pub(crate) fn example(&self) -> Option<Vec<BigUint>> {
        let mut state = (0..self.states() as State).find(|&state| self.is_accepting(state))?;
        let mut first_ways = vec![None; self.states()];
        for from in 0..state {
            for letter in 0..self.alphabet.letters {
                first_ways[self.next(from, letter) as usize].get_or_insert((from, letter));
            }
        }
        let mut word = Vec::new();
        while state != 0 {
            let (from, letter) = first_ways[state as usize]?;
            word.push(letter);
            state = from;
        }
        word.reverse();
        Some(self.alphabet.numbers(&word))
    }

    /// How many tuples it accepts whose numbers are all at most `last`.
    pub(crate) fn count(&self, last: &BigUint, meter: &mut Meter) -> Result<BigUint, Error> {
        // A track is tight while its digits are those of `last`.
        let all_tight = self.alphabet.mask(0, |_| true);
        let mut ways = HashMap::from_iter([((0, all_tight), BigUint::from(1_u8))]);
        for limit in self.alphabet.numeration.digits_unless(last, || meter.tick(1))? {
            let mut following = HashMap::<(State, u32), BigUint>::default();
            for letter in 0..self.alphabet.letters {
                let above = self.alphabet.mask(letter, |digit| digit > limit);
                let equal = self.alphabet.mask(letter, |digit| digit == limit);
                for (&(state, tight), count) in &ways {
                    let target = self.next(state, letter);
                    if tight & above == 0 && !self.is_dead(target) {
                        *following.entry((target, tight & equal)).or_default() += count;
                    }
                }
                meter.tick(ways.len())?;
            }
            ways = following;
        }
        Ok(ways.iter().filter(|((state, _), _)| self.is_accepting(*state)).map(|own| own.1).sum())
    }

    /// Whether it accepts the `given` numbers with any others, of which there must be finitely many.
    pub(crate) fn has_solution(
        &self,
        given: &[(Variable, BigUint)],
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        Ok(!self.paths(given, meter)?.useful[0].is_empty())
    }

    /// The least `most` values that `sought` can have beside the `given` numbers, in rising order.
    /// Any other variable is free. There must be finitely many solutions, or some are missed.
    pub(crate) fn values_of(
        &self,
        sought: Variable,
        given: &[(Variable, BigUint)],
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<BigUint>, Error> {
        let numeration = self.alphabet.numeration;
        let Paths { word, guesses, useful } = self.paths(given, meter)?;
        let (weight, radix) = (self.alphabet.weight(sought), numeration.radix());
        let (mut found, mut digits) = (Vec::new(), Vec::new());
        // A depth-first search over the digits. Each entry has a place, its digit and the states after it.
        let mut waiting = vec![(0, None, useful[0].clone())];
        while found.len() < most
            && let Some((place, digit, states)) = waiting.pop()
        {
            if states.is_empty() {
                continue;
            }
            digits.truncate(place.max(1) - 1);
            digits.extend(digit);
            let Some(&letter) = word.get(place) else {
                found.push(numeration.number(&digits));
                continue;
            };
            let mut by_digit = vec![HashSet::default(); radix.into()];
            for guess in &guesses {
                let targets = states.iter().map(|&state| self.next(state, letter + guess));
                by_digit[guess / weight % usize::from(radix)]
                    .extend(targets.filter(|target| useful[place + 1].contains(target)));
            }
            meter.tick(guesses.len() * states.len())?;
            let longer = (0..radix).zip(by_digit).rev();
            waiting.extend(longer.map(|(digit, states)| (place + 1, Some(digit), states)));
        }
        Ok(found)
    }

    /// By how many digits the numbers that are guessed can be longer than all others.
    fn longest_lead(&self, guesses: &[usize], meter: &mut Meter) -> Result<usize, Error> {
        let mut states = HashSet::from_iter([0]);
        for lead in 0..self.states() {
            states = self.after(&states, 0, guesses, meter)?;
            states.remove(&0);
            if states.is_empty() {
                return Ok(lead);
            }
        }
        Ok(self.states())
    }

    fn after(
        &self,
        states: &HashSet<State>,
        letter: usize,
        guesses: &[usize],
        meter: &mut Meter,
    ) -> Result<HashSet<State>, Error> {
        meter.tick(states.len() * guesses.len())?;
        let targets = |&state| guesses.iter().map(move |guess| self.next(state, letter + guess));
        Ok(states.iter().flat_map(targets).filter(|&target| !self.is_dead(target)).collect())
    }

    fn paths(&self, given: &[(Variable, BigUint)], meter: &mut Meter) -> Result<Paths, Error> {
        let is_free = |track: &Variable| given.iter().all(|(variable, _)| variable != track);
        let free = self.alphabet.tracks.iter().copied().filter(is_free);
        let guesses = Alphabet::new(self.alphabet.numeration, free)?.letters_in(&self.alphabet);
        let word =
            [vec![0; self.longest_lead(&guesses, meter)?], self.alphabet.word(given)].concat();
        let mut layers = vec![HashSet::from_iter([0])];
        for (place, &letter) in word.iter().enumerate() {
            layers.push(self.after(&layers[place], letter, &guesses, meter)?);
        }
        layers[word.len()].retain(|&state| self.is_accepting(state));
        for (place, &letter) in word.iter().enumerate().rev() {
            let (earlier, later) = layers.split_at_mut(place + 1);
            earlier[place].retain(|&state| {
                guesses.iter().any(|guess| later[0].contains(&self.next(state, letter + guess)))
            });
        }
        Ok(Paths { word, guesses, useful: layers })
    }
}
