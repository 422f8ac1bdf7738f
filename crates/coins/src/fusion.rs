//! Idziaszek's fusion: neighbours x <= y >= z play as one coin worth x - y + z.
//!
//! Whoever takes x or z invites the opponent to take y, and then takes the third. Once no such
//! triple is left, a row falls and then rises, and taking the larger end is optimal. The
//! comparisons must not be strict.

use game_core::{Buffer, Error, Meter};

use crate::span::{PlayEnd, SpanSolver};
use crate::{End, Span};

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
    pub(crate) fn new(coins: &[i64], meter: &mut Meter) -> Result<Self, Error> {
        let (mut values, mut lens) = (meter.buffer(), meter.buffer::<u32>());
        for &coin in coins {
            let kept = lens.len() - 2 * push(&mut values, coin)?;
            let len = 1 + lens[kept..].iter().sum::<u32>();
            lens.truncate(kept);
            lens.push(len)?;
            meter.tick(1)?;
        }
        Ok(Self { values, lens })
    }
}

/// Solves each span by fusing it afresh.
pub(crate) struct Fusing<'a> {
    coins: &'a [i64],
    last: Option<(Span, i64)>,
}

impl<'a> Fusing<'a> {
    pub(crate) fn new(coins: &'a [i64]) -> Self {
        Self { coins, last: None }
    }
}

impl SpanSolver for Fusing<'_> {
    fn margin(&mut self, span: Span, meter: &mut Meter) -> Result<i64, Error> {
        if let Some((_, margin)) = self.last.filter(|&(solved, _)| solved == span) {
            return Ok(margin);
        }
        meter.expect(span.len as u64);
        let margin = margin(&fuse(&self.coins[span.range()], meter)?);
        self.last = Some((span, margin));
        Ok(margin)
    }

    fn play_out(&self, span: Span, meter: &mut Meter, play: PlayEnd<'_>) -> Result<(), Error> {
        let Blocks { values, lens } = Blocks::new(&self.coins[span.range()], meter)?;
        let (mut blocks, mut coins_left) = (Span::new(0, values.len()), span.len);
        while let Some(end) = larger_end(&values[blocks.range()]) {
            for _ in 0..lens[blocks.place(end)] {
                coins_left -= 1;
                // The rules offer the last coin at the right end only.
                play(if coins_left == 0 { End::Right } else { end }, meter)?;
            }
            blocks = blocks.without(end, 1);
        }
        Ok(())
    }
}
