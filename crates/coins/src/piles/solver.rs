//! Idziaszek's method for several piles.

use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};

use game_core::solving::Playout;
use game_core::{Error, Game, Limits, Meter, Solution, Solver};

use super::alternating::AlternatingSums;
use super::{Piles, Take};
use crate::fusion::{Blocks, fuse, larger_end};
use crate::{End, Span};

/// Fuses each pile as [`linear`](crate::take_ends::linear) does. O(n log n) time and O(n) memory.
///
/// While a stack's bottom coin `x` is at least the coin `y` above it, nobody wants to move there:
/// both are played last, and add `(-1)^n (y - x)` to the margin, n being the number of all coins.
/// The other coins are taken largest first, and add their alternating sum.
pub fn fusion<'g>(game: &'g Piles, limits: &Limits) -> Result<Solution<'g, Piles>, Error> {
    Solution::new(game, limits, |_| {
        Ok(Fusion { spans: Vec::new(), reduced: Vec::new(), sorted: Vec::new() })
    })
}

/// The last position solved. A question about its moves changes only a pile or two.
struct Fusion {
    spans: Vec<Span>,
    reduced: Vec<Reduced>,
    /// The open coins of all piles, the largest first.
    sorted: Vec<i64>,
}

struct Reduced {
    open: game_core::solving::Buffer<i64>,
    /// The sum of `y - x` over the pairs at the bottom of a stack.
    bottom: i64,
}

/// How many of a fused pile's coins lie above the pairs that are played last.
fn open_len(fused: &[i64], is_stack: bool) -> usize {
    let unwanted = fused.rchunks_exact(2).take_while(|pair| is_stack && pair[1] >= pair[0]).count();
    fused.len() - 2 * unwanted
}

impl Reduced {
    fn new(game: &Piles, pile: usize, span: Span, meter: &mut Meter) -> Result<Self, Error> {
        let mut open = fuse(&game.coins[span.range()], meter)?;
        let len = open_len(&open, game.is_stack[pile]);
        let bottom = open[len..].chunks(2).map(|pair| pair[0] - pair[1]).sum();
        open.truncate(len);
        Ok(Self { open, bottom })
    }
}

impl Fusion {
    /// Brings the reduced piles and the sorted coins up to date with `spans`.
    fn update(&mut self, game: &Piles, spans: &[Span], meter: &mut Meter) -> Result<(), Error> {
        let (mut gone, mut come) = (Vec::new(), Vec::new());
        for (pile, &span) in
            spans.iter().enumerate().filter(|&(pile, span)| self.spans.get(pile) != Some(span))
        {
            let reduced = Reduced::new(game, pile, span, meter)?;
            come.extend_from_slice(&reduced.open);
            match self.reduced.get_mut(pile) {
                Some(old) => gone.extend_from_slice(&std::mem::replace(old, reduced).open),
                None => self.reduced.push(reduced),
            }
        }
        meter.require(8 * (self.sorted.len() + come.len()) as u64)?;
        gone.sort_unstable();
        self.sorted.retain(|coin| gone.pop_if(|last| last == coin).is_none());
        self.sorted.append(&mut come);
        // A stable sort merges runs that are in order already.
        self.sorted.sort_by(|a, b| b.cmp(a));
        spans.clone_into(&mut self.spans);
        meter.tick(self.sorted.len() + spans.len())
    }
}

impl Solver<Piles> for Fusion {
    fn value_of(
        &mut self,
        game: &Piles,
        spans: &Vec<Span>,
        meter: &mut Meter,
    ) -> Result<i64, Error> {
        self.update(game, spans, meter)
            .inspect_err(|_| (self.spans, self.reduced, self.sorted) = Default::default())?;
        let open = self.sorted.iter().rev().fold(0, |rest, coin| coin - rest);
        let bottoms: i64 = self.reduced.iter().map(|pile| pile.bottom).sum();
        let is_even = spans.iter().map(|span| span.len).sum::<usize>().is_multiple_of(2);
        Ok(if is_even { open + bottoms } else { open - bottoms })
    }

    /// Each move changes one pile, so its value comes from the sums of the sorted coins, and takes
    /// no time for the other piles.
    fn best_moves(
        &mut self,
        game: &Piles,
        spans: &Vec<Span>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<Take>, Error> {
        let value = self.value_of(game, spans, meter)?;
        let sums = AlternatingSums::new(&self.sorted, meter)?;
        let bottoms: i64 = self.reduced.iter().map(|pile| pile.bottom).sum();
        let leaves_even = !spans.iter().map(|span| span.len).sum::<usize>().is_multiple_of(2);
        let (mut takes, mut best) = (Vec::new(), meter.buffer());
        let _ = game.moves(spans, |take| {
            takes.push(take);
            ControlFlow::Continue(())
        });
        for take @ Take { pile, end } in takes {
            if best.len() == most {
                break;
            }
            let (before, span) = (&self.reduced[pile], spans[pile]);
            let after = Reduced::new(game, pile, span.without(end, 1), meter)?;
            let (open, bottoms) = (
                sums.exchanging(&before.open, &after.open),
                bottoms - before.bottom + after.bottom,
            );
            if game.coins[span.place(end)]
                - if leaves_even { open + bottoms } else { open - bottoms }
                == value
            {
                best.push(take)?;
            }
            meter.tick(span.len)?;
        }
        Ok(best.into_vec())
    }

    fn line(
        &mut self,
        game: &Piles,
        playout: &mut Playout<'_, Piles>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let piles =
            playout.position().iter().map(|span| Blocks::new(&game.coins[span.range()], meter));
        let piles = piles.collect::<Result<Vec<_>, _>>()?;
        let mut open: Vec<_> = (0..piles.len())
            .map(|pile| 0..open_len(&piles[pile].values, game.is_stack[pile]))
            .collect();
        let bottoms: Vec<_> = open.iter().map(|open| open.end).collect();

        let mut play = |pile: usize, block: usize, end: End| {
            (0..piles[pile].lens[block]).try_for_each(|_| {
                // The rules offer the last coin of a row at the right end only.
                let is_last = !game.is_stack[pile] && playout.position()[pile].len == 1;

                playout.play(Take { pile, end: if is_last { End::Right } else { end } }, meter)
            })
        };
        let offer = |pile: usize, open: &Range<usize>| {
            let values = &piles[pile].values;
            let is_left = larger_end(&values[open.clone()])? == End::Left || game.is_stack[pile];
            let block = if is_left { open.start } else { open.end - 1 };
            Some((values[block], pile, block, is_left))
        };
        let mut offers: BinaryHeap<_> =
            open.iter().enumerate().filter_map(|(pile, open)| offer(pile, open)).collect();
        while let Some((_, pile, block, is_left)) = offers.pop() {
            play(pile, block, if is_left { End::Left } else { End::Right })?;
            open[pile] = if is_left { block + 1..open[pile].end } else { open[pile].start..block };
            offers.extend(offer(pile, &open[pile]));
        }
        for (pile, bottom) in bottoms.into_iter().enumerate() {
            (bottom..piles[pile].values.len())
                .try_for_each(|block| play(pile, block, End::Left))?;
        }
        Ok(())
    }
}
