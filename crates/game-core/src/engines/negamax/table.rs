//! The bounds that a search has proved, in slots that hold the position and its bounds together.

use std::hint::black_box;
use std::marker::PhantomData;
use std::mem;
use std::num::NonZeroU8;

use super::key::{Address, Key};
use crate::lane::Lane;
use crate::of_game::LaneOf;
use crate::solving::{Buffer, Claim};
use crate::{Error, Game, Meter};

/// Shards grow one by one, so that growing never holds two copies of the whole table.
pub(super) const SHARDS: usize = 16;
/// A table splits into shards when it outgrows this many slots.
const SPLIT_AT: usize = 1 << 14;
/// In a shard that forgets, a position has this many slots to choose from.
const CHOICES: usize = 4;

/// It has no padding, and leaves a value of `effort` to mark a free slot.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(super) struct Entry<L> {
    /// The least that the position is worth to the mover, or `NONE`.
    pub(super) own: L,
    /// The least that it is worth to the other player, or `NONE`.
    pub(super) other: L,
    /// The index of the move that last reached a target, or `NO_MOVE`.
    pub(super) favourite: u8,
    /// The logarithm of the most work that a search of it took.
    pub(super) effort: NonZeroU8,
}

pub(super) const NO_MOVE: u8 = u8::MAX;

impl<L: Lane> Entry<L> {
    #[inline(always)]
    pub(super) fn with(self, new: Self) -> Self {
        Self {
            own: { self.own }.max(new.own),
            other: { self.other }.max(new.other),
            favourite: if new.favourite == NO_MOVE { self.favourite } else { new.favourite },
            effort: self.effort.max(new.effort),
        }
    }
}

pub(super) type Slot<G, K> = (K, Entry<LaneOf<G>>);

pub(super) struct Table<G: Game, K> {
    pub(super) shards: Vec<Shard<G, K>>,
    may_split: bool,
}

/// Open addressing: a position lies in the first slot from its home on that was free.
pub(super) struct Shard<G: Game, K> {
    slots: Buffer<Option<Slot<G, K>>>,
    len: usize,
    /// What the positions own outside the slots.
    owned: Claim,
    /// If it may forget, the most bytes that it may hold.
    allowance: Option<u64>,
    /// How many slots a look-up tries at most. Once it is fewer than all, the shard forgets.
    reach: usize,
    game: PhantomData<fn(&G)>,
}

impl<G: Game, K: Key<G::Position>> Table<G, K> {
    /// With an `allowance` it forgets what was cheapest to search, and never lacks memory.
    pub(super) fn new(allowance: Option<u64>, meter: &Meter) -> Self {
        Self { shards: vec![Shard::new(allowance, meter)], may_split: true }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.shards.iter().map(Shard::bytes).sum()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot<G, K>> {
        self.shards.iter().flat_map(|shard| shard.slots.iter().flatten())
    }

    /// Takes out all entries, and keeps their room.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Slot<G, K>> {
        self.shards.iter_mut().flat_map(|shard| {
            shard.len = 0;
            shard.owned.release(u64::MAX);
            shard.slots.iter_mut().filter_map(Option::take)
        })
    }

    /// The lowest bits choose the shard, and the highest the home.
    #[inline(always)]
    pub(super) fn shard_of(&self, address: Address) -> usize {
        address as usize & (self.shards.len() - 1)
    }

    #[inline(always)]
    pub(super) fn fetch(&self, address: Address) {
        self.shards[self.shard_of(address)].fetch(address)
    }

    #[inline(always)]
    pub(super) fn get(&self, address: Address, position: &G::Position) -> Option<Entry<LaneOf<G>>> {
        let shard = &self.shards[self.shard_of(address)];
        let index = shard.find(address, |key| key.is(address, position)).ok()?;
        shard.slots[index].as_ref().map(|(_, entry)| *entry)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, game: &G, slot: Slot<G, K>, meter: &Meter) -> Result<(), Error> {
        if let [only] = &self.shards[..]
            && only.is_crowded()
            && only.slots.len() >= SPLIT_AT
            && mem::take(&mut self.may_split)
        {
            // Without room for that, it goes on as one shard.
            let _ = self.split(game, meter);
        }
        let shard = self.shard_of(slot.0.address());
        self.shards[shard].add(game, slot, meter)
    }

    #[cold]
    fn split(&mut self, game: &G, meter: &Meter) -> Result<(), Error> {
        let mut loads = [(0, 0); SHARDS];
        for (key, _) in self.slots() {
            let (len, owned) = &mut loads[key.address() as usize % SHARDS];
            (*len, *owned) = (*len + 1, *owned + key.allocated_bytes(game) as u64);
        }
        let allowance = self.shards[0].allowance.map(|bytes| bytes / SHARDS as u64);
        let mut shards = Vec::new();
        for (len, owned) in loads {
            let mut shard = Shard::new(allowance, meter);
            shard.owned.add(owned)?;
            shard.resize(3 * len + CHOICES, meter)?;
            shards.push(shard);
        }
        for slot in self.drain() {
            shards[slot.0.address() as usize % SHARDS].place(slot);
        }
        self.shards = shards;
        Ok(())
    }
}

impl<G: Game, K: Key<G::Position>> Shard<G, K> {
    const SLOT_BYTES: u64 = size_of::<Option<Slot<G, K>>>() as u64;

