//! The right answers that a test is held to.

use crate::Outcome;

/// Solves the inputs of a [`Differential`](crate::Differential) test.
pub trait Oracle<T>: Sync {
    /// What the solver under test has to say.
    type Answer: Clone + Send + Sync;
    /// What ends the test.
    type Error: Send;

    /// The first player's margin, or else 1, 0 or -1, with the right answer; `None` if `input` is
    /// to be left out.
    fn solve(&self, input: &T) -> Result<Option<(i64, Self::Answer)>, Self::Error>;

    /// Whether an `error` is only a limit. A failure that was found before it is then still reported.
    fn is_limit(error: &Self::Error) -> bool {
        let _ = error;
        false
    }

    /// The input that a winning move leaves, in a game whose input is its position.
    ///
    /// It is only a hint, which is solved like any other input.
    fn after_winning_move(&self, input: &T) -> Result<Option<T>, Self::Error> {
        let _ = input;
        Ok(None)
    }
}

/// An input with its right answer.
#[derive(Clone, Debug)]
pub struct Case<T, A> {
    pub(super) input: T,
    pub(super) margin: i64,
    answer: A,
}

pub(super) type CaseOf<T, O> = Case<T, <O as Oracle<T>>::Answer>;
pub(super) type Solved<T, O> = Result<Option<CaseOf<T, O>>, <O as Oracle<T>>::Error>;

impl<T, A> Case<T, A> {
    pub(super) fn of<O: Oracle<T, Answer = A>>(input: T, oracle: &O) -> Solved<T, O> {
        Ok(oracle.solve(&input)?.map(|(margin, answer)| Self { input, margin, answer }))
    }

    /// The input.
    pub fn input(&self) -> &T {
        &self.input
    }

    /// The first player's outcome.
    pub fn outcome(&self) -> Outcome {
        crate::Value::outcome(self.margin)
    }

    /// The right answer.
    pub fn answer(&self) -> &A {
        &self.answer
    }
}

/// How many cases each player wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Winners {
    /// Those of the first player.
    pub first: usize,
    /// Those of the second.
    pub second: usize,
    /// Those of neither.
    pub tie: usize,
}

impl Winners {
    /// The winners of these cases.
    pub fn of<T, A>(cases: &[Case<T, A>]) -> Self {
        let mut winners = Self::default();
        for case in cases {
            winners.add(case.outcome());
        }
        winners
    }

    /// How many cases there are.
    pub fn total(&self) -> usize {
        self.first + self.second + self.tie
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Win => &mut self.first,
            Outcome::Loss => &mut self.second,
            Outcome::Draw => &mut self.tie,
        } += 1;
    }
}
