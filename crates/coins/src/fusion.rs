//! Idziaszek's fusion: neighbours x <= y >= z play as one coin worth x - y + z.
//!
//! Whoever takes x or z invites the opponent to take y, and then takes the third. Once no such
//! triple is left, a row falls and then rises, and taking the larger end is optimal. The
//! comparisons must not be strict.

use game_core::solving::Buffer;
use game_core::{Error, Meter};
use multiversion::multiversion;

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
    let (blocks, rest) = coins.as_chunks::<BLOCK>();
    if !blocks.is_empty() {
        let [mut here, mut there] = [[0; BLOCK]; 2];
        for block in blocks {
            let mut len = thin(block, &mut here);
            for _ in 0..2 {
                len = thin(&here[..len], &mut there);
                len = thin(&there[..len], &mut here);
            }
            here[..len].iter().try_for_each(|&coin| push(&mut fused, coin).map(drop))?;
            meter.advance(BLOCK)?;
        }
    }
    rest.iter().try_for_each(|&coin| push(&mut fused, coin).map(drop))?;
    meter.advance(rest.len()).map(|()| fused)
}

/// Fuses all peaks `x < y >= z` of up to a block of coins at once, and returns how many are left.
///
/// [`push`] mispredicts a branch at about every other coin. This has none, and leaves a third of
/// a random row. Two peaks may share a valley: fusing one only lowers that, so the other stays a
/// peak, and a whole run of them becomes its alternating sum.
#[multiversion(targets("x86_64+avx2"))]
fn thin(coins: &[i64], out: &mut [i64; BLOCK]) -> usize {
    let mut peaks = [0; BLOCK + 1];
    for (peak, three) in peaks[1..].iter_mut().zip(coins.windows(3)) {
        *peak = u8::from(three[0] < three[1]) & u8::from(three[1] >= three[2]);
    }
    // 1 at each coin that ends a run: no peak, and not just before one.
    let ends: [u8; BLOCK] = std::array::from_fn(|place| 1 - (peaks[place] | peaks[place + 1]));
    let (mut len, mut sum) = (0, 0);
    for (&coin, &ends) in coins.iter().zip(&ends) {
        sum = coin - sum;
        out[len % BLOCK] = sum;
        len += usize::from(ends);
    }
    // Each is the alternating sum of all coins so far. Runs are odd, so earlier ones cancel thus.
    let mut earlier = 0;
    for sum in &mut out[..len] {
        (*sum, earlier) = (*sum + earlier, *sum);
    }
    len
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
