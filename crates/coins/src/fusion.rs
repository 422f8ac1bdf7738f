//! Idziaszek's fusion: neighbours x <= y >= z play as one coin worth x - y + z.
//!
//! Whoever takes x or z invites the opponent to take y, and then takes the third. Once no such
//! triple is left, a row falls and then rises, and taking the larger end is optimal. The
//! comparisons must not be strict.

use game_core::{Buffer, Error, Meter};

use crate::End;

const BLOCK: usize = 1024;

/// Appends `coin` to a fused row, and fuses what that allows. Returns how many fusions it made.
#[inline]
pub(crate) fn push(fused: &mut Buffer<i64>, mut coin: i64) -> Result<usize, Error> {
    let mut fusions = 0;
    while let [.., before, peak] = fused[..]
        && before <= peak
        && peak >= coin
    {
        coin += before - peak;
        fused.truncate(fused.len() - 2);
        fusions += 1;
    }
    fused.push(coin).map(|()| fusions)
}

/// The row with every triple fused.
pub(crate) fn fuse(coins: &[i64], meter: &mut Meter) -> Result<Buffer<i64>, Error> {
    let mut fused = meter.buffer();
    for block in coins.chunks(BLOCK) {
        for &coin in block {
            push(&mut fused, coin)?;
        }
        meter.advance(block.len())?;
    }
    Ok(fused)
}

/// The end to take from a fused row, or `None` if it is empty. Ties go right.
#[inline]
pub(crate) fn larger_end(fused: &[i64]) -> Option<End> {
    Some(if fused.last()? >= fused.first()? { End::Right } else { End::Left })
}

/// The margin of a fused row.
pub(crate) fn margin(mut fused: &[i64]) -> i64 {
    let (mut margin, mut sign) = (0, 1);
    while let Some(end) = larger_end(fused) {
        let coin = match end {
            End::Left => fused.split_off_first(),
            End::Right => fused.split_off_last(),
        };
        margin += sign * coin.unwrap_or(&0);
        sign = -sign;
    }
    margin
}

/// A fused row that remembers how many coins went into each fused one.
pub(crate) struct Blocks {
    pub(crate) values: Buffer<i64>,
    pub(crate) lens: Buffer<u32>,
}

impl Blocks {
    pub(crate) fn new(
        coins: impl IntoIterator<Item = i64>,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let (mut values, mut lens) = (meter.buffer(), meter.buffer::<u32>());
        for coin in coins {
            let kept = lens.len() - 2 * push(&mut values, coin)?;
            let len = 1 + lens[kept..].iter().sum::<u32>();
            lens.truncate(kept);
            lens.push(len)?;
            meter.tick(1)?;
        }
        Ok(Self { values, lens })
    }

    /// The ends that optimal play takes, coin by coin: a block is played out from its end.
    pub(crate) fn ends(&self) -> impl Iterator<Item = End> {
        let mut left = 0..self.values.len();
        let blocks = std::iter::from_fn(move || {
            let end = larger_end(&self.values[left.clone()])?;
            let block = if end == End::Left { left.next() } else { left.next_back() }?;
            Some(std::iter::repeat_n(end, self.lens[block] as usize))
        });
        // The rules offer the last coin at the right end only.
        let coins = self.lens.iter().map(|&len| len as usize).sum::<usize>();
        blocks.flatten().take(coins.saturating_sub(1)).chain((coins > 0).then_some(End::Right))
    }
}
