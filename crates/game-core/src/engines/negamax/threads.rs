//! Searches on all cores, in rounds.
//!
//! During a round the table is only read, and each thread keeps what it proves in a small one of its
//! own. Between rounds those are added to the table. So there is no lock, and only proved bounds pass.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::key::Key;
use super::knowledge::{Knowledge, View};
use super::null_window::Search;
use super::sharing::Busy;
use super::table::{SHARDS, Slot};
use crate::of_game::WideOf;
use crate::solving::catch;
use crate::{Error, Game, Meter};

/// About two milliseconds. In a longer round more is proved twice, and in a shorter one threads wait more.
pub(super) const WORK_OF_ROUND: u64 = 1 << 19;
/// After each such part of a round, a thread sees whether another has ended it.
const PARTS: u64 = 128;

thread_local! {
    static IS_IN_ROUND: Cell<bool> = const { Cell::new(false) };
}

/// Whether the rules are being run by one of several threads of a search. If they then
/// [raise](crate::raise) an error [of the position](Error::is_of_rules), the search goes on with one.
pub fn is_searching_on_threads() -> bool {
    IS_IN_ROUND.get()
}

/// Restores `IS_IN_ROUND`, also after a panic.
struct OuterRound(bool);

impl Drop for OuterRound {
    fn drop(&mut self) {
        IS_IN_ROUND.set(self.0);
    }
}

pub(super) struct Worker<G: Game, K> {
    pub(super) search: Search<G>,
    own: Knowledge<G, K>,
    /// What it has proved in the last round, for each shard.
    proved: [Vec<Slot<G, K>>; SHARDS],
    meter: Meter,
}

impl<G: Game, K: Key<G::Position>> Worker<G, K> {
    pub(super) fn new(search: Search<G>, shared: &Knowledge<G, K>, meter: &Meter) -> Self {
        let own = Knowledge { sieve: None, ..Knowledge::new(None, shared.trusts_bounds, meter) };
        Self { search, own, proved: Default::default(), meter: meter.for_helper() }
    }

    fn run(
        &mut self,
        game: &G,
        shared: &Knowledge<G, K>,
        [before, all]: &[Busy; 2],
        is_over: &AtomicBool,
    ) -> Result<Option<WideOf<G>>, Error> {
        let _outer = (self.meter.lend_clock(), OuterRound(IS_IN_ROUND.replace(true)));
        let mut view = View { game, own: &mut self.own, shared: Some(shared) };
        self.search.catch_up(&view, before)?;
        let mut answer = Ok(None);
        for _ in 0..PARTS {
            let work = WORK_OF_ROUND / PARTS;
            answer = catch(|| self.search.run(&mut view, all, work, &mut self.meter));
            if !matches!(answer, Ok(None)) || is_over.load(Relaxed) {
                break;
            }
        }
        is_over.store(true, Relaxed);
        for slot in self.own.table.drain() {
            self.proved[shared.table.shard_of(slot.0.address())].push(slot);
        }
        answer
    }
}

pub(super) type Round<G, K> = fn(
    &G,
    &mut Knowledge<G, K>,
    &mut [Worker<G, K>],
    &mut Meter,
) -> Result<Option<WideOf<G>>, Error>;

/// Has all `workers` go on for a while, and returns the answer if one has found that.
pub(super) fn round<G, K>(
    game: &G,
    known: &mut Knowledge<G, K>,
    workers: &mut [Worker<G, K>],
    meter: &mut Meter,
) -> Result<Option<WideOf<G>>, Error>
where
    G: Game<Position: Send + Sync> + Sync,
    K: Key<G::Position> + Send + Sync,
{
    // Where two are at one position, only the later gives way.
    let mut busy: Vec<[Busy; 2]> = workers.iter().map(|_| Default::default()).collect();
    for (own, [before, all]) in busy.iter_mut().enumerate() {
        let others = workers.iter().enumerate().filter(|&(place, _)| place != own);
        others.for_each(|(_, other)| all.add(&other.search));
        workers[..own].iter().for_each(|other| before.add(&other.search));
    }
    let is_over = AtomicBool::new(false);
    let answers: Vec<_> = (workers.par_iter_mut().zip(&busy))
        .map(|(worker, busy)| worker.run(game, known, busy, &is_over))
        .collect();
    let mut proved: [Vec<_>; SHARDS] = Default::default();
    for worker in workers {
        meter.count(worker.meter.take_positions());
        proved.iter_mut().zip(&mut worker.proved).for_each(|(all, own)| all.append(own));
    }
    if known.sieve.is_some() {
        proved.iter().flatten().try_for_each(|slot| known.sift(slot, meter))?;
    }
    if known.table.shards.len() == 1 {
        proved.into_iter().flatten().try_for_each(|slot| known.table.add(game, slot, meter))?;
    } else {
        known.table.shards.par_iter_mut().zip(proved).try_for_each(|(shard, slots)| {
            for (key, _) in &slots {
                shard.fetch(key.address());
            }
            slots.into_iter().try_for_each(|slot| shard.add(game, slot, meter))
        })?;
    }
    meter.check()?;
    answers.into_iter().find(|answer| !matches!(answer, Ok(None))).unwrap_or(Ok(None))
}
