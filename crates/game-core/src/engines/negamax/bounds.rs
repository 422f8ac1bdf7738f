//! What alpha-beta knows: bounds on values, of which it forgets the cheapest when memory is short.

use std::ops::RangeInclusive;

use super::knowledge::{ENDED, Knowledge, Recalled, Tally};
use super::replacing::ReplacingTable;
use crate::lane::{Encoded, Lane};
use crate::of_game::shown;
use crate::of_game::{LaneOf, WideOf};

use crate::{Error, Game, Meter};

/// The table leaves this part of the memory to the path, and to later questions.
const LEFT_FREE: u64 = 8;

pub(super) struct Bounds<G: Game> {
    table: ReplacingTable<G::Position, Entry<LaneOf<G>>>,
    /// The positions searched so far.
    searched: u64,
}

/// Packed, so that the tag of its slot needs no padding.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Entry<L> {
    /// The least that the position is worth to the mover, or `NONE`.
    own: L,
    /// The least that it is worth to the other player, or `NONE`.
    other: L,
    /// The index of the move that last reached a target, or `NO_MOVE`.
    favourite: u8,
    /// The logarithm of the most positions that a search of it took.
    effort: u8,
}

const NO_MOVE: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct Notes {
    favourite: u8,
    searched_before: u64,
}

impl<G: Game> Bounds<G> {
    pub(super) fn new(meter: &Meter) -> Self {
        let allowance = meter.available() - meter.available() / LEFT_FREE;
        Self { table: ReplacingTable::new(allowance, meter), searched: 0 }
    }

    #[inline(always)]
    fn answer_from_rules(game: &G, position: &G::Position, target: WideOf<G>) -> Option<WideOf<G>> {
        let [least, most] = widened::<G>(&game.value_bounds(position)?);
        if least >= target { Some(least) } else { (most < target).then_some(most) }
    }
}

#[inline(always)]
fn widened<G: Game>(bounds: &RangeInclusive<G::Value>) -> [WideOf<G>; 2] {
    [bounds.start(), bounds.end()].map(|bound| bound.encode().into())
}

impl<G: Game> Knowledge<G> for Bounds<G> {
    type Notes = Notes;
    const FORGETS: bool = true;

    #[inline(always)]
    fn recall(
        &self,
        game: &G,
        position: &G::Position,
        hash: u64,
        target: WideOf<G>,
    ) -> Recalled<WideOf<G>, Notes> {
        match Self::answer_from_rules(game, position, target) {
            Some(answer) => Recalled::Answer(answer),
            None => self.recall_root(game, position, hash, target),
        }
    }

    #[inline(always)]
    fn recall_root(
        &self,
        _: &G,
        position: &G::Position,
        hash: u64,
        target: WideOf<G>,
    ) -> Recalled<WideOf<G>, Notes> {
        let mut favourite = NO_MOVE;
        if let Some(entry) = self.table.get(hash, position) {
            let Entry { own, other, .. } = *entry;
            let (least, most) = (WideOf::<G>::from(own), -WideOf::<G>::from(other));
            if own != Lane::NONE && least >= target {
                return Recalled::Answer(least);
            }
            if other != Lane::NONE && most < target {
                return Recalled::Answer(most);
            }
            favourite = entry.favourite;
        }
        Recalled::Open(Notes { favourite, searched_before: self.searched })
    }

    #[inline(always)]
    fn favourite(notes: Notes) -> Option<u32> {
        // The first move comes first anyway.
        (!matches!(notes.favourite, 0 | NO_MOVE)).then_some(notes.favourite.into())
    }

    #[inline(always)]
    fn record(
        &mut self,
        game: &G,
        position: G::Position,
        hash: u64,
        Tally { target, best, index, notes }: Tally<WideOf<G>, Notes>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (reaches, is_exact) = (best >= target, index == ENDED);
        if let Some(bounds) = game.value_bounds(&position) {
            let [least, most] = widened::<G>(&bounds);
            if (reaches || is_exact) && best > most || (!reaches || is_exact) && best < least {
                return Err(Error::outside_bounds(&position, &bounds));
            }
        }
        self.searched += 1;
        // Seeing that a game has ended is quicker than finding it in the table.
        if is_exact {
            return Ok(());
        }
        let least = if reaches { best } else { -best };
        let least = match least.try_into() {
            Ok(least) => least,
            Err(_) if least < false.into() => Lane::NONE,
            Err(_) => return Err(Error::overflow(&shown(game, &position))),
        };
        let effort = (self.searched - notes.searched_before).ilog2() as u8;
        let update = |entry: &mut Entry<LaneOf<G>>| {
            if reaches {
                entry.own = least;
                entry.favourite = u8::try_from(index).unwrap_or(NO_MOVE);
            } else {
                entry.other = least;
            }
            entry.effort = entry.effort.max(effort);
        };
        if let Some(entry) = self.table.get_mut(hash, &position) {
            update(entry);
            return Ok(());
        }
        let mut entry = Entry { own: Lane::NONE, other: Lane::NONE, favourite: NO_MOVE, effort };
        update(&mut entry);
        let allocated = |position: &G::Position| game.allocated_bytes(position);
        self.table.insert(hash, (position, entry), allocated, |entry| entry.effort, meter);
        Ok(())
    }

    fn make_way(&mut self, lack: Error, meter: &Meter) -> Result<(), Error> {
        let held = self.table.bytes();
        self.table = ReplacingTable::new(held / 2, meter);
        if held == 0 { Err(lack) } else { Ok(()) }
    }
}
