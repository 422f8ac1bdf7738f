//! The two passes, and the checkpoints between their tiers.
//!
//! Files are written first and count only once the manifest names them, so a run may die anywhere.

use std::mem;
use std::time::{Duration, Instant};

use game_core::internal::checked_place;
use game_core::solving::Claim;
use game_core::{Error, Meter, Tiered};
use serde::{Deserialize, Serialize};

use super::backward::{Task, Valuer};
use super::forward::{self, Finder};
use super::fragments;
use super::output::OpenPack;
use super::pending::{Pending, Piece, Run, path_of_run};
use super::scheduler::{Queue, Scheduler};
use super::team::Team;
use crate::store::{BLOCK, Block, Codec, Contents, Folder, Half, Manifest, Positions};
use crate::summary::verify_tiers;

/// The manifest lists each one.
const MOST_TIERS: usize = 1 << 20;
/// A tier's place in the manifest, and in its text.
const TIER_BYTES: u64 = 96;
/// A tier of so many positions is always followed by a checkpoint.
const LARGE: u64 = 1 << 20;
/// After smaller ones, there is this many times as much work as the last checkpoint took.
const WORK_A_CHECKPOINT: u32 = 10;

struct Build<'a, G> {
    game: &'a G,
    folder: &'a Folder,
    scheduler: &'a Scheduler<'a>,
    /// As it is on the disk, but for its contents.
    manifest: Manifest,
    found: Positions,
    pack: OpenPack,
    next_checkpoint: Instant,
    /// Whether a tier was finished since the last checkpoint.
    has_news: bool,
    /// For all that grows beside the threads' buffers.
    claim: Option<Claim>,
}

/// What one process has done in a tier or, summed, what all have.
#[derive(Default, Serialize, Deserialize)]
struct Done {
    positions: u64,
    for_the_pack: Vec<Block>,
    /// The highest tier that its outboxes have keys for.
    next_tier: Option<u64>,
    wants_checkpoint: bool,
}

/// Does what the table of this `manifest` still lacks.
pub(super) fn complete<G: Tiered + Sync>(
    game: &G,
    folder: &Folder,
    manifest: Manifest,
    team: &Team,
    meter: &mut Meter,
) -> Result<Positions, Error> {
    let found = manifest.clone().into_positions();
    // Damage is found now, while the folder is as it was, and not after hours.
    meter.stage("checking tiers:", found.tiers.len() as u64);
    verify_tiers(folder, &found, false, meter)?;
    team.meet(meter)?;
    let scheduler = &Scheduler::new(team, meter)?;
    let (pack, next_checkpoint) = (OpenPack::default(), Instant::now());
    let mut build = Build {
        game,
        folder,
        scheduler,
        manifest,
        found,
        pack,
        next_checkpoint,
        has_news: false,
        claim: None,
    };
    // A folder gets its manifest before any block.
    if build.found.tiers.is_empty() || team.size() > 1 {
        build.checkpoint(Instant::now())?;
    }
    if build.found.tiers.is_empty() || !build.found.pending.is_empty() {
        build.find_keys()?;
    }
    build.find_values()?;
    Ok(build.found)
}

