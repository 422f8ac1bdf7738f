//! What the plain search of a win/lose game knows. It forgets nothing.
//!
//! In games such as Nim nearly every position is won. The others then stay in the cache, and it is
//! cheap to look through all moves for a known win. In most board games half are lost: there every
//! look, and every second table, is one more wait for memory. So the search starts in the first
//! way, and changes to one table and no looking ahead once wins prove not to be the rule.

use std::cmp::Ordering;

use super::knowledge::{ENDED, Knowledge, Recalled, Tally};

use super::sieve::Sieve;
use super::table::ShardedMap;
use crate::of_game::{LaneOf, WideOf};
use crate::search::hash;
use crate::{Error, Game, Meter, Outcome};

/// So many positions that are not won fit in the cache in any game.
const FEW: usize = 1 << 13;
/// Beyond that, wins are the rule while there are this many for each other position.
const WINS_TO_ONE: usize = 2;

pub(super) struct Outcomes<P> {
    /// The least and the most that each position is worth.
    bounds: ShardedMap<P, [Outcome; 2]>,
    mostly_won: Option<MostlyWon<P>>,
    heeds_depth: bool,
}

/// While this lasts, won positions are here, and not among the bounds.
struct MostlyWon<P> {
    won: ShardedMap<P, ()>,
    others: Sieve,
    won_count: usize,
    other_count: usize,
}

impl<P: crate::Position> Outcomes<P> {
    pub(super) fn new(heeds_depth: bool, meter: &Meter) -> Self {
        let (won, others) = (ShardedMap::new(meter), Sieve::new(meter));
        Self {
            bounds: ShardedMap::new(meter),
            mostly_won: Some(MostlyWon { won, others, won_count: 0, other_count: 0 }),
            heeds_depth,
        }
    }

    #[inline(always)]
    fn narrow(
        &mut self,
        position: P,
        hash: u64,
        allocated: usize,
        [least, most]: [Outcome; 2],
    ) -> Result<(), Error> {
        if let Some(bounds) = self.bounds.get_mut(hash, &position) {
            *bounds = [bounds[0].max(least), bounds[1].min(most)];
        } else {
            self.bounds.insert(hash, (position, [least, most]), allocated)?;
        }
        Ok(())
    }

    #[cold]
    fn join_tables<G: Game<Position = P>>(
        &mut self,
        game: &G,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let Some(MostlyWon { won, .. }) = self.mostly_won.take() else { return Ok(()) };
        won.into_positions().try_for_each(|position| {
            let (hash, allocated) = (hash(&position), game.allocated_bytes(&position));
            self.narrow(position, hash, allocated, [Outcome::Win; 2])?;
            meter.tick(1)
        })
    }
}

#[inline(always)]
fn wide<G: Game>(outcome: Outcome) -> WideOf<G> {
    LaneOf::<G>::from(outcome as i8).into()
}

impl<G: Game> Knowledge<G> for Outcomes<G::Position> {
    type Notes = ();
    const FORGETS: bool = false;

    #[inline(always)]
    fn recall(
        &self,
        _: &G,
        position: &G::Position,
        hash: u64,
        target: WideOf<G>,
    ) -> Recalled<WideOf<G>, ()> {
        if let Some(MostlyWon { won, others, .. }) = &self.mostly_won {
            if won.get(hash, position).is_some() {
                return Recalled::Answer(wide::<G>(Outcome::Win));
            }
            if !others.may_hold(hash) {
                return Recalled::Open(());
            }
        }
        match self.bounds.get(hash, position).map(|bounds| bounds.map(wide::<G>)) {
            Some([least, _]) if least >= target => Recalled::Answer(least),
            Some([_, most]) if most < target => Recalled::Answer(most),
            _ => Recalled::Open(()),
        }
    }

    fn heeds_depth(&self) -> bool {
        self.heeds_depth
    }

    #[inline(always)]
    fn looks_ahead(&self) -> bool {
        self.mostly_won.is_some()
    }

    #[inline(always)]
    fn glance(
        &self,
        position: &G::Position,
        target: WideOf<G>,
        reaches: bool,
    ) -> Option<WideOf<G>> {
        let (MostlyWon { won, others, .. }, hash) = (self.mostly_won.as_ref()?, hash(position));
        if reaches {
            return won.get(hash, position).map(|()| wide::<G>(Outcome::Win));
        }
        let bounds = others.may_hold(hash).then(|| self.bounds.get(hash, position))??;
        Some(wide::<G>(bounds[1])).filter(|&most| most < target)
    }

    #[inline(always)]
    fn record(
        &mut self,
        game: &G,
        position: G::Position,
        position_hash: u64,
        Tally { target, best, index, .. }: Tally<WideOf<G>, ()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (best_is_least, allocated) = (best >= target, game.allocated_bytes(&position));
        let best = match best.cmp(&wide::<G>(Outcome::Draw)) {
            Ordering::Less => Outcome::Loss,
            Ordering::Equal => Outcome::Draw,
            Ordering::Greater => Outcome::Win,
        };
        let bounds = if best_is_least { [best, Outcome::Win] } else { [Outcome::Loss, best] };
        let Some(MostlyWon { won, others, won_count, other_count }) = &mut self.mostly_won else {
            // Seeing that a game has ended is quicker than finding it in a large table.
            return if index == ENDED {
                Ok(())
            } else {
                self.narrow(position, position_hash, allocated, bounds)
            };
        };
        if best == Outcome::Win {
            won.insert(position_hash, (position, ()), allocated)?;
            *won_count += 1;
            return Ok(());
        }
        others.add(position_hash, *other_count, self.bounds.positions().map(hash), meter)?;
        *other_count += 1;
        let wins_are_the_rule = *other_count <= FEW.max(*won_count / WINS_TO_ONE);
        self.narrow(position, position_hash, allocated, bounds)?;
        if wins_are_the_rule { Ok(()) } else { self.join_tables(game, meter) }
    }

    fn make_way(&mut self, lack: Error, meter: &Meter) -> Result<(), Error> {
        Err(lack.of_plain_search(meter.positions()))
    }
}
