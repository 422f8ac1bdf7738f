//! The engine.
//!
//! `build` takes a table tier by tier through two passes, whose shards a `scheduler` gives to threads.
//! `forward` finds the keys: it `merge`s those that are `pending`, and puts what they lead to into an
//! `outbox`; both join their `fragments`. `backward` finds the values, from lower ones that a
//! `reader` fetches. Both hand their blocks to `output`. Then `answers` serves questions. Several
//! processes do all this as a `team`.

mod answers;
mod backward;
mod batch;
mod build;
mod by_tier;
mod fingerprint;
mod forward;
mod fragments;
#[cfg(feature = "cluster")]
mod member;
mod merge;
#[cfg(feature = "cluster")]
mod on_cluster;
mod outbox;
mod output;
mod pending;
mod preference;
mod reader;
mod scheduler;
mod sorting;
mod team;

use std::path::PathBuf;

use game_core::{Error, Limits, Meter, Solution, Tiered};

use crate::store::{Contents, Folder, Label, Manifest, Positions};
use answers::Answers;
use team::Team;

/// The engine for a [`Tiered`] game of any size: it values every position that play can reach, on
/// disk and on all of rayon's threads.
///
/// A win/lose game gets its [distances](Solution::distance) too. Memory stays within the limit,
/// from about 1 MiB on, however large a tier is. A run that is stopped or killed goes on from the
/// last tier that it finished, and a complete table opens at once.
///
/// ```
/// use game_core::{Game, Outcome, Step, Tiered};
/// use game_tables::Tiers;
/// use std::ops::ControlFlow;
///
/// /// Knock down one pin of a row, or two neighbours.
/// struct Kayles(u32);
///
/// impl Game for Kayles {
///     type Position = u64;
///     type Move = u64;
///     type Value = Outcome;
///
///     fn start(&self) -> u64 {
///         (1 << self.0) - 1
///     }
///     fn moves(&self, pins: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
///         let hits = (0..self.0).flat_map(|pin| [1 << pin, 3 << pin]);
///         hits.filter(|hit| hit & !pins == 0).try_for_each(visit)
///     }
///     fn play(&self, pins: &u64, hit: &u64) -> Step<u64, Outcome> {
///         Step::to(pins ^ hit)
///     }
///     fn end(&self, _: &u64) -> Outcome {
///         Outcome::Loss
///     }
/// }
///
/// impl Tiered for Kayles {
///     type Key = u64;
///
///     fn tier(&self, pins: &u64) -> u64 {
///         pins.count_ones().into()
///     }
///     fn key(&self, pins: &u64) -> u64 {
///         *pins
///     }
///     fn position(&self, key: u64) -> u64 {
///         key
///     }
///     fn rules_id(&self) -> String {
///         format!("kayles {}, revision 1", self.0)
///     }
/// }
///
/// let folder = tempfile::tempdir()?;
/// let mut solution = Tiers::new(&Kayles(10)).table(&folder).solve()?;
/// assert_eq!(solution.value(), Outcome::Win);
/// assert_eq!(solution.value_of(&0b101)?, Outcome::Loss);
/// assert_eq!(solution.distance_of(&0b101)?, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Tiers<'g, G> {
    game: &'g G,
    limits: Limits,
    folder: Option<PathBuf>,
    label: Option<Label>,
}

impl<'g, G: Tiered + Sync> Tiers<'g, G> {
    /// An engine for `game`, without limits, whose table lies in a temporary folder.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new(), folder: None, label: None }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Keeps the table in `folder`: it is built if it is missing, finished if it is partial, and
    /// otherwise only opened.
    pub fn table(self, folder: impl AsRef<std::path::Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Sets what a new table says that it is of. By default that is the game's `rules_id`.
    pub fn label(self, label: Label) -> Self {
        Self { label: Some(label), ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        Solution::new(self.game, &self.limits, |meter| {
            let fresh = self.fresh_manifest(meter)?;
            let folder = match &self.folder {
                Some(path) => Folder::new(path, &fresh.fingerprint),
                None => Folder::temporary(&fresh.fingerprint)?,
            };
            let found = self.open_or_build(&folder, fresh, &Team::default(), meter)?;
            Answers::new(&folder, found, meter)
        })
    }

    fn fresh_manifest(&self, meter: &mut Meter) -> Result<Manifest, Error> {
        let game = self.game;
        game.fits_key()?;
        let label = self.label.clone().unwrap_or_else(|| Label::new(&game.rules_id(), "", ""));
        let empty = Contents::Positions(Positions::default());
        Ok(Manifest::new(label, game.rules_id(), fingerprint::of(game, meter)?, empty))
    }

    fn open_or_build(
        &self,
        folder: &Folder,
        fresh: Manifest,
        team: &Team,
        meter: &mut Meter,
    ) -> Result<Positions, Error> {
        let whole = folder.manifest_like(&fresh)?.filter(|stored| stored.complete);
        let all_are_whole = !team.gather(whole.is_some(), meter)?.contains(&false);
        if let Some(whole) = whole.filter(|_| all_are_whole) {
            return Ok(whole.into_positions());
        }
        let (folder, _lock) = team.lock(folder, meter)?;
        // Another run may have written between the look and the lock.
        let manifest = team.furthest(folder.manifest_like(&fresh)?.unwrap_or(fresh), meter)?;
        build::complete(self.game, &folder, manifest, team, meter)
    }
}
