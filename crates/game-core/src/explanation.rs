//! The record of what ran.

use std::fmt;

use crate::words::grouped;
use crate::{Abilities, Error};

/// What has run for a [`Solution`](crate::Solution), and why. It displays as a few lines.
#[derive(Clone, Debug)]
pub struct Explanation {
    attempts: Vec<Attempt>,
    remarks: Vec<String>,
    positions: u64,
}

/// One solver's part in an [`Explanation`].
#[derive(Clone, Debug)]
pub struct Attempt {
    pub(crate) solver: String,
    pub(crate) abilities: Abilities,
    pub(crate) failure: Option<Error>,
    pub(crate) reason: String,
}

impl Attempt {
    /// The solver's name.
    pub fn solver(&self) -> &str {
        &self.solver
    }

    /// What it declares that it can do.
    pub fn abilities(&self) -> Abilities {
        self.abilities
    }

    /// Whether it has answered a question.
    pub fn has_answered(&self) -> bool {
        self.failure.is_none()
    }

    /// What stopped it, if it has answered no question.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// Why it was chosen or, if it has not answered, why not.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Explanation {
    pub(crate) fn new(attempts: Vec<Attempt>, remarks: Vec<String>, positions: u64) -> Self {
        Self { attempts, remarks, positions }
    }

    /// The solver that found the value, if the [`Planner`](crate::Planner) chose it.
    pub fn chosen(&self) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.has_answered())
    }

    /// Each solver that the planner has tried, in the order in which they ended.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// What the solvers and the rules say of themselves.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// The positions that all solvers have visited.
    pub fn positions(&self) -> u64 {
        self.positions
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut is_solved = false;
        for Attempt { solver, failure, reason, .. } in &self.attempts {
            let has_answered = failure.is_none();
            let verb = match has_answered {
                false => "Not by",
                true if is_solved => "Then by",
                true => "Solved by",
            };
            is_solved |= has_answered;
            writeln!(f, "{verb} {solver}: {reason}.")?;
        }
        if self.attempts.is_empty() {
            writeln!(f, "Solved by the solver that the program chose.")?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))?;
        write!(f, "Positions visited: {}.", grouped(self.positions))
    }
}
