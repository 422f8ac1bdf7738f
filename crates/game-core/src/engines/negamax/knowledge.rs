//! What a search that prunes has proved so far, and how one thread reads and adds to that.

use super::key::{Address, Key};
use super::sieve::Sieve;
use super::table::{Entry, NO_MOVE, Slot, Table};
use crate::lane::{Encoded, Lane};
use crate::of_game::{LaneOf, WideOf};
use crate::{Error, Game, Meter};

pub(super) struct Knowledge<G: Game, K> {
    pub(super) table: Table<G, K>,
    pub(super) sieve: Option<Sieve>,
    /// Whether it reads [`Game::value_bounds`].
    pub(super) trusts_bounds: bool,
}

pub(super) enum Recalled<W> {
    Answer(W),
    /// With the index of the move to try first, or `NO_MOVE`.
    Open(u8),
}

impl<G: Game, K: Key<G::Position>> Knowledge<G, K> {
    pub(super) fn new(allowance: Option<u64>, trusts_bounds: bool, meter: &Meter) -> Self {
        let has_sieve = !G::Value::SCORED && allowance.is_none();
        let (table, sieve) = (Table::new(allowance, meter), has_sieve.then(|| Sieve::new(meter)));
        Self { table, sieve, trusts_bounds }
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        game: &G,
        slot: Slot<G, K>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        self.sift(&slot, meter)?;
        self.table.add(game, slot, meter)
    }

    /// Tells the sieve of a slot that the table is about to get.
    #[inline(always)]
    pub(super) fn sift(
        &mut self,
        (key, entry): &Slot<G, K>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let Some(sieve) = self.sieve.as_mut().filter(|_| !G::Value::SCORED) else { return Ok(()) };
        let may_be_lost = |entry: &Entry<LaneOf<G>>| { entry.other } != Lane::NONE;
        if may_be_lost(entry) {
            let others = self.table.slots().filter(|(_, entry)| may_be_lost(entry));
            sieve.add(key.address(), others.map(|(key, _)| key.address()), meter)?;
            self.sieve.take_if(|sieve| !sieve.is_of_use());
        } else {
            sieve.count_win();
        }
        Ok(())
    }
}

/// A thread writes only to its `own` knowledge. If that is not all there is, the rest is `shared`.
pub(super) struct View<'a, G: Game, K> {
    pub(super) game: &'a G,
    pub(super) own: &'a mut Knowledge<G, K>,
    pub(super) shared: Option<&'a Knowledge<G, K>>,
}

impl<G: Game, K: Key<G::Position>> View<'_, G, K> {
    #[inline(always)]
    pub(super) fn whole(&self) -> &Knowledge<G, K> {
        self.shared.unwrap_or(self.own)
    }

    /// Whether `position` is known to reach `target`, or to fall short of it.
    #[inline(always)]
    pub(super) fn recall(
        &self,
        position: &G::Position,
        address: Address,
        target: WideOf<G>,
    ) -> Recalled<WideOf<G>> {
        match self.bound(position, target) {
            Some(answer) => Recalled::Answer(answer),
            None => self.look_up(position, address, target),
        }
    }

    /// The answer that the rules' own bounds give.
    #[inline(always)]
    pub(super) fn bound(&self, position: &G::Position, target: WideOf<G>) -> Option<WideOf<G>> {
        let [least, most] = self.bounds(position)?;
        if least >= target { Some(least) } else { (most < target).then_some(most) }
    }

    #[inline(always)]
    pub(super) fn bounds(&self, position: &G::Position) -> Option<[WideOf<G>; 2]> {
        let bounds = self.own.trusts_bounds.then(|| self.game.value_bounds(position))??;
        Some([bounds.start(), bounds.end()].map(|bound| bound.encode().into()))
    }

    /// Like `recall`, from the tables alone.
    #[inline(always)]
    pub(super) fn look_up(
        &self,
        position: &G::Position,
        address: Address,
        target: WideOf<G>,
    ) -> Recalled<WideOf<G>> {
        let mut entry = self.own.table.get(address, position);
        if let Some(older) = self.shared.and_then(|shared| shared.table.get(address, position)) {
            entry = Some(entry.map_or(older, |newer| older.with(newer)));
        }
        let Some(Entry { own, other, favourite, .. }) = entry else {
            return Recalled::Open(NO_MOVE);
        };
        let (least, most) = (WideOf::<G>::from(own), -WideOf::<G>::from(other));
        if own != Lane::NONE && least >= target {
            Recalled::Answer(least)
        } else if other != Lane::NONE && most < target {
            Recalled::Answer(most)
        } else {
            Recalled::Open(favourite)
        }
    }
}