impl<G: Tiered + Sync> Build<'_, G> {
    fn find_keys(&mut self) -> Result<(), Error> {
        let (folder, scheduler, mut pending) = (self.folder, self.scheduler, Pending::default());
        if let Some(last) = self.found.tiers.last() {
            let mut pieces = Vec::new();
            for name in self.found.pending.iter().filter(|name| folder.owns(&path_of_run(name))) {
                pieces.extend(Run::read::<G::Key>(folder, name, last.tier, scheduler)?);
            }
            self.share(pieces, &mut pending)?;
        } else {
            let (tier, key) = checked_place(self.game, &self.game.canonical(self.game.start()))?;
            pending.add([Piece::in_memory(tier, &[key], &mut Codec::new()?)?]);
        }
        self.pack = OpenPack::reopen(folder, self.found.tiers.iter(), Half::Keys)?;
        let finders = (0..scheduler.size).map(|_| Finder::new(folder, scheduler));
        let finders = &mut finders.collect::<Result<Vec<_>, _>>()?;
        let mut next = pending.highest_tier();
        while let Some(tier) = next {
            let done = self.find_tier(tier, &mut pending, finders).map_err(|error| {
                self.stop(error, |build| build.checkpoint_keys(&mut pending, finders))
            })?;
            next = done.next_tier.max(pending.highest_tier());
            if done.wants_checkpoint {
                self.checkpoint_keys(&mut pending, finders)?;
            }
        }
        if self.has_news { self.checkpoint_keys(&mut pending, finders) } else { Ok(()) }
    }

    fn find_tier(
        &mut self,
        tier: u64,
        pending: &mut Pending,
        finders: &mut [Finder<G::Key>],
    ) -> Result<Done, Error> {
        if self.found.tiers.len() == MOST_TIERS {
            return Err(Error::too_many("tiers", MOST_TIERS as u64));
        }
        self.flush(tier, false, pending, finders)?;
        self.make_room_for(pending, tier)?;
        let pieces = pending.pieces_of(tier);
        let mut plan = forward::plan(tier, pieces, &self.found.tiers);
        self.announce("finding tier", tier, plan.positions)?;
        let (game, scheduler, queue) = (self.game, self.scheduler, Queue::new(&plan, self.folder));
        let found = scheduler.each(finders, queue.len() > 1, |finder| {
            finder.find(game, (&plan, pieces), &queue, scheduler)
        })?;

        let next_tier = finders.iter().filter_map(|finder| finder.outbox.highest_tier()).max();
        let positions = found.iter().map(|found| found.positions).sum();
        let for_the_pack = found.into_iter().flat_map(|found| found.for_the_pack).collect();
        let mut done = self.sum(Done { positions, for_the_pack, next_tier, ..Done::default() })?;
        plan.positions = done.positions;
        self.pack.add(self.folder, &plan, Half::Keys, mem::take(&mut done.for_the_pack))?;
        pending.remove(tier);
        self.found.tiers.push(plan);
        self.has_news = true;
        Ok(done)
    }

    /// Holds the memory that `pending` takes, after joining its fragments below `tier` if they are many.
    fn make_room_for(&mut self, pending: &mut Pending, tier: u64) -> Result<(), Error> {
        let (folder, scheduler, team) = (self.folder, self.scheduler, self.scheduler.team);
        // Between processes, the pieces also pass through buffers, as text.
        let copies = if team.size() > 1 { 3 } else { 1 };
        let is_fragmented = pending.is_fragmented(scheduler.share / 8 / copies * scheduler.size);
        if team.gather(is_fragmented, &mut scheduler.meter())?.contains(&true) {
            let own = fragments::join::<G::Key>(
                pending.own_fragments_below(tier, folder),
                folder,
                scheduler,
            )?;
            pending.replace_fragments_below(
                tier,
                team.gather(own, &mut scheduler.meter())?.into_iter().flatten(),
            );
        }
        self.hold(pending.bytes() * copies as u64)
    }

    /// Waits until all processes are done with the tier.
    fn sum(&self, own: Done) -> Result<Done, Error> {
        let own = Done { wants_checkpoint: Instant::now() >= self.next_checkpoint, ..own };
        let mut sum = Done::default();
        for done in self.scheduler.team.gather(own, &mut self.scheduler.meter())? {
            sum.positions += done.positions;
            sum.for_the_pack.extend(done.for_the_pack);
            sum.next_tier = sum.next_tier.max(done.next_tier);
            sum.wants_checkpoint |= done.wants_checkpoint || sum.positions >= LARGE;
        }
        Ok(sum)
    }

    /// Adds every process's new `pieces` to those that are `pending`.
    fn share(&self, pieces: Vec<Piece>, pending: &mut Pending) -> Result<(), Error> {
        pending.add(
            self.scheduler.team.gather(pieces, &mut self.scheduler.meter())?.into_iter().flatten(),
        );
        Ok(())
    }

    fn meet(&self) -> Result<(), Error> {
        self.scheduler.team.meet(&mut self.scheduler.meter())
    }

    /// Moves the keys for the tiers from `lowest` up out of the outboxes.
    fn flush(
        &self,
        lowest: u64,
        must_be_stored: bool,
        pending: &mut Pending,
        finders: &mut [Finder<G::Key>],
    ) -> Result<(), Error> {
        let is_long = finders.iter().filter(|finder| finder.outbox.weight() > BLOCK).count() > 1;
        self.scheduler
            .each(finders, is_long, |finder| finder.outbox.flush(lowest, must_be_stored))?;
        self.share(finders.iter_mut().flat_map(|finder| finder.outbox.collect()).collect(), pending)
    }

    fn checkpoint_keys(
        &mut self,
        pending: &mut Pending,
        finders: &mut [Finder<G::Key>],
    ) -> Result<(), Error> {
        let started = Instant::now();
        if self.folder.is_temporary() {
            pending.add(finders.iter_mut().flat_map(|finder| finder.outbox.collect()));
        } else {
            self.flush(0, true, pending, finders)?;
            pending.store(self.folder)?;
        }
        self.found.pending = pending.runs();
        self.checkpoint(started)
    }

    fn find_values(&mut self) -> Result<(), Error> {
        let (folder, scheduler, valued_from) =
            (self.folder, self.scheduler, self.found.valued_from());
        self.pack =
            OpenPack::reopen(folder, self.found.tiers[valued_from..].iter().rev(), Half::Values)?;
        let positions = self.found.count();
        let valuers = (0..scheduler.size).map(|_| Valuer::new(folder, positions, scheduler));
        let valuers = &mut valuers.collect::<Result<Vec<_>, _>>()?;
        for index in (0..valued_from).rev() {
            let done = (self.value_tier(index, valuers))
                .map_err(|error| self.stop(error, |build| build.checkpoint(Instant::now())))?;
            if index == 0 || done.wants_checkpoint || self.found.tiers[index].positions >= LARGE {
                self.checkpoint(Instant::now())?;
            }
        }
        Ok(())
    }

    fn value_tier(&mut self, index: usize, valuers: &mut [Valuer<G>]) -> Result<Done, Error> {
        self.hold(0)?;
        let (scheduler, tier) = (self.scheduler, &self.found.tiers[index]);
        self.announce("valuing tier", tier.tier, tier.positions)?;
        let task = Task { game: self.game, tier, found: &self.found, pack: &self.pack };
        let queue = Queue::new(tier, self.folder);
        let blocks = scheduler
            .each(valuers, queue.len() > 1, |valuer| valuer.value(&task, &queue, scheduler))?;
        let for_the_pack = blocks.into_iter().flatten().collect();
        let mut done = self.sum(Done { for_the_pack, ..Done::default() })?;
        if self.pack.add(self.folder, tier, Half::Values, mem::take(&mut done.for_the_pack))? {
            // The pack before is now read from its file, which another process may be writing.
            self.meet()?;
        }
        self.found.valued += 1;
        self.has_news = true;
        Ok(done)
    }

    fn announce(&self, task: &'static str, tier: u64, positions: u64) -> Result<(), Error> {
        let mut meter = self.scheduler.meter();
        meter.stage(task, tier);
        meter.expect(positions / self.scheduler.team.size() as u64);
        meter.check()
    }

    fn hold(&mut self, bytes: u64) -> Result<(), Error> {
        self.claim = None;
        let all = bytes + self.pack.bytes() + self.found.tiers.len() as u64 * TIER_BYTES;
        self.claim = Some(self.scheduler.meter().hold(all)?);
        Ok(())
    }

    /// Keeps the tiers that are finished, if it was only a limit that came. Several processes do
    /// not stop at the same step, so they keep what their last checkpoint has.
    fn stop(
        &mut self,
        error: Error,
        checkpoint: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Error {
        if self.has_news
            && self.scheduler.team.size() == 1
            && !self.folder.is_temporary()
            && (error.is_limit() || error == Error::Cancelled)
        {
            // If this fails too, the checkpoint before still stands.
            let _ = checkpoint(self);
        }
        error
    }

    fn checkpoint(&mut self, started: Instant) -> Result<(), Error> {
        self.pack.save(self.folder)?;
        // No manifest may name a file before its owner has it on the disk.
        if self.scheduler.team.size() > 1 {
            self.folder.sync_names()?;
        }
        self.meet()?;
        if !self.folder.is_temporary() {
            self.manifest.complete = self.found.valued > 0 && self.found.valued_from() == 0;
            self.manifest.contents = Contents::Positions(self.found.clone());
            self.folder.commit(&self.manifest)?;
        }
        // No run goes while a manifest names it, and no draft is begun while drafts are removed.
        self.meet()?;
        self.folder.tidy(&self.found.pending);
        self.meet()?;
        let pause = (started.elapsed() * WORK_A_CHECKPOINT).max(Duration::from_millis(10));
        (self.next_checkpoint, self.has_news) = (Instant::now() + pause, false);
        Ok(())
    }
}
