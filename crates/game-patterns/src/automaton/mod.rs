//! Finite automata that read several natural numbers side by side, digit by digit.
//!
//! Every automaton is deterministic and minimal, ignores leading zeros, and accepts only greedy
//! digits. `construct` builds one from a function for its transitions, over an `alphabet`.
//! `arithmetic` has the basic ones, `operations` joins them, and `solutions` reads numbers off them.

mod alphabet;
pub(crate) mod arithmetic;
mod construct;
mod operations;
mod solutions;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use alphabet::{Alphabet, Variable};
use game_core::solving::Claim;
use num_bigint::BigUint;

/// State 0 is the start.
pub(crate) type State = u32;

/// Clones share their transitions.
#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    pub(crate) alphabet: Alphabet,
    transitions: Arc<Transitions>,
}

/// States are numbered in the order of the first word that reaches each, shorter words first.
#[derive(Debug)]
struct Transitions {
    /// A row for each state, with an entry for each letter.
    next: Vec<State>,
    accepting: Vec<bool>,
    /// The state from which nothing is accepted.
    dead: Option<State>,
    _memory: Claim,
}

impl Automaton {
    pub(crate) fn states(&self) -> usize {
        self.transitions.accepting.len()
    }

    #[inline]
    pub(crate) fn next(&self, state: State, letter: usize) -> State {
        self.transitions.next[state as usize * self.alphabet.letters + letter]
    }

    #[inline]
    pub(crate) fn is_accepting(&self, state: State) -> bool {
        self.transitions.accepting[state as usize]
    }

    #[inline]
    pub(crate) fn is_dead(&self, state: State) -> bool {
        self.transitions.dead == Some(state)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.is_dead(0)
    }

    /// Whether it accepts these numbers, with 0 for any other variable.
    pub(crate) fn accepts(&self, numbers: &[(Variable, BigUint)]) -> bool {
        let word = self.alphabet.word(numbers);
        self.is_accepting(word.into_iter().fold(0, |state, letter| self.next(state, letter)))
    }

    /// The same automaton on other variables, which must be as many and in rising order.
    pub(crate) fn renamed(&self, tracks: &[Variable]) -> Self {
        assert!(tracks.len() == self.alphabet.tracks.len() && tracks.is_sorted_by(|a, b| a < b));
        let alphabet = Alphabet { tracks: tracks.into(), ..self.alphabet };
        Self { alphabet, transitions: Arc::clone(&self.transitions) }
    }
}

/// Minimal automata of the same set have the same transitions.
impl PartialEq for Automaton {
    fn eq(&self, other: &Self) -> bool {
        self.alphabet == other.alphabet
            && self.transitions.next == other.transitions.next
            && self.transitions.accepting == other.transitions.accepting
    }
}
