//! A table of positions that grows for as long as it may, and then replaces entries.

use std::hash::Hash;
use std::mem;
use std::num::NonZeroU8;

use crate::limits::Claim;
use crate::search::hash;
use crate::solving::Buffer;
use crate::{Error, Meter};

/// Shards double one by one, so that growing never holds two copies of the whole table.
const SHARDS: usize = 64;
/// A table splits into shards when it outgrows this many slots.
const SPLIT_AT: usize = 1 << 14;
/// In a shard that cannot grow, a position has this many slots to choose from.
const CHOICES: usize = 4;

pub(super) struct ReplacingTable<P, T> {
    shards: Vec<Shard<P, T>>,
    /// What the positions own outside the slots.
    owned: Claim,
    /// The bytes that it holds, and the most that it may.
    bytes: u64,
    allowance: u64,
}

/// Open addressing: a position lies in the first slot from its home on that was free.
struct Shard<P, T> {
    slots: Buffer<Option<Slot<P, T>>>,
    len: usize,
    /// How many slots a look-up tries at most.
    reach: usize,
}

struct Slot<P, T> {
    position: P,
    item: T,
    tag: NonZeroU8,
}

/// The bits of a hash that choose the shard, the tag and the home.
#[derive(Clone, Copy)]
struct Address(u64);

impl Address {
    /// The hash keeps neighbours together, and runs of them would pile up here.
    #[inline(always)]
    fn of(hash: u64) -> Self {
        Self(hash.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32))
    }

    #[inline(always)]
    fn shard(self, shards: usize) -> usize {
        (self.0 >> 58) as usize & (shards - 1)
    }

    #[inline(always)]
    fn tag(self) -> NonZeroU8 {
        NonZeroU8::MIN | (self.0 >> 49) as u8
    }

    #[inline(always)]
    fn slot(self, distance: usize, slots: usize) -> usize {
        (self.0 as usize).wrapping_add(distance) & (slots - 1)
    }
}

impl<P: Eq, T> Shard<P, T> {
    fn empty(meter: &Meter) -> Self {
        Self { slots: meter.buffer(), len: 0, reach: 0 }
    }

    fn new(slots: usize, meter: &Meter) -> Result<Self, Error> {
        let mut shard = Self { slots: meter.with_capacity(slots)?, len: 0, reach: slots };
        shard.slots.extend((0..slots).map(|_| None)).map(|()| shard)
    }

    /// The slot of `position`, or else a free one if there is one in reach.
    #[inline(always)]
    fn find(&self, address: Address, position: &P) -> Result<usize, Option<usize>> {
        for distance in 0..self.reach {
            let index = address.slot(distance, self.slots.len());
            match &self.slots[index] {
                None => return Err(Some(index)),
                Some(slot) if slot.tag == address.tag() && slot.position == *position => {
                    return Ok(index);
                }
                Some(_) => {}
            }
        }
        Err(None)
    }

    /// Adds a position that is not there, while a slot is free.
    #[inline]
    fn add(&mut self, address: Address, slot: Slot<P, T>) {
        let mut places = (0..).map(|distance| address.slot(distance, self.slots.len()));
        if let Some(index) = places.find(|&index| self.slots[index].is_none()) {
            self.slots[index] = Some(slot);
            self.len += 1;
        }
    }

    #[inline]
    fn is_crowded(&self) -> bool {
        4 * self.len >= 3 * self.slots.len()
    }
}

