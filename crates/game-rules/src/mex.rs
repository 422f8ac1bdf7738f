//! The Grundy values of single heaps, from the smallest up.

use std::ops::ControlFlow;
use std::sync::Arc;

use game_core::planning::Forecast;
use game_core::solving::{Buffer, Claim, catch};
use game_core::{Error, Meter};

use crate::interpreter::{Interpreter, Visitor, fall_back};
use crate::native::IS_AVAILABLE;
use crate::ranges::{Domain, Emitted, Kind, Verdict};
use crate::sample::Source;
use crate::scout::Scout;
use crate::stop::Stop;
use crate::vector::{BATCH, Cut, Machine, Moves, Operand, Progression, Sink};
use crate::window_mex::WindowMex;
use crate::{Axis, Backend, Each, Edge, Fallback, Fault, Program, Region};

/// The least value missing from a window takes so many times as long as its maximum.
const WINDOWS_TO_RANGES: f64 = 12.0;
/// From this heap on, at each doubling, it looks whether ranges have come to pay.
const FIRST_LOOK: usize = 1 << 10;

/// Finds each heap's value as the least that none of its options has.
///
/// An option is an [`Edge`] to any number of smaller heaps.
pub struct Mex {
    program: Option<Arc<Program>>,
    /// If the iterations of a loop over options run as batches: with the interpreter's room.
    batches: Option<(Machine<i64>, Vec<i64>)>,
    ranges: Option<Ranges>,
    /// The largest heap for which ranges have been considered.
    expected: i64,
    /// Why a long loop stays, or which ranges there are.
    remarks: Vec<String>,
    most_iterations: u64,
    marks: Marks,
    _columns: Claim,
}

