//! The greatest key of any stretch of a line, in amortised constant time where stretches slide or grow,
//! and else in logarithmic time.
//!
//! Each line has a *pivot*, and the cells around it hold the maximum from themselves to that. A stretch
//! that has the pivot is then two look-ups, and any other gets a new pivot at its leading end. If that
//! comes to cost too much, the same numbers hold the nodes of a segment tree instead.
//!
//! All of this only saves work, and can be forgotten at any time.

use game_core::Meter;
use game_core::solving::Buffer;

use multiversion::multiversion;

use super::lines::Stretch;
use super::term::Term;
use super::{EMPTY, NO_VALUE, RUN, UNSURE};
use crate::table::layout::Span;
use crate::table::ring::Ring;
use crate::vector::Word;

/// Pivots are given up once they have read this many cells for each stretch and each cell of the table.
const MOST_READS: i64 = 6;
const SPARE_READS: i64 = 1 << 12;
/// The tree has no nodes for so few cells.
const LEAF: i64 = 4;

/// For each line, the places from `low` to `high` hold their maxima. Those of these two are here too.
struct Extents<T> {
    pivot: Buffer<i64>,
    low: Buffer<i64>,
    high: Buffer<i64>,
    at_low: Buffer<T>,
    at_high: Buffer<T>,
}

impl<T: Word> Extents<T> {
    /// Makes it that of so many lines, none of which has a pivot.
    fn reset(&mut self, lines: usize) -> Option<()> {
        for maxima in [&mut self.at_low, &mut self.at_high] {
            maxima.release();
            maxima.extend(std::iter::repeat_n(T::MIN, lines)).ok()?;
        }
        // The last says whether it has any lines.
        for places in [&mut self.pivot, &mut self.high, &mut self.low] {
            places.release();
            places.extend(std::iter::repeat_n(i64::MIN / 2, lines)).ok()?;
        }
        Some(())
    }
}

pub(super) struct Maxima<T> {
    pub(super) term: Term<T>,
    /// From the ordinal of one place to that of the next.
    stride: i64,
    line_count: usize,
    /// These two are empty until they are needed.
    extents: Extents<T>,
    /// It lies beside the ring. In a tree, a node is at the first place of its upper half.
    partial: Buffer<T>,
    is_tree: bool,
    /// How many more cells pivots may read.
    credit: i64,
}

impl<T: Word> Maxima<T> {
    pub(super) fn new(term: Term<T>, stride: i64, line_count: usize, meter: &Meter) -> Self {
        let ([pivot, low, high], [at_low, at_high, partial]) =
            ([(); 3].map(|()| meter.buffer()), [(); 3].map(|()| meter.buffer()));
        let extents = Extents { pivot, low, high, at_low, at_high };
        Self { term, stride, line_count, extents, partial, is_tree: false, credit: SPARE_READS }
    }

    pub(super) fn forget(&mut self) {
        self.extents.reset(0);
        self.partial.release();
    }

    /// A node that has not been worked out. No key is next to the least.
    fn unknown() -> T {
        T::wrap(T::MIN.into() + 1)
    }

    pub(super) fn begin(&mut self, span: &Span, ring: &Ring<T>) {
        self.credit += MOST_READS * span.len as i64;
        if self.is_tree
            && let Some(nodes) = self.partial.get_mut(ring.place(span.ordinal)..)
        {
            nodes.iter_mut().take(span.len).for_each(|node| *node = Self::unknown());
        }
    }

    /// The best move to a `stretch`, if the term of its position is `gain`. It reads no ordinal below `oldest`.
    #[inline(always)]
    pub(super) fn worth(
        &mut self,
        stretch: Stretch,
        gain: i64,
        oldest: i64,
        ring: &Ring<T>,
    ) -> i64 {
        let Self { term, stride, extents, partial, .. } = self;
        let key = Cells { term, ring, partial, stride: *stride, stretch }.step_on(extents, oldest);
        key.or_else(|| self.greatest(stretch, oldest, ring))
            .map_or(UNSURE, |key| worth_of(key, gain))
    }

