//! The alternating sum of sorted coins, after a few are exchanged.

use game_core::solving::Buffer;
use game_core::{Error, Meter};

pub(super) struct AlternatingSums<'a> {
    /// The largest first.
    sorted: &'a [i64],
    /// The alternating sum of the coins before each place, and of all.
    before: Buffer<i64>,
}

impl<'a> AlternatingSums<'a> {
    pub(super) fn new(sorted: &'a [i64], meter: &Meter) -> Result<Self, Error> {
        let mut before = meter.with_capacity(sorted.len() + 1)?;
        before.push(0)?;
        for (place, coin) in sorted.iter().enumerate() {
            before.push(before[place] + if place % 2 == 0 { *coin } else { -coin })?;
        }
        Ok(Self { sorted, before })
    }

    /// The sum without the coins that are `gone`, and with those that have `come`.
    ///
    /// Two equal coins cancel, so taking one out is the same as putting its twin in. Each coin that
    /// is put in turns the signs of all after it.
    pub(super) fn exchanging(&self, gone: &[i64], come: &[i64]) -> i64 {
        let mut added = [gone, come].concat();
        added.sort_unstable_by(|a, b| b.cmp(a));
        let (mut sum, mut sign, mut from) = (0_i128, 1, 0);
        let stretch =
            |from: usize, to: usize| i128::from(self.before[to]) - i128::from(self.before[from]);
        for coin in added {
            let place = self.sorted.partition_point(|&larger| larger > coin);
            let own = if place % 2 == 0 { coin } else { -coin };
            sum += sign * (stretch(from, place) + i128::from(own));
            (sign, from) = (-sign, place);
        }
        (sum + sign * stretch(from, self.sorted.len())) as i64
    }
}
