//! The Grundy values of single heaps, from the smallest up.

use std::sync::Arc;

use game_core::{Buffer, Claim, Error, Meter};

use crate::rules::consult;
use crate::scalar::{Interpreter, Visitor};
use crate::stop::Stop;
use crate::vector::{BATCH, Cut, Line, Machine, Moves, Operand, Sink};
use crate::{Arrow, Each, Referee, Rules};

/// Finds each heap's value as the least that none of its options has.
///
/// An option is an [`Arrow`] to any number of smaller heaps. The laps of a loop over options run
/// as batches.
pub struct Mex<'a> {
    compiled: Option<(Arc<Rules>, Interpreter, Machine<i64>)>,
    referee: Referee<'a>,
    most_laps: u64,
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

impl<'a> Mex<'a> {
    /// Without `rules`, the referee lists all options.
    pub fn new(
        rules: Option<Arc<Rules>>,
        referee: Referee<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        Ok(Self {
            _columns: meter.hold(rules.as_ref().map_or(0, |rules| rules.bytes()))?,
            compiled: rules
                .map(|rules| (rules.clone(), Interpreter::new(&rules), Machine::new(&rules))),
            referee,
            most_laps: u64::MAX,
            marks: Marks {
                values: meter.buffer(),
                seen_at: meter.filled(1, u32::MAX)?,
                sums: vec![0; BATCH],
                spare: vec![0; BATCH],
            },
        })
    }

    /// Gives up, with [`Error::NotApplicable`], on a heap whose loops run this many laps.
    #[must_use]
    pub fn most_laps(self, most_laps: u64) -> Self {
        Self { most_laps, ..self }
    }

    /// The values so far.
    pub fn values(&self) -> &[u32] {
        &self.marks.values
    }

    /// Finds the value of the next heap.
    pub fn next_value(&mut self, meter: &mut Meter) -> Result<u32, Error> {
        let heap = self.marks.values.len();
        let position = [heap as i64];
        let marks = &mut self.marks;
        let mut options = Options { marks, meter, machine: None, laps_left: self.most_laps };
        let mut result = Err(Stop::Fault);
        if let Some((rules, interpreter, machine)) = &mut self.compiled {
            options.machine = Some(machine);
            result = interpreter.moves(rules, &position, &mut options);
        }
        if matches!(result, Err(Stop::Fault)) {
            // What was marked before the fault is an option all the same.
            options.machine = None;
            result = consult(&self.referee, &position, &mut options);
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
    laps_left: u64,
}

impl Visitor for Options<'_> {
    fn emit(&mut self, Arrow { to: parts, .. }: Arrow<'_>) -> Result<(), Stop> {
        let Marks { values, seen_at, .. } = self.marks;
        let heap = values.len();
        match parts.iter().try_fold(0, |sum, &part| Some(sum ^ values.get(part as usize)?)) {
            Some(value) => seen_at[value as usize] = heap as u32,
            // The referee says what is wrong with a negative size.
            None if self.machine.is_some() => return Err(Stop::Fault),
            None => Err(Error::invalid_input(format!(
                "a move from heap {heap} leaves {parts:?}; a sequence needs every part to be smaller than the heap"
            )))?,
        }
        Ok(())
    }

    fn lap(&mut self) -> Result<(), Stop> {
        self.laps_left = self.laps_left.checked_sub(1).ok_or(Stop::Enough)?;
        Ok(self.meter.tick(1)?)
    }

    fn spread(&mut self, each: &Each, laps: i64, slots: &[i64]) -> Result<Option<bool>, Stop> {
        let Some(machine) = self.machine.take() else { return Ok(None) };
        for first in (0..laps).step_by(BATCH) {
            machine.spread(each, first..laps.min(first + BATCH as i64), slots, self)?;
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
                (Operand::Line(Line { step: 1 | -1, .. }), Some(run))
                    if moves.to.len() == 1 && moves.lanes.mask().is_none() =>
                {
                    mark(seen_at, run, heap);
                    return Ok(None);
                }
                (Operand::Line(Line { step: 1, .. }), Some(run)) => {
                    sums.iter_mut().zip(run).for_each(add)
                }
                (Operand::Line(Line { step: -1, .. }), Some(run)) => {
                    sums.iter_mut().zip(run.iter().rev()).for_each(add)
                }
                _ => {
                    let sizes = moves.registers.read(part, span.clone(), spare)?;
                    for lane in moves.lanes.iter().map(|lane| lane - span.start) {
                        let Some(value) = values.get(sizes[lane] as usize) else {
                            return Err(Stop::Fault);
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
        // This is about as many laps as the work between two polls would pay for, run singly.
        self.laps_left = self.laps_left.checked_sub(1 << 14).ok_or(Stop::Enough)?;
        Ok(self.meter.check()?)
    }
}

fn mark(seen_at: &mut [u32], values: &[u32], heap: usize) {
    for &value in values {
        seen_at[value as usize] = heap as u32;
    }
}
