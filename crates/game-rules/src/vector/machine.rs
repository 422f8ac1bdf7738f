//! The flow of control in a batch: lanes part at exits and cuts, and meet at labels.

use std::ops::Range;
use std::sync::Arc;

use super::faults::Faults;
use super::{Cut, Lanes, Operand, Progression, Registers, Strip, Word, cost};
use crate::code::Code;
use crate::stop::Stop;
use crate::{Atom, Carried, Each, Emit, Fault, Label, Slot, Statement, Test};

const TRIED_ITERATIONS: i64 = 5;

/// One move for each of some lanes.
pub(crate) struct Moves<'a, T> {
    pub(crate) to: &'a [Atom],
    pub(crate) gain: Atom,
    pub(crate) again: bool,
    pub(crate) lanes: &'a Lanes,
    pub(crate) registers: &'a Registers<T>,
}

impl<T: Word> Moves<'_, T> {
    #[inline(always)]
    pub(crate) fn gain(&self) -> Operand {
        self.registers.get(self.gain)
    }
}

/// What becomes of a batch's moves.
pub(crate) trait Sink<T> {
    fn emit(&mut self, moves: &Moves<'_, T>) -> Result<Cut, Stop>;

    /// Fails if time is up.
    fn poll(&mut self) -> Result<(), Stop>;

    /// Drops the lanes whose further moves do not matter, and may never end.
    fn drop_decided(&self, lanes: &mut Lanes) {
        let _ = lanes;
    }
}

pub(crate) struct Machine<T> {
    pub(super) registers: Registers<T>,
    pub(super) spares: [Strip<T>; 2],
    pub(crate) faults: Faults,
    /// All [`cost`] so far.
    pub(crate) work: u64,
    /// The statements that one position after another would have taken, during a trial.
    pub(crate) scalar_work: u64,
    /// A lane faults in a loop that runs longer.
    pub(crate) most_iterations: i64,
    polled: u64,
    /// Whether it runs only a few iterations of each loop, from all over it, to learn what they cost.
    pub(crate) is_trial: bool,
    /// The lanes that wait at each label.
    arrived: Vec<Vec<Lanes>>,
}

impl<T: Word> Machine<T> {
    pub(crate) fn new(code: &Arc<Code>) -> Self {
        Self {
            registers: Registers::new(code),
            spares: Default::default(),
            faults: Faults::new(),
            work: 0,
            scalar_work: 0,
            most_iterations: i64::MAX,
            polled: 0,
            is_trial: false,
            arrived: vec![Vec::new(); code.labels],
        }
    }

    /// Starts a batch without faults.
    #[inline]
    pub(crate) fn reset(&mut self) {
        self.faults.clear();
    }

    /// Runs a function on positions whose coordinates are these lines.
    pub(crate) fn call(
        &mut self,
        function: &[Statement],
        coordinates: impl Iterator<Item = Progression>,
        lanes: Lanes,
        sink: &mut dyn Sink<T>,
    ) -> Result<(), Stop> {
        for (slot, line) in coordinates.enumerate() {
            self.registers.set(slot, Operand::Progression(line));
        }
        self.enter(function, lanes, 0, sink)
    }

