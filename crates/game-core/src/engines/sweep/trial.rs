//! Whether to fill the ends of a layer apart from its middle.
//!
//! Peeling them off costs a little in every layer, and for some rules lets the middle vectorise.
//! Only the compiler knows which, so the first wide layers are timed both ways. The values are
//! the same either way.

use std::time::Instant;

use super::kernel::EDGE;

const ROUNDS: u8 = 8;
/// A narrower layer is over too soon to time.
const NARROWEST_TIMED: usize = 128;

pub(super) struct Trial {
    rounds: u8,
    /// The least seconds a slot, with peeling and without.
    fastest: [f64; 2],
}

impl Trial {
    pub(super) fn new() -> Self {
        Self { rounds: 0, fastest: [f64::MAX; 2] }
    }

    #[inline]
    pub(super) fn peels(&self) -> bool {
        // Vectors gain severalfold, so anything closer than this is noise.
        if self.rounds < ROUNDS {
            self.rounds.is_multiple_of(2)
        } else {
            1.3 * self.fastest[0] < self.fastest[1]
        }
    }

    /// The time now, if this layer is to be timed.
    #[inline]
    pub(super) fn start(&self, layer: usize, width: usize) -> Option<Instant> {
        (self.rounds < ROUNDS && layer >= EDGE && width >= NARROWEST_TIMED).then(Instant::now)
    }

    pub(super) fn record(&mut self, started: Instant, width: usize) {
        let fastest = &mut self.fastest[usize::from(self.rounds % 2)];
        *fastest = fastest.min(started.elapsed().as_secs_f64() / width as f64);
        self.rounds += 1;
    }
}
