//! The two passes, and the checkpoints between their tiers.
//!
//! Files are written first and count only once the manifest names them, so a run may die anywhere.

use std::time::{Duration, Instant};

use game_core::{Claim, Error, Meter, Tiered, checked_place};

use super::backward::{Task, Valuer};
use super::crew::{Crew, Queue};
use super::forward::{self, Finder};
use super::output::OpenPack;
use super::pending::{Pending, Piece, Run};
use crate::store::{BLOCK, Codec, Contents, Folder, Half, Manifest, Positions};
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
    crew: &'a Crew<'a>,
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

/// Does what the table of this `manifest` still lacks.
pub(super) fn complete<G: Tiered + Sync>(
    game: &G,
    folder: &Folder,
    manifest: Manifest,
    meter: &mut Meter,
) -> Result<Positions, Error> {
    let found = manifest.clone().into_positions();
    // Damage is found now, while the folder is as it was, and not after hours.
    meter.stage("checking tiers:", found.tiers.len() as u64);
    verify_tiers(folder, &found, false, meter)?;
    let crew = &Crew::new(meter)?;
    let (pack, next_checkpoint) = (OpenPack::default(), Instant::now());
    let mut build = Build {
        game,
        folder,
        crew,
        manifest,
        found,
        pack,
        next_checkpoint,
        has_news: false,
        claim: None,
    };
    if build.found.tiers.is_empty() {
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
        let (folder, crew, mut pending) = (self.folder, self.crew, Pending::default());
        if let Some(last) = self.found.tiers.last() {
            for name in &self.found.pending {
                pending.add(Run::read::<G::Key>(folder, name, last.tier, crew)?);
            }
        } else {
            let (tier, key) = checked_place(self.game, &self.game.canonical(self.game.start()))?;
            pending.add([Piece::in_memory(tier, &[key], &mut Codec::new()?)?]);
        }
        self.pack = OpenPack::reopen(folder, self.found.tiers.iter(), Half::Keys)?;
        let finders = (0..crew.size).map(|_| Finder::new(folder, crew));
        let finders = &mut finders.collect::<Result<Vec<_>, _>>()?;
        let highest = |pending: &Pending, finders: &[Finder<_>]| {
            finders
                .iter()
                .filter_map(|finder| finder.outbox.highest_tier())
                .chain(pending.highest_tier())
                .max()
        };
        while let Some(tier) = highest(&pending, finders) {
            if let Err(error) = self.find_tier(tier, &mut pending, finders) {
                return Err(self.stop(error, |build| build.checkpoint_keys(&mut pending, finders)));
            }
            if self.is_due(self.found.tiers.len() - 1) {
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
    ) -> Result<(), Error> {
        if self.found.tiers.len() == MOST_TIERS {
            return Err(Error::too_many("tiers", MOST_TIERS as u64));
        }
        self.flush(tier, false, pending, finders)?;
        self.hold(pending.bytes())?;
        let pieces = pending.pieces_of(tier);
        let mut plan = forward::plan(tier, pieces, &self.found.tiers);
        self.announce("finding tier", tier, plan.positions)?;
        let (game, crew, queue) = (self.game, self.crew, Queue::new(0..plan.shards()));
        let found = crew.each(finders, queue.len() > 1, |finder| {
            finder.find(game, (&plan, pieces), &queue, crew)
        })?;

        plan.positions = found.iter().map(|found| found.positions).sum();
        let blocks = found.into_iter().flat_map(|found| found.for_the_pack).collect();
        self.pack.add(self.folder, &plan, Half::Keys, blocks)?;
        pending.remove(tier);
        self.found.tiers.push(plan);
        self.has_news = true;
        Ok(())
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
        self.crew.each(finders, is_long, |finder| finder.outbox.flush(lowest, must_be_stored))?;
        pending.add(finders.iter_mut().flat_map(|finder| finder.outbox.collect()));
        Ok(())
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
        let (folder, crew, valued_from) = (self.folder, self.crew, self.found.valued_from());
        self.pack =
            OpenPack::reopen(folder, self.found.tiers[valued_from..].iter().rev(), Half::Values)?;
        let sizes = || self.found.tiers.iter().map(|tier| tier.positions);
        let (positions, mut largest) =
            (sizes().sum(), sizes().skip(valued_from).max().unwrap_or(0));
        let valuers = (0..crew.size).map(|_| Valuer::new(folder, positions, crew));
        let valuers = &mut valuers.collect::<Result<Vec<_>, _>>()?;
        for index in (0..valued_from).rev() {
            if let Err(error) = self.value_tier(index, largest, valuers) {
                return Err(self.stop(error, |build| build.checkpoint(Instant::now())));
            }
            largest = largest.max(self.found.tiers[index].positions);
            if index == 0 || self.is_due(index) {
                self.checkpoint(Instant::now())?;
            }
        }
        Ok(())
    }

    fn value_tier(
        &mut self,
        index: usize,
        largest: u64,
        valuers: &mut [Valuer<G>],
    ) -> Result<(), Error> {
        self.hold(0)?;
        let (crew, tier) = (self.crew, &self.found.tiers[index]);
        self.announce("valuing tier", tier.tier, tier.positions)?;
        let task = Task { game: self.game, tier, found: &self.found, pack: &self.pack, largest };
        let queue = Queue::new(0..tier.shards());
        let blocks =
            crew.each(valuers, queue.len() > 1, |valuer| valuer.value(&task, &queue, crew))?;
        self.pack.add(self.folder, tier, Half::Values, blocks.into_iter().flatten().collect())?;
        self.found.valued += 1;
        self.has_news = true;
        Ok(())
    }

    fn announce(&self, task: &'static str, tier: u64, positions: u64) -> Result<(), Error> {
        let mut meter = self.crew.meter();
        meter.stage(task, tier);
        meter.expect(positions);
        meter.check()
    }

    fn hold(&mut self, bytes: u64) -> Result<(), Error> {
        self.claim = None;
        let all = bytes + self.pack.bytes() + self.found.tiers.len() as u64 * TIER_BYTES;
        self.claim = Some(self.crew.meter().hold(all)?);
        Ok(())
    }

    fn is_due(&self, index: usize) -> bool {
        self.found.tiers[index].positions >= LARGE || Instant::now() >= self.next_checkpoint
    }

    /// Keeps the tiers that are finished, if it was only a limit that came.
    fn stop(
        &mut self,
        error: Error,
        checkpoint: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Error {
        if self.has_news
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
        if !self.folder.is_temporary() {
            self.manifest.complete = self.found.valued > 0 && self.found.valued_from() == 0;
            self.manifest.contents = Contents::Positions(self.found.clone());
            self.folder.commit(&self.manifest)?;
        }
        self.folder.tidy(&self.found.pending);
        let pause = (started.elapsed() * WORK_A_CHECKPOINT).max(Duration::from_millis(10));
        (self.next_checkpoint, self.has_news) = (Instant::now() + pause, false);
        Ok(())
    }
}