    fn new(allowance: Option<u64>, meter: &Meter) -> Self {
        let (slots, owned) = (meter.buffer(), meter.claim());
        Self { slots, len: 0, owned, allowance, reach: 0, game: PhantomData }
    }

    fn bytes(&self) -> u64 {
        self.slots.len() as u64 * Self::SLOT_BYTES + self.owned.bytes()
    }

    fn spare_bytes(&self) -> u64 {
        self.allowance.map_or(u64::MAX, |most| most.saturating_sub(self.bytes()))
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        3 * self.len >= 2 * self.slots.len() && self.reach == self.slots.len()
    }

    #[inline(always)]
    fn home(&self, address: Address) -> usize {
        ((u128::from(address) * self.slots.len() as u128) >> Address::BITS) as usize
    }

    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.slots.len() { 0 } else { index + 1 }
    }

    /// Reads a slot without looking at it, so that the processor waits for several at once.
    #[inline(always)]
    pub(super) fn fetch(&self, address: Address) {
        black_box(self.slots.get(self.home(address)).is_some_and(Option::is_some));
    }

    /// The slot of the key that `is_sought`, or else a free one if there is one in reach.
    #[inline(always)]
    fn find(
        &self,
        address: Address,
        is_sought: impl Fn(&K) -> bool,
    ) -> Result<usize, Option<usize>> {
        let mut index = self.home(address);
        for _ in 0..self.reach {
            match &self.slots[index] {
                None => return Err(Some(index)),
                Some((key, _)) if is_sought(key) => return Ok(index),
                Some(_) => index = self.after(index),
            }
        }
        Err(None)
    }

    /// Adds a key that is not there, while a slot is free.
    #[inline]
    fn place(&mut self, slot: Slot<G, K>) {
        if let Err(Some(free)) = self.find(slot.0.address(), |_| false) {
            self.slots[free] = Some(slot);
            self.len += 1;
        }
    }

    #[inline]
    pub(super) fn add(&mut self, game: &G, slot: Slot<G, K>, meter: &Meter) -> Result<(), Error> {
        if self.is_crowded() {
            self.make_room(meter)?;
        }
        let (address, needed) = (slot.0.address(), slot.0.allocated_bytes(game) as u64);
        let free = match self.find(address, |key| *key == slot.0) {
            Ok(index) => {
                if let Some((_, entry)) = &mut self.slots[index] {
                    *entry = entry.with(slot.1);
                }
                return Ok(());
            }
            Err(free) => free.filter(|_| needed == 0 || needed <= self.spare_bytes()),
        };
        match free.map(|free| self.owned.add(needed).map(|()| free)) {
            Some(Ok(free)) => (self.slots[free], self.len) = (Some(slot), self.len + 1),
            Some(Err(lack)) if self.allowance.is_none() => return Err(lack),
            _ => self.replace(game, slot, needed),
        }
        Ok(())
    }

    /// Puts `slot` in the place of the cheapest near its home, if that frees the bytes `needed`.
    #[inline(never)]
    fn replace(&mut self, game: &G, slot: Slot<G, K>, needed: u64) {
        let home = self.home(slot.0.address());
        let cheapest = std::iter::successors(Some(home), |&index| Some(self.after(index)))
            .take(CHOICES.min(self.reach))
            .map_while(|index| Some((self.slots[index].as_ref()?, index)))
            .min_by_key(|((_, entry), _)| entry.effort);
        let Some(((old, _), index)) = cheapest else { return };
        let freed = old.allocated_bytes(game) as u64;
        let more = needed.saturating_sub(freed);
        if more <= self.spare_bytes() && self.owned.add(more).is_ok() {
            self.owned.release(freed.saturating_sub(needed));
            self.slots[index] = Some(slot);
        }
    }

    #[cold]
    fn make_room(&mut self, meter: &Meter) -> Result<(), Error> {
        let len = self.slots.len();
        // A small table grows faster, since moving its entries costs more than its memory does.
        let wanted = if len < SPLIT_AT / 4 { (4 * len).max(64) } else { 2 * len };
        let slot_bytes = Self::SLOT_BYTES + self.owned.bytes() / self.len.max(1) as u64;
        let allowed = (len as u64).saturating_add(self.spare_bytes() / slot_bytes);
        let affordable = allowed.min(meter.available() / Self::SLOT_BYTES).min(wanted as u64);
        let least = len + len / 8 + 1;
        let grown = if affordable as usize >= least {
            self.resize(affordable as usize, meter)
        } else if self.allowance.is_none() {
            self.resize(least, meter)
        } else {
            Err(Error::TrialOver)
        };
        match grown {
            // What lies further from its home is lost to look-ups, and is replaced in time.
            Err(_) if self.allowance.is_some() => self.reach = CHOICES.min(len.saturating_sub(1)),
            Err(lack) if 8 * self.len >= 7 * len => return Err(lack),
            _ => {}
        }
        Ok(())
    }

    fn resize(&mut self, len: usize, meter: &Meter) -> Result<(), Error> {
        let mut slots = meter.with_capacity(len)?;
        slots.extend((0..len).map(|_| None))?;
        let mut old = mem::replace(&mut self.slots, slots);
        (self.len, self.reach) = (0, len);
        old.iter_mut().filter_map(Option::take).for_each(|slot| self.place(slot));
        Ok(())
    }
}
