//! The Grundy values of single heaps, from the smallest up.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::planning::Forecast;
use game_core::solving::{Buffer, Claim, catch};
use game_core::{Error, Meter};

use crate::interpreter::{Interpreter, Visitor, fall_back};
use crate::native::IS_AVAILABLE;
use crate::sample::Source;
use crate::scout::Scout;
use crate::stop::Stop;
use crate::vector::{BATCH, Cut, Machine, Moves, Operand, Progression, Sink};
use crate::{Axis, Backend, Each, Edge, Fallback, Fault, Program, Region};

/// Finds each heap's value as the least that none of its options has.
///
/// An option is an [`Edge`] to any number of smaller heaps.
pub struct Mex {
    program: Option<Arc<Program>>,
    /// If the iterations of a loop over options run as batches: with the interpreter's room.
    batches: Option<(Machine<i64>, Vec<i64>)>,
    most_iterations: u64,
    marks: Marks,
    _columns: Claim,
}

struct Marks {
    values: Buffer<u32>,
    /// For each value, the last heap that had it as an option. Its length is a power of two above
    /// all values, and so above their xors.
    seen_at: Buffer<u32>,
    sums: Vec<u32>,
    spare: Vec<i64>,
}

impl Mex {
    /// What the values of all heaps up to `largest` would take.
    pub fn forecast(program: &Program, largest: i64) -> Forecast {
        let heaps = Region::new(vec![Axis { first: 0, step: 1, len: largest + 1 }]);
        let outlook = Scout::of_heaps(Source::Code(&program.code), largest).within(&heaps, true);
        Forecast::new(outlook.time, outlook.patience(false))
    }

    /// Without a `program`, the fallback lists all options.
    pub fn new(program: Option<Arc<Program>>, meter: &mut Meter) -> Result<Self, Error> {
        let suits_batches = |Program { code, backend, .. }: &Program| match backend {
            _ if !code.suits_vectors() => false,
            Backend::Fastest => !IS_AVAILABLE || (code.has_each && !code.is_slow_in_batches),
            _ => *backend == Backend::Vectors,
        };
        let code = program
            .as_deref()
            .filter(|program| suits_batches(program))
            .map(|program| &program.code);
        Ok(Self {
            _columns: meter.hold(program.as_ref().map_or(0, |program| program.code.bytes()))?,
            batches: code.map(|code| (Machine::new(code), vec![0; Interpreter::room_for(code)])),
            program,
            most_iterations: u64::MAX,
            marks: Marks {
                values: meter.buffer(),
                seen_at: meter.filled(1, u32::MAX)?,
                sums: vec![0; BATCH],
                spare: vec![0; BATCH],
            },
        })
    }

    /// Gives up, with [`Error::NotApplicable`], on a heap whose loops run this many iterations.
    pub fn allow_iterations(&mut self, most_iterations: u64) {
        self.most_iterations = most_iterations;
    }

    /// The values so far.
    pub fn values(&self) -> &[u32] {
        &self.marks.values
    }

    /// Finds the value of the next heap.
    pub fn next_value(&mut self, fallback: Fallback<'_>, meter: &mut Meter) -> Result<u32, Error> {
        let heap = self.marks.values.len();
        let position = [heap as i64];
        let (marks, iterations_left) = (&mut self.marks, self.most_iterations);
        let mut options =
            Options { marks, meter, machine: None, iterations_left, is_compiled: true };
        let mut result = match (&self.program, &mut self.batches) {
            (Some(program), Some((machine, room))) => {
                options.machine = Some(machine);
                Interpreter::new(&program.code, &position, room).moves(&mut options)
            }
            (Some(program), None) => catch(|| {
                let mark = |edge: Edge<'_>| {
                    options.mark(edge.to).map_or(ControlFlow::Break(()), ControlFlow::Continue)
                };
                match program.moves(position[..].into(), iterations_left, mark)? {
                    ControlFlow::Continue(()) => Ok(()),
                    ControlFlow::Break(()) => Err(Fault::Inexact.into()),
                }
            }),
            (None, _) => Err(Fault::Inexact.into()),
        };
        // A loop that never ends is left to a search, which may never come to this heap.
        let is_endless = |fault: &Fault| {
            matches!(fault, Fault::Long | Fault::Endless) && iterations_left < u64::MAX
        };
        if matches!(&result, Err(Stop::Fault(fault)) if !is_endless(fault)) {
            // What was marked before the fault is an option all the same.
            (options.machine, options.is_compiled) = (None, false);
            result = fall_back(fallback, &position, &mut options)?;
        }
        match result {
            Ok(()) => {}
            Err(Stop::Failed(error)) => return Err(*error),
            Err(_) => {
                return Err(Error::not_applicable(format!("heap {heap} has too many options")));
            }
        }
        let Marks { values, seen_at, .. } = &mut self.marks;
        let mex = seen_at.iter().take_while(|&&at| at == heap as u32).count();
        if mex == seen_at.len() {
            seen_at.extend(std::iter::repeat_n(u32::MAX, mex))?;
        }
        values.push(mex as u32)?;
        Ok(mex as u32)
    }
}

