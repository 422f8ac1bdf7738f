//! One tier of the pass that finds the values.
//!
//! The moves of many positions are sorted by where they lead, so that the blocks of the lower tiers
//! are read in order, once for all of them.

use game_core::internal::each_step_down;
use game_core::solving::Buffer;
use game_core::{Error, Tiered};

use super::batch::Batch;
use super::by_tier::ByTier;
use super::output::{OpenPack, Output};
use super::preference;
use super::reader::Reader;
use super::scheduler::fitting;
use super::scheduler::{Queue, Scheduler};
use super::sorting::sort_by_key;
use crate::store::{Block, Entry, Folder, Half, Positions, Tier};

/// A move that waits for the value of the position with this `key`.
#[derive(Clone, Copy)]
struct Request<K, V> {
    key: K,
    gain: V,
    /// Twice the index of the position that asks, and one more if the move keeps the turn.
    asker: u32,
}

type RequestOf<G> = Request<<G as Tiered>::Key, <G as game_core::Game>::Value>;

/// A tier to value, and where the values below it are.
pub(super) struct Task<'a, G> {
    pub(super) game: &'a G,
    pub(super) tier: &'a Tier,
    pub(super) found: &'a Positions,
    pub(super) pack: &'a OpenPack,
}

/// What one thread keeps from tier to tier.
pub(super) struct Valuer<G: Tiered> {
    reader: Reader<G::Key>,
    requests: ByTier<RequestOf<G>>,
    batch: Batch,
    scratch: Buffer<RequestOf<G>>,
    /// The best preference so far of each position in the blocks that are `waiting`, and in the next.
    preferences: Buffer<i64>,
    waiting: Vec<(usize, Entry)>,
    /// The shard that is being written.
    output: Option<(usize, Output)>,
    for_the_pack: Vec<Block>,
}

pub(super) fn rules_have_changed(folder: &Folder, position: &impl std::fmt::Debug) -> Error {
    folder.refusal(&format!(
        "does not fit the rules at position {position:?}: they have changed, though the rules_id has not; remove the folder, or name another"
    ))
}

impl<G: Tiered> Valuer<G> {
    pub(super) fn new(
        folder: &Folder,
        positions: u64,
        scheduler: &Scheduler<'_>,
    ) -> Result<Self, Error> {
        let (requests, meter) = (ByTier::new(scheduler), scheduler.meter());
        Ok(Self {
            reader: Reader::new(folder, positions, scheduler.share as u64 / 8, &meter)?,
            requests,
            batch: Batch::new::<RequestOf<G>>(fitting::<RequestOf<G>>(scheduler, 4)),
            scratch: meter.buffer(),
            preferences: meter.buffer(),
            waiting: Vec::new(),
            output: None,
            for_the_pack: Vec::new(),
        })
    }

    /// Stores the values of each shard that it takes. Returns the blocks that are for the pack.
    pub(super) fn value(
        &mut self,
        task: &Task<'_, G>,
        queue: &Queue,
        scheduler: &Scheduler<'_>,
    ) -> Result<Vec<Block>, Error> {
        let Task { game, tier, .. } = *task;
        let (mut keys, mut steps) = (Vec::new(), 0);
        while let Some(shard) = queue.take() {
            for entry in self.reader.files.entries(tier, shard)? {
                self.reader.keys(tier, &entry, &mut keys)?;
                for &key in &keys {
                    let (position, asker) = (game.position(key), 2 * self.preferences.len() as u32);
                    self.preferences.push(preference::NONE)?;
                    let has_moves =
                        each_step_down::<G, false>(game, &position, tier.tier, |step| {
                            let (&(tier, key), asker) =
                                (step.next(), asker + u32::from(step.is_again()));
                            self.requests.push(
                                tier,
                                Request { key, gain: step.points(), asker },
                                scheduler,
                            )?;
                            if self.requests.weight() >= self.batch.capacity() {
                                self.answer(task, scheduler)?;
                            }
                            scheduler.step(&mut steps)
                        })?;
                    if !has_moves {
                        let end = preference::of_end(game.end(&position))
                            .ok_or_else(|| Error::overflow(&position))?;
                        self.preferences[asker as usize / 2] = end;
                    }
                }
                self.waiting.push((shard, entry));
                scheduler.meter().advance(keys.len())?;
                if self.requests.weight().max(self.preferences.len())
                    >= self.batch.capacity() / 8 * 7
                {
                    self.write_waiting(task, scheduler)?;
                }
            }
        }
        self.write_waiting(task, scheduler)?;
        self.finish_shard()?;
        Ok(std::mem::take(&mut self.for_the_pack))
    }

    #[inline(never)]
    fn answer(&mut self, task: &Task<'_, G>, scheduler: &Scheduler<'_>) -> Result<(), Error> {
        let Self { reader, requests, batch, scratch, preferences, .. } = self;
        let moves = requests.weight();
        let (folder, preferences) = (reader.folder.clone(), &mut preferences[..]);
        let missing = |key| rules_have_changed(&folder, &task.game.position(key));
        requests.for_each(0, |tier, requests| {
            let tier = &task.found.tiers
                [task.found.index_of(tier).ok_or_else(|| missing(requests[0].key))?];
            sort_by_key(requests, scratch, |request| request.key)?;
            let mut rest = &requests[..];
            while let Some(first) = rest.first() {
                let block = reader
                    .block_around(tier, first.key, task.pack)?
                    .ok_or_else(|| missing(first.key))?;
                let last = block.keys[block.keys.len() - 1];
                let mut index = block.keys.partition_point(|&key| key < first.key);
                let within = rest.split_off(..rest.partition_point(|request| request.key <= last));
                for &Request { key, gain, asker } in within.unwrap_or_default() {
                    index += usize::from(block.keys[index] < key);
                    while block.keys[index] < key {
                        index += 1;
                    }
                    if block.keys[index] != key {
                        return Err(missing(key));
                    }
                    let next = preference::from_stored::<G::Value>(block.values[index]);
                    let worth = preference::of_move(gain, asker % 2 == 1, next);
                    let best = &mut preferences[asker as usize / 2];
                    *best =
                        worth.ok_or_else(|| Error::overflow(&task.game.position(key)))?.max(*best);
                }
                scheduler.tick(block.keys.len() / 8)?;
            }
            requests.truncate(0);
            Ok(())
        })?;
        batch.record(moves, std::mem::take(&mut reader.keys_fetched));
        Ok(())
    }

    fn write_waiting(
        &mut self,
        task: &Task<'_, G>,
        scheduler: &Scheduler<'_>,
    ) -> Result<(), Error> {
        self.answer(task, scheduler)?;
        let mut start = 0;
        for (shard, entry) in std::mem::take(&mut self.waiting) {
            let preferences = self.preferences[start..][..entry.count as usize].iter();
            let block = self.reader.codec.pack(
                entry,
                preferences.map(|&preference| preference::to_stored::<G::Value>(preference).into()),
            )?;
            start += entry.count as usize;
            if self.output.as_ref().is_none_or(|(open, _)| *open != shard) {
                self.finish_shard()?;
                self.output = Some((
                    shard,
                    Output::new(&self.reader.folder, task.tier, shard, Half::Values)?,
                ));
            }
            self.output.as_mut().map_or(Ok(()), |(_, output)| output.push(block))?;
        }
        self.preferences.truncate(0);
        Ok(())
    }

    fn finish_shard(&mut self) -> Result<(), Error> {
        if let Some((_, output)) = self.output.take() {
            self.for_the_pack.extend(output.finish()?);
        }
        Ok(())
    }
}
