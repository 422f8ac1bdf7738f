//! Interval DPs in linear memory, with their lines of play.

use std::marker::PhantomData;
use std::ops::{Add, Sub};

use game_core::solving::Buffer;
use game_core::{Error, Meter};
use multiversion::multiversion;

use crate::span::{PlayEnd, SpanSolver};
use crate::{End, Span, row};

/// An integer that a DP computes in.
pub(crate) trait Lane:
    Copy + Ord + Default + Add<Output = Self> + Sub<Output = Self> + Into<i64> + TryFrom<i64> + 'static
{
}

impl Lane for i16 {}
impl Lane for i32 {}
impl Lane for i64 {}

/// The values of all spans of one length, from those of the spans one shorter.
pub(crate) trait Recurrence {
    type Lane: Lane;

    /// Turns `row`, indexed by start, from the spans of `len - 1` coins into those of `len`.
    fn lengthen(&self, coins: &[Self::Lane], row: &mut [Self::Lane], len: usize);

    /// The value of taking `coin` from a span of `len` coins, when what remains is worth `rest`.
    fn take(&self, coin: i64, rest: i64, len: usize) -> i64 {
        let _ = len;
        coin - rest
    }
}

/// `m(i,j) = max(a[i] - m(i+1,j), a[j] - m(i,j-1))`, a vector at a time.
#[derive(Default)]
pub(crate) struct Alternating<L>(PhantomData<L>);

impl<L: Lane> Recurrence for Alternating<L> {
    type Lane = L;

    fn lengthen(&self, coins: &[L], row: &mut [L], len: usize) {
        lengthen_by_vectors(coins, row, len, |coin, rest| coin - rest);
    }
}

const LANES: usize = 16;

/// [`Recurrence::lengthen`] in place, [`LANES`] spans at a time.
#[multiversion(targets("x86_64+avx2", "x86_64+sse4.2"))]
pub(crate) fn lengthen_by_vectors<L: Lane>(
    coins: &[L],
    row: &mut [L],
    len: usize,
    take: impl Fn(L, L) -> L,
) {
    let width = coins.len() + 1 - len;
    let (lefts, _) = coins[..width].as_chunks::<LANES>();
    let (rights, _) = coins[len - 1..].as_chunks::<LANES>();
    for (block, (left, right)) in lefts.iter().zip(rights).enumerate() {
        let window = &mut row[block * LANES..][..=LANES];
        let margins: [L; LANES] =
            std::array::from_fn(|k| take(left[k], window[k + 1]).max(take(right[k], window[k])));
        window[..LANES].copy_from_slice(&margins);
    }
    for i in lefts.len() * LANES..width {
        row[i] = take(coins[i], row[i + 1]).max(take(coins[i + len - 1], row[i]));
    }
}

pub(crate) struct Intervals<R: Recurrence> {
    recurrence: R,
    coins: Buffer<R::Lane>,
    /// The last span solved and its two successors, so that its best moves cost nothing more.
    recent: Vec<(Span, i64)>,
}

impl<R: Recurrence> Intervals<R> {
    /// The coins, and all margins, must fit in the recurrence's lanes.
    pub(crate) fn new(recurrence: R, coins: &[i64], meter: &Meter) -> Result<Self, Error> {
        let mut lanes = meter.with_capacity(coins.len())?;
        lanes.extend(coins.iter().map(|&coin| coin.try_into().unwrap_or_default()))?;
        Ok(Self { recurrence, coins: lanes, recent: Vec::new() })
    }

    /// Lengthens `row`, which holds the spans of `from` coins within `span`, to `to` coins.
    pub(crate) fn lengthen(
        &self,
        span: Span,
        row: &mut [R::Lane],
        from: usize,
        to: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        (from + 1..=to).try_for_each(|len| {
            self.recurrence.lengthen(&self.coins[span.range()], row, len);
            meter.advance(span.len + 1 - len)
        })
    }

    /// The better end of `span` and its value, given the two spans one shorter.
    fn choose(&self, span: Span, shorter: &[R::Lane]) -> (End, i64) {
        let take = |end, rest: R::Lane| {
            self.recurrence.take(self.coins[span.place(end)].into(), rest.into(), span.len)
        };
        let (left, right) = (take(End::Left, shorter[1]), take(End::Right, shorter[0]));
        if right >= left { (End::Right, right) } else { (End::Left, left) }
    }

    /// Plays `span` down to `goal` coins, given the `row` of values for that length.
    ///
    /// As in Hirschberg's algorithm, it computes the row halfway and plays each half by itself.
    /// Each half is a quarter of the work, so the line costs half as much again as the value.
    fn play_down_to(
        &self,
        span: Span,
        goal: usize,
        row: &[R::Lane],
        meter: &mut Meter,
        play: PlayEnd<'_>,
    ) -> Result<Span, Error> {
        match span.len - goal {
            0 => Ok(span),
            1 => {
                let (end, _) = self.choose(span, row);
                play(end, meter).map(|()| span.without(end, 1))
            }
            plies => {
                let (halfway, mut halfway_row) =
                    (goal + plies / 2, meter.with_capacity(plies + 1)?);
                halfway_row.extend(row[..=plies].iter().copied())?;
                self.lengthen(span, &mut halfway_row, goal, halfway, meter)?;
                let rest = self.play_down_to(span, halfway, &halfway_row, meter, play)?;
                self.play_down_to(rest, goal, &row[rest.start - span.start..], meter, play)
            }
        }
    }
}

impl<R: Recurrence> SpanSolver for Intervals<R> {
    fn margin(&mut self, span: Span, meter: &mut Meter) -> Result<i64, Error> {
        if span.len == 0 {
            return Ok(0);
        }
        if let Some(&(_, value)) = self.recent.iter().find(|(solved, _)| *solved == span) {
            return Ok(value);
        }
        let mut row = meter.filled(span.len + 1, R::Lane::default())?;
        meter.expect(row::stretches(span.len));
        self.lengthen(span, &mut row, 0, span.len - 1, meter)?;
        let (_, value) = self.choose(span, &row);
        self.recent = vec![
            (span, value),
            (span.without(End::Right, 1), row[0].into()),
            (span.without(End::Left, 1), row[1].into()),
        ];
        Ok(value)
    }

    fn play_out(&self, span: Span, meter: &mut Meter, play: PlayEnd<'_>) -> Result<(), Error> {
        let empty_spans = meter.filled(span.len + 1, R::Lane::default())?;
        meter.expect(row::stretches(span.len) / 2 * 3);
        self.play_down_to(span, 0, &empty_spans, meter, play).map(drop)
    }
}
