//! One range of takes from the left.

use game_core::solving::Buffer;
use game_core::{Error, Limits, Meter, Solution};

use super::rules::Kind;
use super::{Ends, Line, Pay, State};

/// Any one range of takes from the left, however long, under any pay. O(n) time and memory.
///
/// Taking coins `i..j` pays `g(j) - h(i)` for functions `g` and `h` of the prefix sums, so
/// `m(i) = max(g(j) - m(j)) - h(i)`, where `j` runs over a window that slides with `i`.
pub fn dp_window<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    let (low, high) = match &game.rules.takes.0 {
        Kind::Ranges(ranges) if ranges.len() == 1 && game.rules.ends == Ends::Left => ranges[0],
        _ => return Err(Error::not_applicable("it needs one range of takes, from the left")),
    };
    Solution::new(game, limits, |meter| {
        let (n, sums) = (game.coins.len(), &game.sums[..]);
        let (mut margins, mut window) =
            (meter.filled(n + 1, 0_i64)?, Window::new(n.min(high - low) + 1, meter)?);
        meter.expect(n as u64);
        for i in (0..(n + 1).saturating_sub(low)).rev() {
            let j = i + low;
            let pay = if game.rules.pay == Pay::Remaining { sums[n] - sums[j] } else { sums[j] };
            let value = pay.checked_sub(margins[j]).filter(|&value| value != i64::MIN);
            window.drop_above(i.saturating_add(high));
            window.push(j, value.ok_or_else(|| Error::overflow(&format_args!("{i} coins in")))?);
            margins[i] = window.max() - if game.rules.pay == Pay::Taken { sums[i] } else { 0 };
            meter.advance(1)?;
        }
        Ok(move |_: &Line, state: &State, _: &mut Meter| Ok(margins[state.span.start]))
    })
}

/// The maximum of a window that slides towards lower indices, in O(1) amortised time a step.
pub(super) struct Window {
    /// A ring of the entries that may yet be the maximum: indices and values both fall.
    entries: Buffer<(usize, i64)>,
    oldest: usize,
    len: usize,
}

impl Window {
    pub(super) fn new(capacity: usize, meter: &mut Meter) -> Result<Self, Error> {
        Ok(Self { entries: meter.filled(capacity, (0, 0))?, oldest: 0, len: 0 })
    }

    #[inline]
    fn place(&self, age: usize) -> usize {
        let place = self.oldest + age;
        place.checked_sub(self.entries.len()).unwrap_or(place)
    }

    #[inline]
    pub(super) fn push(&mut self, index: usize, value: i64) {
        while self.len > 0 && self.entries[self.place(self.len - 1)].1 <= value {
            self.len -= 1;
        }
        let place = self.place(self.len);
        self.entries[place] = (index, value);
        self.len += 1;
    }

    #[inline]
    pub(super) fn drop_above(&mut self, index: usize) {
        while self.len > 0 && self.entries[self.oldest].0 > index {
            (self.oldest, self.len) = (self.place(1), self.len - 1);
        }
    }

    /// `i64::MIN` if the window is empty.
    #[inline]
    pub(super) fn max(&self) -> i64 {
        if self.len > 0 { self.entries[self.oldest].1 } else { i64::MIN }
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }
}
