//! `Heaps`: a sum of heaps, solved by Grundy values.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use game_catalog::text::joined;
use game_core::{
    Error, Game, Grundy, GrundyValues, Impartial, Limits, Meter, Outcome, Solution, Solver, Step,
};
use game_rules::Mex;
use heap_games::Sequence;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::errors::or_raise;
use crate::options::{Options, sizes};
use crate::reach::reaches;

const RECENT_HEAPS: usize = 64;
/// One more than a search lists again each time that it comes back.
const FIRST_OPTIONS: usize = 129;
const MOST_DENSE_HEAPS: u64 = 1 << 28;
/// Solving every heap pays if play reaches one in this many.
const HEAPS_A_REACHED_ONE: u64 = 32;

pub(crate) struct Heaps {
    start: Vec<u64>,
    options: Arc<Options>,
    /// The first options of some recent heaps. A search comes back to them after each new part.
    recent: Box<[Mutex<Option<FirstOptions>>]>,
}

type FirstOptions = (u64, Arc<[Vec<u64>]>);

/// What a move leaves of one heap.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Leave {
    heap: usize,
    parts: Vec<u64>,
}

impl fmt::Debug for Leave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = if self.parts.is_empty() { "nothing".into() } else { joined(&self.parts, "+") };
        write!(f, "heap {} leave {parts}", self.heap + 1)
    }
}

impl Heaps {
    pub(crate) fn new(game: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            start: sizes(&game.getattr("heaps")?)?,
            options: Arc::new(game.extract()?),
            recent: (0..RECENT_HEAPS).map(|_| Mutex::default()).collect(),
        })
    }

    fn each_option(
        &self,
        heap: u64,
        mut visit: impl FnMut(Vec<u64>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let slot = &self.recent[heap as usize % RECENT_HEAPS];
        let kept = slot.lock().ok().and_then(|kept| kept.clone()).filter(|kept| kept.0 == heap);
        let (_, first) = kept.unwrap_or_else(|| {
            let mut first = Vec::new();
            let _ = self.options.each(heap, |parts| {
                first.push(parts);
                if first.len() < FIRST_OPTIONS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            let listed = (heap, Arc::from(first));
            drop(slot.lock().map(|mut kept| kept.replace(listed.clone())));
            listed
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

    pub(crate) fn sequence(&self, limits: &Limits) -> Sequence {
        let (options, mut started) = (Arc::clone(&self.options), None);
        let next = move |meter: &mut Meter| {
            let mex = match started.take() {
                Some(mex) => mex,
                None => options.mex(|error| or_raise(Err(error)), meter)?,
            };
            started.insert(mex).next_value(meter)
        };
        Sequence::from_fn(next, limits)
    }

    /// The values of all heaps up to the largest, if the rules are compiled and play reaches many.
    ///
    /// They end before a heap on which the rules fail, since play need not reach that one.
    fn dense_values(&self, meter: &mut Meter) -> Result<Option<Mex<'static>>, Error> {
        let largest = self.start.iter().copied().max().unwrap_or(0);
        let Some(compiled) = self.options.compiled.as_ref().filter(|_| largest < MOST_DENSE_HEAPS)
        else {
            return Ok(None);
        };
        let starts: Vec<_> = self.start.iter().map(|&heap| heap as i64).collect();
        if !reaches(compiled, &starts, 1, largest / HEAPS_A_REACHED_ONE, meter)? {
            return Ok(None);
        }
        let raise_unless_own = |error: PyErr| {
            if !Python::attach(|py| error.is_instance_of::<PyException>(py)) {
                or_raise(Err(error))
            }
        };
        let mut mex = self.options.mex(raise_unless_own, meter)?.most_laps(4 * largest + (1 << 20));
        meter.expect(largest + 1);
        let mut next = |_| mex.next_value(meter).and_then(|_| meter.advance(1));
        match Python::attach(|py| py.detach(|| (0..=largest).try_for_each(&mut next))) {
            Ok(()) | Err(Error::InvalidInput { .. } | Error::NotApplicable { .. }) => Ok(Some(mex)),
            Err(error) => Err(error),
        }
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
}

impl Impartial for Heaps {
    fn split(&self, heaps: &Vec<u64>) -> Option<[Vec<u64>; 2]> {
        let (low, high) = heaps.split_at(heaps.len() / 2);
        (!low.is_empty()).then(|| [low.into(), high.into()])
    }
}

/// Finds the Grundy values of all heaps in turn, or else of only those that play can reach.
pub(crate) fn grundy<'g>(game: &'g Heaps, limits: &Limits) -> Result<Solution<'g, Heaps>, Error> {
    Solution::new(game, limits, |meter| {
        Ok(Xor { game, limits: limits.clone(), dense: game.dense_values(meter)?, searched: None })
    })
}

struct Xor<'g> {
    game: &'g Heaps,
    limits: Limits,
    dense: Option<Mex<'static>>,
    searched: Option<GrundyValues<'g, Heaps>>,
}

impl Xor<'_> {
    fn value(&mut self, heap: u64) -> Result<u32, Error> {
        if let Some(&value) = self.dense.as_ref().and_then(|mex| mex.values().get(heap as usize)) {
            return Ok(value);
        }
        let searched = match self.searched.take() {
            Some(searched) => searched,
            None => Grundy::new(self.game).limits(&self.limits).solve()?,
        };
        self.searched.insert(searched).value_of(&vec![heap])
    }
}

impl Solver<Heaps> for Xor<'_> {
    fn value_of(
        &mut self,
        game: &Heaps,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(self.grundy_of(game, heaps, meter)? != Some(0)))
    }

    fn grundy_of(
        &mut self,
        _: &Heaps,
        heaps: &Vec<u64>,
        _: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ u64::from(self.value(heap)?))).map(Some)
    }
}
