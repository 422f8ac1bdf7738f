//! The partial order of forms, and the total one in which options are printed.

use std::cmp::Ordering;

use game_core::Error;

use super::{Forms, Id, Shape, Short, ZERO};
use crate::Side::{self, Left, Right};

impl Forms {
    /// Whether `better` is at least as good for a `side` as `worse` is.
    pub(crate) fn is_as_good(&mut self, side: Side, better: Id, worse: Id) -> Result<bool, Error> {
        if side == Left { self.is_at_most(worse, better) } else { self.is_at_most(better, worse) }
    }

    pub(crate) fn is_at_most(&mut self, low: Id, high: Id) -> Result<bool, Error> {
        if let Some(plain) = self.plainly_at_most(low, high) {
            return Ok(plain);
        }
        let (low, high) =
            (self.nearest(low, self.depth(high))?, self.nearest(high, self.depth(low))?);
        if let Some(&known) = self.at_most.get(&[low, high]) {
            return Ok(known);
        }
        let is_at_most = self.deeper(|forms| {
            for (side, own, other) in [(Left, low, high), (Right, high, low)] {
                // Beside a game that is no number, nobody needs to move in a number.
                if forms.as_number(own).is_none() {
                    for &option in forms.options(own, side)?.iter() {
                        if forms.is_as_good(side, option, other)? {
                            return Ok(false);
                        }
                    }
                }
            }
            Ok(true)
        })?;
        self.at_most.insert([low, high], is_at_most);
        Ok(is_at_most)
    }

    /// The answer, if the stops or the short forms give it.
    fn plainly_at_most(&self, low: Id, high: Id) -> Option<bool> {
        let stop = |id, first| self.as_number(self.stop(id, first));
        if low == high || stop(low, Left) < stop(high, Right) {
            return Some(true);
        }
        if Side::BOTH.into_iter().any(|first| stop(low, first) > stop(high, first)) {
            return Some(false);
        }
        let (low, high) = self.as_short(low).zip(self.as_short(high))?;
        Some(match (i128::from(high.ups) - i128::from(low.ups), high.nimber ^ low.nimber) {
            (1, nimber) => nimber != 1,
            (ups, _) => ups > 1,
        })
    }

    /// A form that plays as this one does beside games of this `depth`.
    ///
    /// All nimbers that are larger than any in those games are alike there, by the theorem of remote stars.
    pub(crate) fn nearest(&mut self, id: Id, depth: u64) -> Result<Id, Error> {
        let Shape::Short(short) = *self.shape(id) else { return Ok(id) };
        let remote =
            depth.saturating_add(short.ups.unsigned_abs()).saturating_add(8).saturating_mul(2);
        if short.nimber <= remote { Ok(id) } else { self.short(Short { nimber: remote, ..short }) }
    }

    /// Numbers come first, then nimbers, then other short forms, and then the rest by their options, which
    /// are given in this order by `sorted`.
    pub(crate) fn printed_order<'a>(
        &self,
        mut pair: [Id; 2],
        sorted: &impl Fn(Id) -> &'a [Vec<Id>; 2],
    ) -> Ordering {
        loop {
            let [first, second] = pair.map(|id| match self.as_short(id) {
                Some(Short { number, ups, nimber }) => {
                    let class = if number == id {
                        0
                    } else if (number, ups) == (ZERO, 0) {
                        1
                    } else {
                        2
                    };
                    (class, self.as_number(number), ups, nimber)
                }
                None => (3, None, 0, 0),
            });
            if pair[0] == pair[1] || first != second {
                return first.cmp(&second);
            }
            let [first, second] = pair.map(sorted);
            let side = usize::from(first[0] == second[0]);
            match first[side].iter().zip(&second[side]).find(|(own, other)| own != other) {
                Some((&own, &other)) => pair = [own, other],
                None => return first[side].len().cmp(&second[side].len()),
            }
        }
    }
}