/// The rules with ranges in place of their loops.
struct Ranges {
    program: Program,
    /// One for each kind of range.
    windows: Vec<WindowMex>,
    /// The windows of the current heap, each by its kind and its smallest heap.
    open: Vec<(usize, usize)>,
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
        let source = Source::Code(program.code_for_samples(Domain::Heaps));
        let mut verdict = Self::verdict(program, &heaps);
        verdict.nanoseconds *= WINDOWS_TO_RANGES;
        let outlook = Scout::of_heaps(source, largest).within(&heaps, true).with(&verdict);
        Forecast::new(outlook.time, outlook.patience(false))
    }

    fn verdict(program: &Program, heaps: &Region) -> Verdict {
        let mut verdict = Verdict::new(program, Domain::Heaps, heaps);
        let is_window = |kind: &Kind| kind.step[0].abs() == 1 && kind.table.is_none();
        if verdict.ranged.take_if(|ranged| !ranged.kinds.iter().all(is_window)).is_some() {
            verdict.obstacle = Some("the heaps that it leaves have gaps between them");
        }
        verdict
    }

    /// Says that heaps up to about `largest` are to come, so that long ranges of them take one step each.
    pub fn expect(&mut self, largest: i64) {
        let Some(program) =
            self.program.as_ref().filter(|_| self.ranges.is_none() && largest / 2 >= self.expected)
        else {
            return;
        };
        self.expected = largest;
        let heaps = Region::new(vec![Axis { first: 0, step: 1, len: largest.max(1) + 1 }]);
        let verdict = Self::verdict(program, &heaps);
        self.remarks = verdict.remarks(&heaps);
        self.ranges = verdict.ranged.map(|ranged| Ranges {
            windows: ranged.kinds.iter().map(|_| WindowMex::new()).collect(),
            open: Vec::new(),
            program: Program::of_code(ranged.tree.clone(), ranged.code().into(), program.backend),
        });
    }

    /// Sentences on its ranges, for an explanation.
    pub fn remarks(&self) -> Vec<String> {
        self.remarks.clone()
    }

    /// Without a `program`, the fallback lists all options.
    pub fn new(program: Option<Arc<Program>>, meter: &mut Meter) -> Result<Self, Error> {
        let suits_batches = |Program { code, backend, .. }: &Program| match backend {
            _ if !code.suits_vectors() => false,
            Backend::Fastest | Backend::Ranges => {
                !IS_AVAILABLE || (code.has_each && !code.is_slow_in_batches)
            }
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
            ranges: None,
            expected: 0,
            remarks: Vec::new(),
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
        if heap >= FIRST_LOOK && heap.is_power_of_two() {
            self.expect(2 * heap as i64);
        }
        let mex = match self.by_ranges(meter)? {
            Some(mex) => mex,
            None => self.by_loops(fallback, meter)?,
        };
        let Marks { values, seen_at, .. } = &mut self.marks;
        if mex >= seen_at.len() {
            seen_at.extend(std::iter::repeat_n(
                u32::MAX,
                (mex + 1).next_power_of_two() - seen_at.len(),
            ))?;
        }
        values.push(mex as u32)?;
        Ok(mex as u32)
    }

    /// `None` where the ranges cannot tell.
    fn by_ranges(&mut self, meter: &mut Meter) -> Result<Option<usize>, Error> {
        let (Some(Ranges { program, windows, open }), Some(original)) =
            (&mut self.ranges, &self.program)
        else {
            return Ok(None);
        };
        let (heap, marks) = (self.marks.values.len(), &mut self.marks);
        let heap_number = [heap as i64];
        open.clear();
        let mut take = |Edge { to, again, .. }: Edge<'_>| {
            let Some(Emitted { first, count, kind }) = Emitted::of(to, again, 1) else {
                return marks.mark(to);
            };
            let (kind, step) = (*kind as usize, program.code.steps[*kind as usize][0]);
            let smallest = if step > 0 { first[0] } else { first[0].checked_sub(count - 1)? };
            let (smallest, end) =
                (usize::try_from(smallest).ok()?, smallest.checked_add(*count)? as usize);
            let items = marks.values.get(..end)?;
            // A window that goes back, or is needed twice, is read item by item.
            if open.iter().all(|own| own.0 != kind) && windows[kind].read(items, meter).ok()? {
                open.push((kind, smallest));
            } else {
                mark(&mut marks.seen_at, &items[smallest..], heap);
                meter.tick(end - smallest).ok()?;
            }
            Some(())
        };
        let listed = program.moves(heap_number[..].into(), self.most_iterations, |edge| {
            take(edge).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        while let Some(witness) = program.take_witness() {
            original.code.witnesses.add_further(witness);
        }
        if listed != Ok(ControlFlow::Continue(())) {
            return meter.check().map(|()| None);
        }
        let mut mex = 0;
        loop {
            let before = mex;
            mex += marks.seen_at.iter().skip(mex).take_while(|&&at| at == heap as u32).count();
            mex =
                open.iter().fold(mex, |least, &(kind, first)| windows[kind].missing(least, first));
            if mex == before || open.len() < 2 && marks.seen_at.get(mex) != Some(&(heap as u32)) {
                return Ok(Some(mex));
            }
            meter.tick(1)?;
        }
    }

    fn by_loops(&mut self, fallback: Fallback<'_>, meter: &mut Meter) -> Result<usize, Error> {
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
                    options
                        .marks
                        .mark(edge.to)
                        .map_or(ControlFlow::Break(()), ControlFlow::Continue)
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
        Ok(self.marks.seen_at.iter().take_while(|&&at| at == heap as u32).count())
    }
}

impl Marks {
    /// `None` unless every part is a smaller heap.
    #[inline]
    fn mark(&mut self, parts: &[i64]) -> Option<()> {
        let Self { values, seen_at, .. } = self;
        let value =
            parts.iter().try_fold(0, |sum, &part| Some(sum ^ values.get(part as usize)?))?;
        seen_at[value as usize] = values.len() as u32;
        Some(())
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

impl Visitor for Options<'_> {
    fn emit(&mut self, Edge { to: parts, .. }: Edge<'_>) -> Result<(), Stop> {
        let heap = self.marks.values.len();
        match self.marks.mark(parts) {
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
