//! The size of a game's layers.

use std::ops::Range;

use crate::{Error, Layered, Meter};

/// Even at a nanosecond each, more layers than this would take over a quarter of an hour.
const MOST_LAYERS: u64 = 1 << 40;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) layers: usize,
    /// The game's reach, at least 1 and at most `layers`.
    pub(super) reach: usize,
    pub(super) widest: usize,
    pub(super) slots: u64,
}

impl Shape {
    pub(super) fn of(game: &impl Layered, meter: &mut Meter) -> Result<Self, Error> {
        let layers = game.layers();
        if layers as u64 > MOST_LAYERS {
            return Err(Error::TooMany { what: "layers", limit: MOST_LAYERS });
        }
        let (mut widest, mut slots) = (0, 0_u64);
        for batch in batches(0..layers, 1 << 16) {
            let (batch_widest, batch_slots) = batch.fold((0, 0_u128), |(widest, slots), layer| {
                let width = game.width(layer);
                (width.max(widest), slots + width as u128)
            });
            widest = widest.max(batch_widest);
            slots = slots.saturating_add(batch_slots.try_into().unwrap_or(u64::MAX));
            meter.tick(1 << 10)?;
        }
        Ok(Self { layers, reach: game.reach().min(layers).max(1), widest, slots })
    }

    /// About how many slots `count` layers have.
    pub(super) fn slots_in(&self, count: usize) -> u64 {
        (u128::from(self.slots) * count as u128 / self.layers.max(1) as u128) as u64
    }
}

fn batches(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}
