//! Taking from L to R counters, where a heap of n has the Grundy value (n mod (L + R)) / L.

use game_core::solving::Playout;
use game_core::{Error, Meter, Outcome, Solver};

use crate::heaps::{HeapMove, Heaps};
use crate::line::play_by_best_moves;
use crate::rule::Rule;

/// Its ends are wide, since the period may pass 2^64.
pub(crate) struct OneRange {
    pub(crate) least: u128,
    pub(crate) most: u128,
}

impl OneRange {
    fn value(&self, heap: u64) -> u64 {
        (u128::from(heap) % (self.least + self.most) / self.least) as u64
    }

    fn xor(&self, heaps: &[u64], meter: &mut Meter) -> Result<u64, Error> {
        meter.tick(heaps.len())?;
        Ok(heaps.iter().fold(0, |sum, &heap| sum ^ self.value(heap)))
    }

    /// The heaps of value `target` that a move from `heap` can leave, the largest first. They lie
    /// in its own period or in the one before.
    fn options_worth(&self, heap: u64, target: u64) -> impl Iterator<Item = u64> {
        let (heap, period) = (u128::from(heap), self.least + self.most);
        let own = heap / period * period;
        [Some(own), own.checked_sub(period)].into_iter().flatten().flat_map(move |start| {
            let first = start + u128::from(target) * self.least;
            let end =
                (first + self.least).min(start + period).min((heap + 1).saturating_sub(self.least));
            (first.max(heap.saturating_sub(self.most))..end).rev().map(|left| left as u64)
        })
    }
}

impl<R: Rule> Solver<Heaps<R>> for OneRange {
    fn value_of(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(self.xor(heaps, meter)? != 0))
    }

    fn grundy_of(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        self.xor(heaps, meter).map(Some)
    }

    fn best_moves(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<HeapMove>, Error> {
        let (sum, mut best) = (self.xor(heaps, meter)?, meter.buffer());
        let winning = heaps.iter().enumerate().flat_map(|(index, &heap)| {
            let options = self.options_worth(heap, sum ^ self.value(heap));
            options.map(move |left| HeapMove::new(index, heap, [left, 0]))
        });
        winning.take(most).try_for_each(|mv| meter.tick(1).and_then(|()| best.push(mv)))?;
        Ok(best.into_vec())
    }

    fn line(
        &mut self,
        game: &Heaps<R>,
        playout: &mut Playout<'_, Heaps<R>>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        play_by_best_moves(self, game, playout, meter)
    }
}
