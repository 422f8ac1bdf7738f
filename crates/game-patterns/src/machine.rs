//! A pattern's automaton, for others to look at.

use std::fmt::Write;

use crate::Numeration;
use crate::automaton::{Automaton, State};

/// An automaton that reads one digit of each of its numbers at a time, the most significant first.
///
/// State 0 is the start. The state from which nothing is accepted is left out, with all that leads to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Machine {
    /// How its numbers are written.
    pub numeration: Numeration,
    /// What each number is, as a Python expression.
    pub inputs: Vec<String>,
    /// For each state, whether the numbers that end there are a lost position, or a heap with its value.
    pub accepting: Vec<bool>,
    /// Each with its state, a digit of each number, and the next state.
    pub transitions: Vec<(usize, Vec<u8>, usize)>,
}

impl Machine {
    pub(crate) fn of(automaton: &Automaton, inputs: Vec<String>) -> Self {
        let states =
            (0..automaton.states() as State).filter(|&own| own == 0 || !automaton.is_dead(own));
        let (states, alphabet): (Vec<_>, _) = (states.collect(), &automaton.alphabet);
        let mut transitions = Vec::new();
        for (from, &state) in states.iter().enumerate() {
            for letter in 0..alphabet.letters {
                let to = states.binary_search(&automaton.next(state, letter)).ok();
                transitions.extend(to.map(|to| (from, alphabet.digits(letter).collect(), to)));
            }
        }
        transitions.sort();
        let accepting = states.iter().map(|&state| automaton.is_accepting(state)).collect();
        Self { numeration: alphabet.numeration, inputs, accepting, transitions }
    }

    /// As a file for the `Automata Library` of the theorem prover Walnut.
    ///
    /// Walnut's own Pell numeration has other place values than ours, which its command
    /// `ost pell13 [0 3] [2];` defines.
    pub fn walnut(&self) -> String {
        let numeration = match self.numeration {
            Numeration::Base(base) => format!("msd_{base}"),
            Numeration::Fibonacci => "msd_fib".into(),
            Numeration::Pell => "msd_pell13".into(),
        };
        let mut text = vec![numeration; self.inputs.len()].join(" ") + "\n";
        let mut transitions = self.transitions.iter().peekable();
        for (state, &is_accepting) in self.accepting.iter().enumerate() {
            // Writing to a string cannot fail.
            let _ = writeln!(text, "\n{state} {}", u8::from(is_accepting));
            while let Some((_, digits, to)) = transitions.next_if(|own| own.0 == state) {
                let digits: Vec<_> = digits.iter().map(u8::to_string).collect();
                let _ = writeln!(text, "{} -> {to}", digits.join(" "));
            }
        }
        text
    }
}
