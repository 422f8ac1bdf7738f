//! The term of a range's gain that belongs to the target.

use game_core::solving::Buffer;
use game_core::{Error, Meter};

use super::lines::{Stretch, Weights};
use crate::Cell;
use crate::ranges::{Kind, TermTable};
use crate::stop::Stop;
use crate::table::ring::Marks;
use crate::vector::{BATCH, Cut, Lanes, Machine, Moves, Progression, Sink, Word};

/// A table of terms may have this many more entries than the game has cells.
const SPARE_ENTRIES: f64 = 1e4;

/// A cell's *key* is what a move to it is worth, but for the term of the position.
pub(super) struct Term<T> {
    /// They give a cell's entry.
    pub(super) weights: Weights,
    /// From the entry of one place on a line to that of the next.
    pub(super) stride: i64,
    slope: i64,
    again: bool,
    entries: Buffer<T>,
}

impl<T: Word> Term<T> {
    /// The entry and the key of a cell to which no move may lead,
    pub(super) const NO_MOVE: T = T::MIN;
    /// and those of one whose term faults, or that has no value.
    pub(super) const NO_VALUE: T = T::MAX;

    /// Places grow by one for each `step`, in this `way`.
    pub(super) fn new(
        kind: &Kind,
        (step, way): (&Cell, i64),
        lens: &Cell,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let last_place = kind.place(&lens.map(|len| len - 1));
        T::require_small(kind.slope.saturating_mul(last_place).saturating_abs())?;
        let (mut weights, mut origin, mut entries) = (Cell::default(), 0, 1_i64);
        let most = lens.iter().map(|&len| len as f64).product::<f64>() + SPARE_ENTRIES;
        // For each sum, its least value and the number of its values. The first is the innermost.
        let mut sides = Vec::new();
        for sum in kind.table.iter().flat_map(|table| &table.sums) {
            let ends = || {
                sum.iter().zip(lens).map(|(&weight, &len)| i128::from(weight) * i128::from(len - 1))
            };
            let (least, len) = (
                ends().map(|end| end.min(0)).sum::<i128>(),
                1 + ends().map(i128::abs).sum::<i128>(),
            );
            if entries as f64 * len as f64 > most {
                return Err(Error::too_many("terms of targets", most as u64).into());
            }
            weights = std::array::from_fn(|axis| {
                weights[axis] + if lens[axis] > 1 { sum[axis] * entries } else { 0 }
            });
            (origin, entries) = (origin - least as i64 * entries, entries * len as i64);
            sides.push((least as i64, len as i64));
        }
        let entries = match &kind.table {
            Some(table) => {
                tabulated(table, &sides, meter.filled(entries as usize, Self::NO_MOVE)?, meter)?
            }
            None => meter.filled(1, T::default())?,
        };
        let stride = way * crate::table::layout::dot(&weights, step);
        Ok(Self {
            weights: Weights::of_cell(&weights, origin),
            stride,
            slope: way * kind.slope,
            again: kind.again,
            entries,
        })
    }

    pub(super) fn has_faults(&self) -> bool {
        self.entries.contains(&Self::NO_VALUE)
    }

    /// The key of a cell with this `place`, `entry` and `value`.
    #[inline(always)]
    pub(super) fn key(&self, place: i64, entry: i64, value: T) -> T {
        key_of(self.entries[entry as usize], self.slope * place, value, self.again)
    }

    /// The keys of the latest cells of stretches that `change` by the same in each lane, and have these `values`.
    pub(super) fn write_keys(
        &self,
        keys: &mut [T],
        (first, change): (Stretch, Stretch),
        values: &[T],
    ) {
        match change.entry {
            1 => keys.copy_from_slice(&self.entries[first.entry as usize..][..keys.len()]),
            0 => keys.fill(self.entries[first.entry as usize]),
            step => (0..)
                .zip(&mut *keys)
                .for_each(|(lane, key)| *key = self.entries[(first.entry + step * lane) as usize]),
        }
        turn_into_keys(
            keys,
            Progression {
                base: self.slope * first.place,
                step: self.slope.wrapping_mul(change.place),
            },
            values,
            self.again,
        );
    }
}

#[inline(always)]
fn key_of<T: Word>(entry: T, of_slope: i64, value: T, again: bool) -> T {
    let (term, next) = (of_slope.wrapping_add(entry.into()), value.into());
    match entry {
        _ if entry == Term::NO_MOVE => Term::NO_MOVE,
        _ if entry == Term::NO_VALUE || value == T::wrap(T::NONE) => Term::NO_VALUE,
        _ => T::wrap(if again { term.wrapping_add(next) } else { term.wrapping_sub(next) }),
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn turn_into_keys<T: Word>(
    entries: &mut [T],
    mut of_slope: Progression,
    values: &[T],
    again: bool,
) {
    for (entry, &value) in entries.iter_mut().zip(values) {
        *entry = key_of(*entry, of_slope.base, value, again);
        of_slope.base = of_slope.base.wrapping_add(of_slope.step);
    }
}

fn tabulated<T: Word>(
    table: &TermTable,
    sides: &[(i64, i64)],
    mut entries: Buffer<T>,
    meter: &mut Meter,
) -> Result<Buffer<T>, Stop> {
    let (mut machine, row_len) =
        (Machine::<i64>::new(&table.code), sides.first().map_or(1, |side| side.1));
    for (row, entries) in (0..).zip(entries.chunks_mut(row_len as usize)) {
        for (first, batch) in (0..).step_by(BATCH).zip(entries.chunks_mut(BATCH)) {
            let mut rest = row * row_len + first;
            let sums = sides.iter().enumerate().map(|(index, &(least, len))| {
                let base = least + rest % len;
                rest /= len;
                Progression { base, step: (index == 0).into() }
            });
            machine.reset();
            machine.call(
                &table.code.moves,
                sums,
                Lanes::all(0..batch.len()),
                &mut Entries(batch),
            )?;
            for lane in (0..if machine.faults.count() > 0 { batch.len() } else { 0 })
                .filter(|&lane| machine.faults.has(lane))
            {
                batch[lane] = Term::NO_VALUE;
            }
            meter.tick(batch.len())?;
        }
    }
    Ok(entries)
}

struct Entries<'a, T>(&'a mut [T]);

impl<T: Word> Sink<i64> for Entries<'_, T> {
    fn emit(&mut self, moves: &Moves<'_, i64>) -> Result<Cut, Stop> {
        let (span, room) = (moves.lanes.span(), &mut [0; BATCH]);
        let terms = moves.registers.read(moves.gain(), span.clone(), room)?;
        for lane in moves.lanes.iter() {
            self.0[lane] = T::wrap(T::require_small(terms[lane - span.start])?);
        }
        Ok(None)
    }

    fn poll(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}
