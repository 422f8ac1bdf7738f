//! The first position on which each test of the rules has gone each way.
//!
//! Whoever wrote the tree can hold it to the original rules there, and so on every branch that has run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::{Input, Statement};

/// The number of an exit that may be taken or not.
pub type Test = usize;

/// A position on which a test first went one of its ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    coordinates: Vec<i64>,
    items: Vec<i64>,
}

impl Witness {
    pub(crate) fn new(coordinates: &[i64], items: &[i64]) -> Self {
        Self { coordinates: coordinates.into(), items: items.into() }
    }

    /// The position.
    pub fn input(&self) -> Input<'_> {
        Input { coordinates: &self.coordinates, items: &self.items }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Witnesses {
    /// For each test, whether it has a witness where its exit is not taken, and where it is.
    is_known: Vec<[AtomicBool; 2]>,
    /// So many numbers at the start of the memory belong to the position.
    pub(crate) items: usize,
    has_new: AtomicBool,
    new: Mutex<Vec<Witness>>,
}

impl Witnesses {
    pub(crate) fn new(items: usize) -> Self {
        Self { items, ..Self::default() }
    }

    /// Gives each test in `body` a number.
    pub(crate) fn number(&mut self, body: &mut [Statement]) {
        for statement in body {
            if let Statement::Exit { when: crate::Atom::Slot(_), test, .. } = statement {
                *test = Some(self.is_known.len());
                self.is_known.push(Default::default());
            }
            if let Some((_, inner)) = statement.body_mut() {
                self.number(inner);
            }
        }
    }

    /// The flag of one way of a `test`, for as long as that has no witness.
    #[inline]
    pub(crate) fn sought(&self, test: Option<Test>, is_taken: bool) -> Option<&AtomicBool> {
        Some(&self.is_known[test?][usize::from(is_taken)]).filter(|flag| !flag.load(Relaxed))
    }

    /// The `test`, unless both its ways have a witness.
    pub(crate) fn open(&self, test: Option<Test>) -> Option<Test> {
        self.sought(test, false).or(self.sought(test, true)).and(test)
    }

    /// Keeps the witness of a way that is [`sought`](Self::sought).
    #[cold]
    pub(crate) fn add(&self, flag: &AtomicBool, witness: Witness) {
        self.add_further(witness);
        flag.store(true, Relaxed);
    }

    /// Keeps the witness of a test in other code for the same rules.
    #[cold]
    pub(crate) fn add_further(&self, witness: Witness) {
        let mut new = self.new.lock().unwrap_or_else(PoisonError::into_inner);
        if new.last() != Some(&witness) {
            new.push(witness);
        }
        self.has_new.store(true, Relaxed);
    }

    pub(crate) fn has_new(&self) -> bool {
        self.has_new.load(Relaxed)
    }

    #[inline]
    pub(crate) fn take_new(&self) -> Option<Witness> {
        if !self.has_new() {
            return None;
        }
        let mut new = self.new.lock().unwrap_or_else(PoisonError::into_inner);
        self.has_new.store(new.len() > 1, Relaxed);
        new.pop()
    }
}