/// Marks the options of one heap.
struct Options<'a> {
    marks: &'a mut Marks,
    meter: &'a mut Meter,
    machine: Option<&'a mut Machine<i64>>,
    iterations_left: u64,
    is_compiled: bool,
}

impl Options<'_> {
    /// `None` unless every part is a smaller heap.
    #[inline]
    fn mark(&mut self, parts: &[i64]) -> Option<()> {
        let Marks { values, seen_at, .. } = self.marks;
        let value =
            parts.iter().try_fold(0, |sum, &part| Some(sum ^ values.get(part as usize)?))?;
        seen_at[value as usize] = values.len() as u32;
        Some(())
    }
}

impl Visitor for Options<'_> {
    fn emit(&mut self, Edge { to: parts, .. }: Edge<'_>) -> Result<(), Stop> {
        let heap = self.marks.values.len();
        match self.mark(parts) {
            Some(()) => {}
            // The fallback says what is wrong with a negative size.
            None if self.is_compiled => return Err(Fault::Inexact.into()),
            None => Err(Error::invalid_input(format!(
                "a move from heap {heap} leaves {parts:?}; a sequence needs every part to be smaller than the heap"
            )))?,
        }
        Ok(())
    }

    fn iteration(&mut self) -> Result<(), Stop> {
        self.iterations_left = self.iterations_left.checked_sub(1).ok_or(Stop::Enough)?;
        Ok(self.meter.tick(1)?)
    }

    fn spread(
        &mut self,
        each: &Each,
        iterations: i64,
        slots: &[i64],
    ) -> Result<Option<bool>, Stop> {
        let Some(machine) = self.machine.take() else { return Ok(None) };
        for first in (0..iterations).step_by(BATCH) {
            machine.spread(each, first..iterations.min(first + BATCH as i64), slots, self)?;
        }
        self.machine = Some(machine);
        Ok(Some(true))
    }
}

impl Sink<i64> for Options<'_> {
    fn emit(&mut self, moves: &Moves<'_, i64>) -> Result<Cut, Stop> {
        let Marks { values, seen_at, sums, spare } = self.marks;
        let (span, heap) = (moves.lanes.span(), values.len());
        let sums = &mut sums[..span.len()];
        sums.fill(0);
        for &part in moves.to {
            let part = moves.registers.get(part);
            let sizes = moves.registers.bounds(part, &span);
            let run = values.get(sizes.low as usize..=sizes.high as usize);
            let add = |(sum, value): (&mut u32, &u32)| *sum ^= value;
            match (part, run) {
                (Operand::Progression(Progression { step: 1 | -1, .. }), Some(run))
                    if moves.to.len() == 1 && moves.lanes.mask().is_none() =>
                {
                    mark(seen_at, run, heap);
                    return Ok(None);
                }
                (Operand::Progression(Progression { step: 1, .. }), Some(run)) => {
                    sums.iter_mut().zip(run).for_each(add)
                }
                (Operand::Progression(Progression { step: -1, .. }), Some(run)) => {
                    sums.iter_mut().zip(run.iter().rev()).for_each(add)
                }
                _ => {
                    let sizes = moves.registers.read(part, span.clone(), spare)?;
                    for lane in moves.lanes.iter().map(|lane| lane - span.start) {
                        let Some(value) = values.get(sizes[lane] as usize) else {
                            return Err(Fault::Inexact.into());
                        };
                        sums[lane] ^= value;
                    }
                }
            }
        }
        if moves.lanes.mask().is_none() {
            mark(seen_at, sums, heap);
        } else {
            moves
                .lanes
                .iter()
                .for_each(|lane| seen_at[sums[lane - span.start] as usize] = heap as u32);
        }
        Ok(None)
    }

    fn poll(&mut self) -> Result<(), Stop> {
        // This is about as many iterations as the work between two polls would pay for, run singly.
        self.iterations_left = self.iterations_left.checked_sub(1 << 14).ok_or(Stop::Enough)?;
        Ok(self.meter.check()?)
    }
}

fn mark(seen_at: &mut [u32], values: &[u32], heap: usize) {
    for &value in values {
        seen_at[value as usize] = heap as u32;
    }
}
