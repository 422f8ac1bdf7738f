//! Several heaps, solved from the Grundy values of single ones.

use std::ops::ControlFlow;

use game_core::solving::{Buffer, Parts, Sought, Xor};
use game_core::{Error, Limits, Meter, Outcome, Solution};

use crate::heaps::{HeapMove, Heaps};
use crate::one_range::OneRange;
use crate::recipe::{Recipe, Splitting};
use crate::rule::Rule;
use crate::sequence::{Period, State};
use crate::single::{Single, only_heap};
use crate::takes::Takes;

/// Sprague and Grundy's rule: the mover loses exactly when the heaps' Grundy values xor to 0.
///
/// It computes the [`Sequence`](crate::Sequence) up to the largest heap, or until its period is
/// proved, after which a heap may be any `u64`; time and memory are the sequence's. One range of
/// takes has a formula, and one heap of the squares game needs only its [outcome](crate::outcomes)
/// until more is asked. Misère sums do not follow xor, and are [`Error::NotApplicable`].
pub fn grundy<'g, R: Rule>(
    game: &'g Heaps<R>,
    limits: &Limits,
) -> Result<Solution<'g, Heaps<R>>, Error> {
    if game.is_misere {
        return Err(Error::not_applicable("misère sums do not follow xor"));
    }
    let recipe = game.rule.recipe();
    // Nim has this recipe too, but lists its moves the other way round; each heap has one at most.
    if let Recipe::Subtraction(Takes::Ranges(ranges)) = &recipe
        && let [(least, most)] = ranges[..]
    {
        let range = OneRange { least: least.into(), most: most.into() };
        return Solution::new(game, limits, |_| Ok(Xor(range)));
    }
    Solution::new(game, limits, |meter| {
        let is_sieved = matches!(recipe, Recipe::Subtraction(Takes::Squares));
        let single = is_sieved.then(|| Single::new(game, meter)).transpose()?;
        Ok(Xor(Sums { values: State::new(recipe, meter), single }))
    })
}

struct Sums {
    values: State,
    /// Where the outcome of one heap is much cheaper than its Grundy value.
    single: Option<Single>,
}

impl Sums {
    /// What the first moves that give `heap` the value that is sought leave of it.
    fn options_worth(
        &self,
        rule: &impl Rule,
        heap: u64,
        Sought { grundy, most }: Sought,
        meter: &mut Meter,
    ) -> Result<Buffer<[u64; 2]>, Error> {
        let (mut found, mut result) = (meter.buffer(), Ok(()));
        let mut consider = |parts: [u64; 2]| {
            let is_hit =
                u64::from(self.values.value(parts[0]) ^ self.values.value(parts[1])) == grundy;
            result = meter.tick(1).and_then(|()| if is_hit { found.push(parts) } else { Ok(()) });
            if result.is_err() || found.len() == most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(is_hit)
            }
        };
        let _ = match (&self.values.recipe, self.values.period) {
            (Recipe::Splitting(splitting), Some(period)) => {
                periodic_options(splitting, heap, period, consider)
            }
            _ => rule.options(heap, |parts| consider(parts).map_continue(drop)),
        };
        result.map(|()| found)
    }
}

/// The options of `heap` in the rules' order, for a `visit` that says which are hits.
///
/// Once both parts are in the period their values repeat, so after a whole period without a
/// hit there is none to come, and the rest of that take's splits are skipped.
fn periodic_options(
    rule: &Splitting,
    heap: u64,
    period: Period,
    mut visit: impl FnMut([u64; 2]) -> ControlFlow<(), bool>,
) -> ControlFlow<()> {
    for take in 0..=heap.min(rule.largest_take() as u64) as usize {
        let left = heap - take as u64;
        if (if left == 0 { &rule.clearing } else { &rule.shrinking }).contains(&take) {
            visit([left, 0])?;
        }
        let (mut part, mut quiet_since) = (1, period.start());
        while rule.dividing.contains(&take)
            && part <= left / 2
            && part <= quiet_since + period.length()
        {
            if visit([left - part, part])? {
                quiet_since = quiet_since.max(part);
            }
            part += 1;
        }
    }
    ControlFlow::Continue(())
}

impl<R: Rule> Parts<Heaps<R>> for Sums {
    fn count(&mut self, heaps: &Vec<u64>, meter: &mut Meter) -> Result<usize, Error> {
        self.values.cover(heaps.iter().copied().max().unwrap_or(0), meter)?;
        Ok(heaps.len())
    }

    fn value(
        &mut self,
        _: &Heaps<R>,
        heaps: &Vec<u64>,
        index: usize,
        _: &mut Meter,
    ) -> Result<u64, Error> {
        Ok(self.values.value(heaps[index]).into())
    }

    fn moves_in(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        index: usize,
        sought: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<HeapMove>, Error> {
        let options = self.options_worth(&game.rule, heaps[index], sought, meter)?;
        Ok(options.iter().map(|&parts| HeapMove::new(index, heaps[index], parts)).collect())
    }

    fn outcome(
        &mut self,
        game: &Heaps<R>,
        heaps: &Vec<u64>,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, Error> {
        let Some(single) = &mut self.single else { return Ok(None) };
        let heap = only_heap(game, heaps).filter(|&heap| !self.values.covers(heap));
        heap.map(|heap| single.outcome(heap, meter)).transpose()
    }
}