impl<P: Eq + Hash, T> ReplacingTable<P, T> {
    pub(super) fn new(allowance: u64, meter: &Meter) -> Self {
        Self { shards: vec![Shard::empty(meter)], owned: meter.claim(), bytes: 0, allowance }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    fn positions(&self) -> impl Iterator<Item = &P> {
        self.shards.iter().flat_map(|shard| shard.slots.iter().flatten()).map(|slot| &slot.position)
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64, position: &P) -> Option<&T> {
        let address = Address::of(hash);
        let shard = &self.shards[address.shard(self.shards.len())];
        Some(&shard.slots[shard.find(address, position).ok()?].as_ref()?.item)
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, hash: u64, position: &P) -> Option<&mut T> {
        let (address, shards) = (Address::of(hash), self.shards.len());
        let shard = &mut self.shards[address.shard(shards)];
        let index = shard.find(address, position).ok()?;
        Some(&mut shard.slots[index].as_mut()?.item)
    }

    /// Adds a position that is not there. For lack of room it takes the place of the least `worth`
    /// near its home.
    #[inline]
    pub(super) fn insert(
        &mut self,
        hash: u64,
        (position, item): (P, T),
        allocated: impl Fn(&P) -> usize,
        worth: impl Fn(&T) -> u8,
        meter: &Meter,
    ) {
        let address = Address::of(hash);
        let shard = self.shard(address);
        let can_grow = shard.reach == shard.slots.len();
        if can_grow && shard.is_crowded() && self.grow(address, meter).is_err() {
            // What lies further from its home is lost to look-ups, and is replaced in time.
            let shard = self.shard(address);
            shard.reach = CHOICES.min(shard.slots.len().saturating_sub(1));
        }
        let needed = allocated(&position) as u64;
        let is_paid = self.own(needed).is_ok();
        let shard = self.shard(address);
        let index = match shard.find(address, &position) {
            Err(Some(free)) if is_paid => Some(free),
            _ => (0..CHOICES.min(shard.reach))
                .map(|distance| address.slot(distance, shard.slots.len()))
                .map_while(|index| Some((worth(&shard.slots[index].as_ref()?.item), index)))
                .min()
                .map(|(_, index)| index),
        };
        let Some(index) = index else { return self.disown(if is_paid { needed } else { 0 }) };
        match shard.slots[index].as_ref().map(|old| allocated(&old.position) as u64) {
            None => shard.len += 1,
            Some(freed) if is_paid => self.disown(freed),
            Some(freed) if freed >= needed => self.disown(freed - needed),
            Some(_) => return,
        }
        self.shard(address).slots[index] = Some(Slot { position, item, tag: address.tag() });
    }

    #[inline(always)]
    fn shard(&mut self, address: Address) -> &mut Shard<P, T> {
        let index = address.shard(self.shards.len());
        &mut self.shards[index]
    }

    #[inline]
    fn allow(&self, bytes: u64) -> Result<(), Error> {
        let (needed, limit) = (self.bytes.saturating_add(bytes), self.allowance);
        if needed > limit {
            return Err(Error::MemoryLimit { needed, limit, may_fit_if_pruned: false });
        }
        Ok(())
    }

    #[inline]
    fn own(&mut self, bytes: u64) -> Result<(), Error> {
        if bytes > 0 {
            self.allow(bytes).and_then(|()| self.owned.add(bytes))?;
            self.bytes += bytes;
        }
        Ok(())
    }

    #[inline]
    fn disown(&mut self, bytes: u64) {
        self.owned.release(bytes);
        self.bytes -= bytes.min(self.bytes);
    }

    /// Doubles the shard of `address`, and splits it if it is the only one and is large.
    #[cold]
    fn grow(&mut self, address: Address, meter: &Meter) -> Result<(), Error> {
        let bytes = |slots: usize| (slots * size_of::<Option<Slot<P, T>>>()) as u64;
        let before = self.shard(address).slots.len();
        let after = (2 * before).max(4);
        self.allow(bytes(after))?;
        if self.shards.len() == 1 && before >= SPLIT_AT {
            return self.split(meter).map(|added| self.bytes += bytes(added));
        }
        let old = mem::replace(self.shard(address), Shard::new(after, meter)?);
        self.bytes += bytes(after - before);
        self.move_in(old);
        Ok(())
    }

    /// Returns the number of slots that it adds. A poor hash may fill the shards unevenly.
    fn split(&mut self, meter: &Meter) -> Result<usize, Error> {
        let mut counts = [0_usize; SHARDS];
        self.positions()
            .for_each(|position| counts[Address::of(hash(position)).shard(SHARDS)] += 1);
        let sizes = counts.map(|count| (2 * count + 2).next_power_of_two());
        let shards =
            sizes.iter().map(|&slots| Shard::new(slots, meter)).collect::<Result<_, _>>()?;
        let old = mem::replace(&mut self.shards, shards).swap_remove(0);
        let added = sizes.iter().sum::<usize>() - old.slots.len();
        self.move_in(old);
        Ok(added)
    }

    fn move_in(&mut self, mut old: Shard<P, T>) {
        for slot in old.slots.iter_mut().filter_map(Option::take) {
            let address = Address::of(hash(&slot.position));
            self.shard(address).add(address, slot);
        }
    }
}
