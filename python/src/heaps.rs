//! `Heaps`: a sum of heaps, as a Rust game.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use game_catalog::text::joined;
use game_core::{Error, Game, Outcome, Step};
use pyo3::prelude::*;

use crate::errors::from_engine;
use crate::options::{Options, Parts, sizes};
use crate::recent::Recent;

/// One more than a search lists again each time that it comes back.
const FIRST_OPTIONS: usize = 129;
const HEAPS_KEPT: usize = 1024;

pub(crate) struct Heaps {
    start: Vec<u64>,
    pub(crate) options: Arc<Options>,
    /// The first options of each heap.
    recent: Recent<Arc<[Parts]>>,
}

/// What a move leaves of one heap.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Leave {
    pub(crate) heap: usize,
    pub(crate) parts: Parts,
}

impl fmt::Debug for Leave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = if self.parts.is_empty() { "nothing".into() } else { joined(&self.parts, "+") };
        write!(f, "heap {} leave {parts}", self.heap + 1)
    }
}

impl Heaps {
    pub(crate) fn new(py: Python<'_>, options: &Arc<Options>) -> PyResult<Self> {
        options.watch.get().verify(py);
        let start = sizes(options.heaps.bind(py))?;
        options.begin().map_err(from_engine)?;
        Ok(Self { start, options: Arc::clone(options), recent: Recent::new(HEAPS_KEPT) })
    }

    pub(crate) fn each_option(
        &self,
        heap: u64,
        mut visit: impl FnMut(Parts) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.options.compiled().is_some() {
            return self.options.each(heap, visit);
        }
        let first = self.recent.get(heap).unwrap_or_else(|| {
            let mut first = Vec::new();
            let _ = self.options.each(heap, |parts| {
                first.push(parts);
                if first.len() < FIRST_OPTIONS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            let first = Arc::from(first);
            self.recent.put(heap, Arc::clone(&first));
            first
        });
        first.iter().cloned().try_for_each(&mut visit)?;
        if first.len() < FIRST_OPTIONS {
            return ControlFlow::Continue(());
        }
        let mut listed = 0;
        self.options.each(heap, |parts| {
            listed += 1;
            if listed > FIRST_OPTIONS { visit(parts) } else { ControlFlow::Continue(()) }
        })
    }
}

impl Game for Heaps {
    type Position = Vec<u64>;
    type Move = Leave;
    type Value = Outcome;

    fn start(&self) -> Vec<u64> {
        self.start.clone()
    }

    fn moves(
        &self,
        heaps: &Vec<u64>,
        mut visit: impl FnMut(Leave) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        heaps.iter().enumerate().try_for_each(|(heap, &size)| {
            self.each_option(size, |parts| visit(Leave { heap, parts }))
        })
    }

    /// The first part keeps the heap's place, and the others go to the end.
    fn play(&self, heaps: &Vec<u64>, Leave { heap, parts }: &Leave) -> Step<Vec<u64>, Outcome> {
        let (first, others) = parts.split_at(parts.len().min(1));
        Step::to([&heaps[..*heap], first, &heaps[heap + 1..], others].concat())
    }

    fn end(&self, _: &Vec<u64>) -> Outcome {
        Outcome::Loss
    }

    fn canonical(&self, mut heaps: Vec<u64>) -> Vec<u64> {
        heaps.sort_unstable();
        heaps
    }

    fn allocated_bytes(&self, heaps: &Vec<u64>) -> usize {
        8 * heaps.len() + 24
    }

    fn remarks(&self) -> Vec<String> {
        vec![self.options.remark()]
    }

    fn confirm(&self) -> Result<(), Error> {
        self.options.confirm()
    }
}
