//! The value of every opening, by fusion or by a DP.

use game_core::solving::{Buffer, Playout};
use game_core::{Error, Limits, Meter, Solution, Solver};

use super::{Circle, Move};
use crate::Span;
use crate::fusion::{self, Fusing};
use crate::intervals::{Alternating, Intervals};
use crate::span::SpanSolver;

/// Halves the range of first moves, keeping the coins outside it fused as in
/// [`linear`](crate::take_ends::linear).
///
/// A random ring fuses to very little, which gives about O(n log n) time. One that does not, such
/// as a sorted ring, goes to [`dp`] as soon as that shows. Memory is O(n), or O(n log n) at worst.
pub fn halving<'g>(game: &'g Circle, limits: &Limits) -> Result<Solution<'g, Circle>, Error> {
    Solution::new(game, limits, |meter| {
        let n = game.coins().len();
        let mut halving = Halving { replies: meter.with_capacity(n)?, n: n as u64, fused: 0 };
        meter.expect(n as u64);
        halving.push_replies(game.coins(), &[], meter)?;
        let replies = if halving.replies.len() == n {
            halving.replies
        } else {
            all_arcs(game, meter)?.replies
        };
        Ok(Openings { replies, arcs: Fusing::new(&game.twice) })
    })
}

struct Halving {
    replies: Buffer<i64>,
    n: u64,
    /// The coins fused so far.
    fused: u64,
}

impl Halving {
    /// Whether it looks set to take over a quarter of the DP's time, which is about that of fusing
    /// n / 4 coins for each reply. It gets a start of n / 16 replies, and of 64 coins each.
    fn is_behind(&self) -> bool {
        let n = self.n;
        self.fused > 64 * n + (self.replies.len() as u64 + n / 16) * (n / 16)
    }

    /// For each coin of `range`, pushes the margin of the arc without it, until it is behind.
    /// `outside` is the rest of the ring, fused, from just after the range round to just before it.
    fn push_replies(
        &mut self,
        range: &[i64],
        outside: &[i64],
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if range.len() <= 1 {
            meter.advance(range.len())?;
            return range.iter().try_for_each(|_| self.replies.push(fusion::margin(outside)));
        }
        let (low, high) = range.split_at(range.len() / 2);
        for (half, [first, second]) in [(low, [high, outside]), (high, [outside, low])] {
            if self.is_behind() {
                break;
            }
            let mut fused = meter.buffer();
            for &coin in first.iter().chain(second) {
                fusion::push(&mut fused, coin)?;
            }
            self.fused += (first.len() + second.len()) as u64;
            meter.tick(first.len() + second.len())?;
            self.push_replies(half, &fused, meter)?;
        }
        Ok(())
    }
}

/// The interval DP of [`dp_row`](crate::take_ends::dp_row) on the ring laid out twice, which
/// gives the margin of every arc. O(n²) time and O(n) memory.
pub fn dp<'g>(game: &'g Circle, limits: &Limits) -> Result<Solution<'g, Circle>, Error> {
    Solution::new(game, limits, |meter| all_arcs(game, meter))
}

fn all_arcs<'g>(
    game: &'g Circle,
    meter: &mut Meter,
) -> Result<Openings<impl SpanSolver + use<'g>>, Error> {
    let (n, arcs) =
        (game.coins().len(), Intervals::new(Alternating::<i64>::default(), &game.twice, meter)?);
    let mut replies = meter.filled(2 * n, 0)?;
    meter.expect((n as u64).pow(2) / 2 * 3);
    arcs.lengthen(
        Span::new(n.min(1), (2 * n).saturating_sub(1)),
        &mut replies,
        0,
        n.saturating_sub(1),
        meter,
    )?;
    replies.truncate(n);
    Ok(Openings { replies, arcs })
}

struct Openings<S> {
    /// The second player's margin after each opening.
    replies: Buffer<i64>,
    arcs: S,
}

impl<S> Openings<S> {
    /// The first of the best openings, with its value.
    fn best(&self, game: &Circle) -> Option<(usize, i64)> {
        let values = game.coins().iter().zip(self.replies.iter()).map(|(coin, reply)| coin - reply);
        values.enumerate().rev().max_by_key(|&(_, value)| value)
    }
}

impl<S: SpanSolver> Solver<Circle> for Openings<S> {
    fn value_of(
        &mut self,
        game: &Circle,
        position: &Option<Span>,
        meter: &mut Meter,
    ) -> Result<i64, Error> {
        let n = self.replies.len();
        match *position {
            None => Ok(self.best(game).map_or(0, |(_, value)| value)),
            Some(arc) if arc.len + 1 == n => Ok(self.replies[(arc.start + n - 1) % n]),
            Some(arc) => self.arcs.margin(arc, meter),
        }
    }

    fn line(
        &mut self,
        game: &Circle,
        playout: &mut Playout<'_, Circle>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if playout.position().is_none()
            && let Some((place, _)) = self.best(game)
        {
            playout.play(Move::Open(place), meter)?;
        }
        let Some(arc) = *playout.position() else { return Ok(()) };
        self.arcs.play_out(arc, meter, &mut |end, meter| playout.play(Move::End(end), meter))
    }
}
