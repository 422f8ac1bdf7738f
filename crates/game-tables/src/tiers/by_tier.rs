//! Items that are gathered by the tier that they are for.

use std::collections::BTreeMap;
use std::mem;

use game_core::Error;
use game_core::solving::Buffer;

use super::scheduler::Scheduler;

/// A tier's own buffer and its place in the map cost about as much as this many items.
const TIER_WEIGHT: usize = 48;

pub(super) struct ByTier<T> {
    /// One tier is kept out of the map, since in many games all items are for one.
    hot_tier: u64,
    hot: Buffer<T>,
    others: BTreeMap<u64, Buffer<T>>,
    others_weight: usize,
}

impl<T> ByTier<T> {
    pub(super) fn new(scheduler: &Scheduler<'_>) -> Self {
        Self {
            hot_tier: 0,
            hot: scheduler.meter().buffer(),
            others: BTreeMap::new(),
            others_weight: 0,
        }
    }

    /// The number of items, and something for each tier.
    #[inline(always)]
    pub(super) fn weight(&self) -> usize {
        self.hot.len() + self.others_weight
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        tier: u64,
        item: T,
        scheduler: &Scheduler<'_>,
    ) -> Result<(), Error> {
        // An item that went to a call would be built in memory, and reading it back stalls.
        let items =
            if tier == self.hot_tier { &mut self.hot } else { self.room_in(tier, scheduler) };
        items.push(item)
    }

    /// The buffer of a `tier` that is not the hot one, weighed as if it had one more item.
    fn room_in(&mut self, tier: u64, scheduler: &Scheduler<'_>) -> &mut Buffer<T> {
        if self.hot.is_empty() && !self.others.contains_key(&tier) {
            self.hot_tier = tier;
            return &mut self.hot;
        }
        self.others_weight += 1;
        self.others.entry(tier).or_insert_with(|| {
            self.others_weight += TIER_WEIGHT;
            scheduler.meter().buffer()
        })
    }

    pub(super) fn highest_tier(&self) -> Option<u64> {
        let hot = (!self.hot.is_empty()).then_some(self.hot_tier);
        hot.max(self.others.last_key_value().map(|(&tier, _)| tier))
    }

    /// Passes `visit` the items of each tier from `lowest` up, and drops those that it leaves empty.
    pub(super) fn for_each(
        &mut self,
        lowest: u64,
        mut visit: impl FnMut(u64, &mut Buffer<T>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut hot = Some((self.hot_tier, &mut self.hot))
            .filter(|(tier, items)| *tier >= lowest && !items.is_empty());
        let (mut result, mut others) = (Ok(()), self.others.split_off(&lowest));
        others.retain(|&tier, items| {
            if let Some((tier, items)) = hot.take_if(|(hot, _)| *hot < tier) {
                result = mem::replace(&mut result, Ok(())).and_then(|()| visit(tier, items));
            }
            self.others_weight -= items.len() + TIER_WEIGHT;
            result = mem::replace(&mut result, Ok(())).and_then(|()| visit(tier, items));
            self.others_weight += if items.is_empty() { 0 } else { items.len() + TIER_WEIGHT };
            !items.is_empty()
        });
        self.others.extend(others);
        result.and_then(|()| hot.map_or(Ok(()), |(tier, items)| visit(tier, items)))
    }
}
