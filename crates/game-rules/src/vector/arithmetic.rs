//! Operations and loads on a batch: free on lines, a vector pass where bounds allow, and else lane by lane.

use super::progression::Shape;
use super::{Bounds, Cut, Lanes, Machine, Operand, Progression, Word, cost, passes};
use crate::column::with_items;
use crate::stop::Stop;
use crate::{Atom, Op, Slot};

impl<T: Word> Machine<T> {
    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        slot: Slot,
        op: Op,
        [a, b]: [Atom; 2],
        lanes: &mut Lanes,
    ) -> Result<Cut, Stop> {
        if let (Some(a), Some(b)) = (self.registers.line(a), self.registers.line(b)) {
            match Progression::apply(op, a, b, &lanes.span()) {
                Shape::Straight(line) => {
                    self.registers.set(slot, Operand::Progression(line));
                    return Ok(None);
                }
                Shape::Bent(lane) => return Ok(Some(lane)),
                Shape::Other => {}
            }
        }
        self.apply_to_buffers(slot, op, [a, b], lanes).map(|()| None)
    }

    #[inline(never)]
    fn apply_to_buffers(
        &mut self,
        slot: Slot,
        op: Op,
        atoms: [Atom; 2],
        lanes: &mut Lanes,
    ) -> Result<(), Stop> {
        let (a, b) = (self.registers.get(atoms[0]), self.registers.get(atoms[1]));
        let power_of_two = b.as_constant().filter(|&b| b > 0 && b.count_ones() == 1);
        let (op, b) = match (op, power_of_two) {
            (Op::FloorDiv, Some(b)) => (Op::Shr, Operand::constant(b.ilog2().into())),
            (Op::Mod, Some(b)) => (Op::And, Operand::constant(b - 1)),
            _ => (op, b),
        };
        let span = lanes.span();
        let (of_a, of_b) = (self.registers.bounds(a, &span), self.registers.bounds(b, &span));
        if matches!(op, Op::Index | Op::Clip) && of_a.low >= 0 && of_a.high < of_b.low {
            self.registers.set(slot, a);
            return Ok(());
        }
        let proven = Bounds::after::<T>(op, of_a, of_b);
        let each = match (proven, op) {
            (Some(_), _) => 1,
            (None, Op::FloorDiv | Op::Mod) if b.as_constant().is_some() => cost::DIVISION,
            (None, _) => cost::SINGLE,
        };
        self.work += each * span.len() as u64;
        let ([spare_a, spare_b], faults) = (&mut self.spares, &mut self.faults);
        let known = faults.count();
        self.registers.fill(slot, |registers, out| {
            let a = registers.read(a, span.clone(), spare_a)?;
            let b = registers.read(b, span.clone(), spare_b)?;
            if let Some(bounds) = proven {
                passes::apply(op, &mut out[span], a, b);
                return Ok(bounds);
            }
            let result =
                |lane: usize| op.apply(a[lane - span.start].into(), b[lane - span.start].into());
            lane_by_lane(out, lanes, |lane| faults.add(lane), result)
        })?;
        self.faults.drop_new(known, lanes);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn apply_wide(
        &mut self,
        slot: Slot,
        op: Op,
        atoms: [Atom; 3],
        lanes: &mut Lanes,
    ) -> Result<(), Stop> {
        let (operands, known) = (atoms.map(|atom| self.registers.get(atom)), self.faults.count());
        self.work += 4 * cost::SINGLE * lanes.span().len() as u64;
        let faults = &mut self.faults;
        self.registers.fill(slot, |registers, out| {
            let result = |lane| op.apply_wide(operands.map(|operand| registers.at(operand, lane)));
            lane_by_lane(out, lanes, |lane| faults.add(lane), result)
        })?;
        self.faults.drop_new(known, lanes);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn load(
        &mut self,
        slot: Slot,
        column: usize,
        index: Atom,
        lanes: &mut Lanes,
    ) -> Result<(), Stop> {
        let numbers = &self.registers.code.columns[column];
        match self.registers.line(index) {
            Some(Progression { base, step: 0 }) if let Some(item) = numbers.get(base) => {
                self.registers.set(slot, Operand::constant(item))
            }
            Some(line @ Progression { base, step: 1 })
                if T::items(&numbers.items).is_some_and(|items| {
                    line.bounds(&lanes.span()).within(0, items.len() as i64 - 1)
                }) =>
            {
                self.registers.set(slot, Operand::Slice { column, shift: base })
            }
            _ => return self.gather(slot, column, index, lanes),
        }
        Ok(())
    }

    #[inline(never)]
    fn gather(
        &mut self,
        slot: Slot,
        column: usize,
        index: Atom,
        lanes: &mut Lanes,
    ) -> Result<(), Stop> {
        let index = self.registers.get(index);
        let ([spare, _], faults, work) = (&mut self.spares, &mut self.faults, &mut self.work);
        let (span, known) = (lanes.span(), faults.count());
        self.registers.fill(slot, |registers, out| {
            let column = &registers.code.columns[column];
            let places = registers.bounds(index, &span);
            if !places.within(0, column.len() as i64 - 1) || !column.bounds.fit::<T>() {
                *work += cost::SINGLE * span.len() as u64;
                let item = |lane| column.get(registers.at(index, lane));
                return lane_by_lane(out, lanes, |lane| faults.add(lane), item);
            }
            let (out, run) = (&mut out[span.clone()], places.low as usize..=places.high as usize);
            let step = if let Operand::Progression(line) = index { line.step } else { 0 };
            // Items that lie far apart miss the cache.
            *work += span.len() as u64
                * if step.abs() == 1 { 1 } else { 8 + 2 * step.unsigned_abs().min(16) };
            with_items!(&column.items, |items| match step {
                1 => passes::copy(out, &items[run]),
                -1 => passes::copy_reversed(out, &items[run]),
                _ => {
                    for (out, &place) in out.iter_mut().zip(registers.read(index, span, spare)?) {
                        let item = items.get(place.into() as usize).copied().unwrap_or_default();
                        *out = T::wrap(item.into());
                    }
                }
            });
            Ok(column.bounds)
        })?;
        self.faults.drop_new(known, lanes);
        Ok(())
    }
}

/// Writes each lane's exact `result`, or reports its `fault`.
#[inline(always)]
fn lane_by_lane<T: Word>(
    out: &mut [T],
    lanes: &Lanes,
    mut fault: impl FnMut(usize),
    result: impl Fn(usize) -> Option<i64>,
) -> Result<Bounds, Stop> {
    let mut bounds = Bounds::EMPTY;
    for lane in lanes.iter() {
        match result(lane) {
            Some(number) => {
                (out[lane], bounds) = (T::wrap(number), bounds.union(Bounds::of(number)))
            }
            None => fault(lane),
        }
    }
    if bounds.fit::<T>() { Ok(bounds) } else { Err(Stop::Narrow) }
}