    /// Runs some iterations of one position's loop, each in a lane. Any fault ends them all.
    pub(crate) fn spread(
        &mut self,
        each: &Each,
        iterations: Range<i64>,
        slots: &[i64],
        sink: &mut dyn Sink<T>,
    ) -> Result<(), Stop> {
        self.reset();
        for (slot, &number) in slots.iter().enumerate() {
            self.registers.set(slot, Operand::constant(number));
        }
        self.registers
            .set(each.index, Operand::Progression(Progression { base: iterations.start, step: 1 }));
        self.enter(
            &each.body,
            Lanes::all(0..(iterations.end - iterations.start) as usize),
            each.label,
            sink,
        )?;
        if self.faults.count() > 0 {
            return Err(Fault::Inexact.into());
        }
        if self.is_poll_due() { sink.poll() } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn is_poll_due(&mut self) -> bool {
        let is_due = self.work - self.polled >= cost::BETWEEN_POLLS;
        if is_due {
            self.polled = self.work;
        }
        is_due
    }

    #[inline(always)]
    fn enter(
        &mut self,
        body: &[Statement],
        lanes: Lanes,
        label: Label,
        sink: &mut dyn Sink<T>,
    ) -> Result<(), Stop> {
        self.arrived[label].clear();
        self.work += cost::STATEMENT * (1 + body.len() as u64);
        self.run(body, lanes, label, sink)
    }

    /// Runs the rest of the body that has this label.
    fn run(
        &mut self,
        mut body: &[Statement],
        mut lanes: Lanes,
        label: Label,
        sink: &mut dyn Sink<T>,
    ) -> Result<(), Stop> {
        // What a cut leaves is begun once the lanes before it are through.
        let mut later = None;
        loop {
            while let [statement, rest @ ..] = body
                && !lanes.is_empty()
            {
                let count = lanes.count() as u64;
                let Some(cut) = self.step(statement, &mut lanes, sink)? else {
                    self.scalar_work += count;
                    body = rest;
                    continue;
                };
                let span = lanes.span();
                if later.is_some() {
                    self.run(body, lanes.part(span.start..cut), label, sink)?;
                    lanes = lanes.part(cut..span.end);
                } else {
                    later = Some((body, lanes.part(cut..span.end)));
                    lanes = lanes.part(span.start..cut);
                }
            }
            if !lanes.is_empty() {
                self.arrived[label].push(lanes);
            }
            let Some(rest) = later.take() else { return Ok(()) };
            (body, lanes) = rest;
        }
    }

    #[inline(always)]
    fn step(
        &mut self,
        statement: &Statement,
        lanes: &mut Lanes,
        sink: &mut dyn Sink<T>,
    ) -> Result<Cut, Stop> {
        let registers = &self.registers;
        match statement {
            Statement::Let(slot, op, a, b) => {
                return self.apply(*slot, *op, [*a, *b], lanes);
            }
            Statement::Load(slot, column, index) => self.load(*slot, *column, *index, lanes)?,
            Statement::Block(label, body) => {
                self.enter(body, lanes.clone(), *label, sink)?;
                self.meet(*label, lanes);
            }
            Statement::Loop(label, carried, body) => {
                self.repeat(*label, carried, body, lanes, sink)?
            }
            Statement::Each(each) => self.each(each, lanes, sink)?,
            Statement::Exit { when, label, values, test } => {
                let leaving = match registers.line(*when) {
                    Some(Progression { base: 0, step: 0 }) => {
                        self.note(*test, false, lanes);
                        return Ok(None);
                    }
                    Some(Progression { step: 0, .. }) => std::mem::take(lanes),
                    _ => self.take_where(*when, lanes)?,
                };
                self.note(*test, false, lanes);
                self.note(*test, true, &leaving);
                self.exit(leaving, *label, values)?;
            }
            Statement::Raise(when) | Statement::GiveUp(when)
                if registers.line(*when) == Some(Progression::constant(0)) => {}
            Statement::Raise(when) | Statement::GiveUp(when) => self.fault(*when, lanes)?,
            Statement::Emit(emit @ Emit { to, gain, again, .. }) => {
                self.work += 2 * cost::STATEMENT + lanes.span().len() as u64;
                let Some(Progression { base, step: 0 }) = registers.line(*again) else {
                    return self.emit_both_ways(emit, lanes.clone(), sink).map(|()| None);
                };
                return sink.emit(&Moves { to, gain: *gain, again: base != 0, lanes, registers });
            }
            Statement::Wide(slot, op, operands) => self.apply_wide(*slot, *op, *operands, lanes)?,
            Statement::Fits(_) => {}
            Statement::Read(..) | Statement::Write(..) => self.fault(1.into(), lanes)?,
        }
        Ok(None)
    }

    /// Makes the first of the `lanes` the witness of this way of a `test`, if that has none.
    #[inline(always)]
    fn note(&self, test: Option<Test>, is_taken: bool, lanes: &Lanes) {
        if let Some(flag) = self.registers.code.witnesses.sought(test, is_taken)
            && !lanes.is_empty()
        {
            self.registers.code.witnesses.add(flag, self.registers.witness(lanes.span().start));
        }
    }

    /// For a move that keeps the turn in some lanes only.
    #[inline(never)]
    fn emit_both_ways(
        &mut self,
        emit: &Emit,
        mut lanes: Lanes,
        sink: &mut dyn Sink<T>,
    ) -> Result<(), Stop> {
        let mut waiting = vec![(self.take_where(emit.again, &mut lanes)?, true), (lanes, false)];
        while let Some((lanes, again)) = waiting.pop() {
            let moves = Moves {
                to: &emit.to,
                gain: emit.gain,
                again,
                lanes: &lanes,
                registers: &self.registers,
            };
            if !lanes.is_empty()
                && let Some(cut) = sink.emit(&moves)?
            {
                let span = lanes.span();
                waiting
                    .extend([span.start..cut, cut..span.end].map(|part| (lanes.part(part), again)));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn fault(&mut self, when: Atom, lanes: &mut Lanes) -> Result<(), Stop> {
        let is_all = self.registers.get(when).as_constant().is_some();
        let faulting = if is_all { std::mem::take(lanes) } else { self.take_where(when, lanes)? };
        self.faults.add_all(&faulting);
        Ok(())
    }

    /// Takes out the lanes in which `when` holds.
    #[inline(never)]
    fn take_where(&mut self, when: Atom, lanes: &mut Lanes) -> Result<Lanes, Stop> {
        let when = self.registers.get(when);
        self.work += 4 * (cost::STATEMENT + lanes.span().len() as u64);
        let flags = self.registers.read(when, lanes.span(), &mut self.spares[0])?;
        let taken = lanes.filter(flags, |flag| flag != T::default());
        *lanes = lanes.filter(flags, |flag| flag == T::default());
        Ok(taken)
    }

    #[inline(always)]
    fn exit(&mut self, lanes: Lanes, label: Label, values: &[(Slot, Atom)]) -> Result<(), Stop> {
        if !lanes.is_empty() {
            for &(slot, atom) in values {
                let (new, earlier) = (self.registers.get(atom), &self.arrived[label]);
                self.registers.merge(slot, new, &lanes, earlier, &mut self.spares[0])?;
            }
            self.arrived[label].push(lanes);
        }
        Ok(())
    }

    /// Narrows `lanes` to those that came to the end of a body.
    #[inline]
    fn meet(&self, label: Label, lanes: &mut Lanes) {
        let parts = &self.arrived[label];
        if parts.iter().map(Lanes::count).sum::<usize>() < lanes.count() {
            *lanes = if let [only] = &parts[..] { only.clone() } else { Lanes::union(parts) };
        }
    }

    #[inline]
    fn end_iteration(
        &mut self,
        iteration: i64,
        lanes: &mut Lanes,
        sink: &mut dyn Sink<T>,
    ) -> Result<(), Stop> {
        self.work += cost::STATEMENT;
        if iteration >= 16 && iteration.count_ones() == 1 {
            sink.drop_decided(lanes);
            if iteration > self.most_iterations {
                self.faults.add_all(&std::mem::take(lanes));
            }
        }
        if self.is_poll_due() { sink.poll() } else { Ok(()) }
    }

    #[inline(never)]
    fn repeat(
        &mut self,
        label: Label,
        carried: &[Carried],
        body: &[Statement],
        lanes: &mut Lanes,
        sink: &mut dyn Sink<T>,
    ) -> Result<(), Stop> {
        for each in carried {
            self.registers.set(each.slot, self.registers.get(each.first));
        }
        for iteration in 1.. {
            self.enter(body, lanes.clone(), label, sink)?;
            self.meet(label, lanes);
            self.end_iteration(iteration, lanes, sink)?;
            if lanes.is_empty() {
                break;
            }
            for each in carried {
                self.registers.hand_over(each.next, each.slot);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn each(&mut self, each: &Each, lanes: &mut Lanes, sink: &mut dyn Sink<T>) -> Result<(), Stop> {
        let (iterations, known) = (self.registers.get(each.count), self.faults.count());
        let mut going = lanes.clone();
        let most = self.registers.bounds(iterations, &lanes.span()).high;
        let stride = if self.is_trial { (most / TRIED_ITERATIONS).max(1) } else { 1 };
        let mut iteration = 0;
        while !going.is_empty() {
            let span = going.span();
            if self.registers.bounds(iterations, &span).low <= iteration {
                going = if let Operand::Progression(line) = iterations {
                    match line.crossing(iteration.saturating_add(1), &span) {
                        None => break,
                        Some(cut) if line.step > 0 => going.part(cut..span.end),
                        Some(cut) => going.part(span.start..cut),
                    }
                } else {
                    let counts = self.registers.read(iterations, span, &mut self.spares[0])?;
                    going.filter(counts, |iterations| iteration < iterations.into())
                };
            }
            self.registers.set(each.index, Operand::constant(iteration));
            self.enter(&each.body, going.clone(), each.label, sink)?;
            self.meet(each.label, &mut going);
            iteration = iteration.saturating_add(stride);
            self.end_iteration(iteration, &mut going, sink)?;
        }
        self.faults.drop_new(known, lanes);
        Ok(())
    }
}