    /// Weighs stretches that `change` by the same from each lane to the next. It says whether it could.
    #[inline(never)]
    pub(super) fn weigh_all(
        &mut self,
        (mut stretch, change): (Stretch, Stretch),
        (gains, bests): (&[i64], &mut [i64]),
        oldest: i64,
        ring: &Ring<T>,
    ) -> bool {
        // One long loop waits for many cells at once, where each lane would wait for its own.
        if change.line == 0 && !self.is_tree {
            self.greatest(stretch, oldest, ring);
            self.greatest(stretch.after(change, bests.len() as i64 - 1), oldest, ring);
        }
        let (mut lane, may_run) = (0, change.line == 1 && change.ordinal == 1);
        while lane < bests.len() {
            let run = if may_run {
                self.run_on((stretch, change), (&gains[lane..], &mut bests[lane..]), oldest, ring)
            } else {
                0
            };
            (lane, stretch) = (lane + run, stretch.after(change, run as i64));
            for (best, &gain) in bests[lane..].iter_mut().zip(&gains[lane..]).take(RUN) {
                *best = match self.worth(stretch, gain, oldest, ring) {
                    UNSURE => return false,
                    worth => worth.max(*best),
                };
                (lane, stretch) = (lane + 1, stretch.after(change, 1));
            }
        }
        true
    }

    /// Weighs the first lanes in vector passes, as far as each only adds a cell to a running maximum. Their
    /// lines and their cells lie side by side. It returns how many.
    #[inline]
    fn run_on(
        &mut self,
        (first, change): (Stretch, Stretch),
        (gains, bests): (&[i64], &mut [i64]),
        oldest: i64,
        ring: &Ring<T>,
    ) -> usize {
        let (Extents { low, high, at_low, at_high, .. }, line, place) =
            (&mut self.extents, first.line as usize, ring.place(first.ordinal));
        if low.is_empty() || first.ordinal < oldest || place >= self.partial.len() {
            return 0;
        }
        let most = bests.len().min(self.partial.len() - place);
        let len = take_in(&low[line..][..most], &mut high[line..][..most], first, change);
        let keys = &mut self.partial[place..][..len];
        self.term.write_keys(keys, (first, change), ring.run(first.ordinal, len));
        weigh_running(bests, gains, keys, (&at_low[line..], &mut at_high[line..]));
        len
    }

    /// `None` if it needs a cell below `oldest`, or has no room.
    #[inline(never)]
    fn greatest(&mut self, stretch: Stretch, oldest: i64, ring: &Ring<T>) -> Option<T> {
        self.make_room(ring)?;
        self.credit += MOST_READS;
        let (far, near) = (stretch.place - stretch.count + 1, stretch.place);
        let Self { term, stride, extents, partial, credit, .. } = self;
        let mut cells = Cells { term, ring, partial, stride: *stride, stretch };
        let is_held = |place: i64| stretch.ordinal - (near - place) * *stride >= oldest;
        if self.is_tree {
            return is_held(far).then(|| cells.by_tree(far, near));
        }
        let line = stretch.line as usize;
        let (pivot, low, high) =
            (&mut extents.pivot[line], &mut extents.low[line], &mut extents.high[line]);
        let (at_low, at_high) = (&mut extents.at_low[line], &mut extents.at_high[line]);
        if !(far..=near).contains(pivot) {
            is_held(far).then_some(())?;
            *pivot = if near < *pivot { far } else { near };
            let key = cells.key(*pivot);
            (*low, *high, *at_low, *at_high, *cells.partial_at(*pivot)) =
                (*pivot, *pivot, key, key, key);
        }
        if far != *low && !is_held(far) || near != *high && !is_held(near.min(*high + 1)) {
            return None;
        }
        *credit -= (*low - far).max(0) + (near - *high).max(0);
        *at_low = cells.extend((far..*low).rev(), *at_low);
        *at_high = cells.extend(std::ops::Range { start: *high + 1, end: near + 1 }, *at_high);
        (*low, *high) = (far.min(*low), near.max(*high));
        let below = if far == *low { *at_low } else { *cells.partial_at(far) };
        let above = if near == *high { *at_high } else { *cells.partial_at(near) };
        if self.credit < 0 {
            self.is_tree = true;
            self.forget();
        }
        Some(below.max(above))
    }

    #[inline]
    fn make_room(&mut self, ring: &Ring<T>) -> Option<()> {
        if self.partial.len() < ring.len() {
            self.partial
                .extend(std::iter::repeat_n(Self::unknown(), ring.len() - self.partial.len()))
                .ok()?;
        }
        if !self.is_tree && self.extents.low.is_empty() {
            self.extents.reset(self.line_count)?;
        }
        Some(())
    }
}

#[inline(always)]
fn worth_of<T: Word>(key: T, gain: i64) -> i64 {
    match key {
        _ if key == Term::NO_MOVE => EMPTY,
        _ if key == Term::NO_VALUE => NO_VALUE,
        _ => gain + key.into(),
    }
}

