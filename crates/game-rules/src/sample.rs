//! A quick look at a position's moves, for planning.

use std::ops::ControlFlow;

use crate::code::Code;
use crate::interpreter::{Interpreter, Visitor};
use crate::ranges::Emitted;
use crate::stop::Stop;
use crate::{Cell, Edge, Fallback};

/// Of a longer loop, about this many iterations run at each end, and as many in between.
const AT_EACH_END: i64 = 8;
/// Loops that carry a variable must run in order, and are cut off after this many iterations.
const MOST_ITERATIONS: u64 = 512;
/// About what the loop that a range stands for has.
const STATEMENTS_A_MOVE: u64 = 8;
const MOST_UNCOMPILED_MOVES: u64 = 64;

/// Where a sample comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Code(&'a Code),
    Uncompiled(Fallback<'a>),
}

/// What all the moves of a position would take, as far as a sample says.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub(crate) moves: u64,
    pub(crate) iterations: u64,
    pub(crate) was_cut_off: bool,
    /// The ranges, and the moves in them, each of which counts as an iteration too.
    pub(crate) ranges: u64,
    pub(crate) in_ranges: u64,
    /// Those of the sample itself.
    statements_run: u64,
    iterations_run: u64,
}

impl Work {
    pub(crate) fn all_statements(&self) -> f64 {
        self.statements_in(self.iterations)
    }

    pub(crate) fn statements_in(&self, iterations: u64) -> f64 {
        self.statements_run as f64 * (iterations as f64 + 1.0) / (self.iterations_run as f64 + 1.0)
    }

    /// With those of the iterations that the sample left out.
    pub(crate) fn all_moves(&self) -> u64 {
        self.moves.saturating_mul(self.iterations.saturating_add(1) / (self.iterations_run + 1))
    }
}

pub(crate) struct Sampler<'a> {
    source: Source<'a>,
    room: Vec<i64>,
}

struct Skim<'a> {
    visit: &'a mut dyn FnMut(&[i64]),
    work: Work,
    /// That of compiled rules.
    code: Option<&'a Code>,
}

impl Visitor for Skim<'_> {
    fn emit(&mut self, edge: Edge<'_>) -> Result<(), Stop> {
        let Some((range, step)) = self.code.and_then(|code| {
            let range = Emitted::of(edge.to, edge.again, code.coordinates)?;
            Some((range, code.steps.get(*range.kind as usize)?))
        }) else {
            self.work.moves += 1;
            (self.visit)(edge.to);
            return Ok(());
        };
        let (count, mut index) = (*range.count, 0);
        while index < count {
            let to: Cell = std::array::from_fn(|axis| {
                range
                    .first
                    .get(axis)
                    .map_or(0, |first| first.saturating_add(step[axis].saturating_mul(index)))
            });
            (self.visit)(&to[..range.first.len()]);
            (self.work.moves, self.work.statements_run) =
                (self.work.moves + 1, self.work.statements_run + STATEMENTS_A_MOVE);
            self.work.iterations_run += 1;
            index = self.next_index(index, count);
        }
        self.work.ranges += 1;
        self.work.in_ranges = self.work.in_ranges.saturating_add(count as u64);
        Ok(())
    }

    fn iteration(&mut self) -> Result<(), Stop> {
        self.work.iterations_run += 1;
        self.work.was_cut_off = self.work.iterations_run > MOST_ITERATIONS;
        if self.work.was_cut_off { Err(Stop::Enough) } else { Ok(()) }
    }

    fn statement(&mut self) {
        self.work.statements_run += 1;
    }

    fn next_index(&mut self, index: i64, count: i64) -> i64 {
        let last_ones = count - AT_EACH_END;
        let is_between = count > 8 * AT_EACH_END && (AT_EACH_END..last_ones).contains(&index);
        let stride = if is_between { (count / AT_EACH_END).min(last_ones - index) } else { 1 };
        self.work.iterations = self.work.iterations.saturating_add(stride as u64 - 1);
        index + stride
    }
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(source: Source<'a>) -> Self {
        let room = if let Source::Code(code) = source { Interpreter::room_for(code) } else { 0 };
        Self { source, room: vec![0; room] }
    }

    pub(crate) fn suits_passes(&self) -> bool {
        matches!(self.source, Source::Code(code) if code.suits_vectors() && !code.is_slow_in_batches)
    }

    /// Passes on where some moves of `position` lead. A fault only ends the sample.
    pub(crate) fn moves(&mut self, position: &[i64], visit: &mut dyn FnMut(&[i64])) -> Work {
        let code = if let Source::Code(code) = self.source { Some(code) } else { None };
        let mut skim = Skim { visit, work: Work::default(), code };
        match self.source {
            Source::Code(code) => {
                drop(Interpreter::new(code, position, &mut self.room).moves(&mut skim))
            }
            Source::Uncompiled(fallback) => drop(fallback(position, &mut |edge| {
                drop((!edge.to.is_empty()).then(|| skim.emit(edge)));
                skim.work.was_cut_off = skim.work.moves >= MOST_UNCOMPILED_MOVES;
                if skim.work.was_cut_off {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })),
        }
        Work {
            iterations: skim.work.iterations.saturating_add(skim.work.iterations_run),
            ..skim.work
        }
    }
}