/// Raises the `highs` of the first lines whose stretches reach from their `lows` to one place above those.
/// It returns how many there are, in whole runs or else all.
#[multiversion(targets("x86_64+avx2"))]
fn take_in(lows: &[i64], highs: &mut [i64], first: Stretch, change: Stretch) -> usize {
    let (mut far, mut near, mut len) = (first.place - first.count + 1, first.place, 0);
    for (lows, highs) in lows.chunks(RUN).zip(highs.chunks_mut(RUN)) {
        let mut others = 0;
        for (low, high) in lows.iter().zip(&*highs) {
            others |= (low ^ far) | ((high + 1) ^ near);
            (far, near) = (far + change.place - change.count, near + change.place);
        }
        if others != 0 {
            break;
        }
        for high in highs.iter_mut() {
            *high += 1;
        }
        len += lows.len();
    }
    len
}

/// Turns each of the `keys` into the running maximum of its line, and weighs that.
#[multiversion(targets("x86_64+avx2"))]
fn weigh_running<T: Word>(
    bests: &mut [i64],
    gains: &[i64],
    keys: &mut [T],
    (at_low, at_high): (&[T], &mut [T]),
) {
    let lines = keys.iter_mut().zip(at_low.iter().zip(at_high));
    for ((best, &gain), (key, (&at_low, at_high))) in bests.iter_mut().zip(gains).zip(lines) {
        *key = (*key).max(*at_high);
        (*at_high, *best) = (*key, worth_of(at_low.max(*key), gain).max(*best));
    }
}

/// The cells of the line of one `stretch`, by their places.
struct Cells<'a, T> {
    term: &'a Term<T>,
    ring: &'a Ring<T>,
    partial: &'a mut [T],
    stride: i64,
    stretch: Stretch,
}

impl<T: Word> Cells<'_, T> {
    #[inline(always)]
    fn ordinal(&self, place: i64) -> i64 {
        self.stretch.ordinal + (place - self.stretch.place) * self.stride
    }

    #[inline(always)]
    fn key(&self, place: i64) -> T {
        let entry = self.stretch.entry + (place - self.stretch.place) * self.term.stride;
        self.term.key(place, entry, self.ring.get(self.ordinal(place)))
    }

    #[inline(always)]
    fn partial_at(&mut self, place: i64) -> &mut T {
        let index = self.ring.place(self.ordinal(place));
        &mut self.partial[index]
    }

    /// The usual cases of [`Maxima::greatest`]: the stretch has the pivot, and at most one cell that is new.
    #[inline(always)]
    fn step_on(&mut self, extents: &mut Extents<T>, oldest: i64) -> Option<T> {
        let Stretch { ordinal, place: near, line, count, .. } = self.stretch;
        let (line, far) = (line as usize, near - count + 1);
        let (low, pivot) = (*extents.low.get(line)?, extents.pivot[line]);
        let below = match far {
            _ if far == low => extents.at_low[line],
            _ if low < far && far <= pivot && self.ordinal(far) >= oldest => *self.partial_at(far),
            _ => return None,
        };
        let above = match near - extents.high[line] {
            0 => extents.at_high[line],
            _ if ordinal < oldest || near < pivot => return None,
            1 => {
                let above = extents.at_high[line].max(self.key(near));
                *self.partial.get_mut(self.ring.place(ordinal))? = above;
                (extents.high[line], extents.at_high[line]) = (near, above);
                above
            }
            ..0 => *self.partial_at(near),
            _ => return None,
        };
        Some(below.max(above))
    }

    /// Gives each of the `places` in turn the `greatest` key so far, and returns that.
    #[inline(always)]
    fn extend(&mut self, places: impl Iterator<Item = i64>, greatest: T) -> T {
        places.fold(greatest, |greatest, place| {
            let greatest = greatest.max(self.key(place));
            *self.partial_at(place) = greatest;
            greatest
        })
    }

    fn by_tree(&mut self, mut far: i64, near: i64) -> T {
        let mut greatest = Term::<T>::NO_MOVE;
        while far <= near {
            let len = 1 << far.trailing_zeros().min((near - far + 1).ilog2());
            (greatest, far) = (greatest.max(self.node(far, len)), far + len);
        }
        greatest
    }

    /// The greatest of `len` keys, a power of two that divides `first`.
    fn node(&mut self, first: i64, len: i64) -> T {
        if len <= LEAF {
            return (first..first + len).map(|place| self.key(place)).fold(Term::NO_MOVE, T::max);
        }
        let middle = first + len / 2;
        if *self.partial_at(middle) == Maxima::unknown() {
            *self.partial_at(middle) = self.node(first, len / 2).max(self.node(middle, len / 2));
        }
        *self.partial_at(middle)
    }
}
