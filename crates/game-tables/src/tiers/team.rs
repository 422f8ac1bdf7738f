//! The processes that build one table. Mostly there is just one.
//!
//! All take the same steps, each on the shards that it owns. Between steps they gather what each
//! has done, so all know the same and decide alike.

use std::fs::File;
use std::sync::Arc;

use game_core::{Error, Meter};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::{Folder, Lock, Manifest, WORK};

/// The way to the other processes.
pub(crate) trait Link: Send + Sync {
    fn rank(&self) -> usize;

    /// How many processes there are.
    fn size(&self) -> usize;

    /// Gives all a `message`, and waits for each one's, in order of rank.
    fn gather(&self, message: Vec<u8>, meter: &mut Meter) -> Result<Vec<Vec<u8>>, Error>;

    /// Drops what it knows of their files.
    fn forget_files(&self);

    /// The error of a team that cannot go on.
    fn failure(&self, why: String) -> Error;

    /// Fails if one of them is lost.
    fn check(&self) -> Result<(), Error>;
}

/// Without a link, a process is alone.
#[derive(Default)]
pub(super) struct Team(pub(super) Option<Arc<dyn Link>>);

impl Team {
    pub(super) fn size(&self) -> usize {
        self.0.as_ref().map_or(1, |link| link.size())
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.0.as_ref().map_or(Ok(()), |link| link.check())
    }

    /// Each process's `own`, in order of rank.
    pub(super) fn gather<T: Serialize + DeserializeOwned>(
        &self,
        own: T,
        meter: &mut Meter,
    ) -> Result<Vec<T>, Error> {
        let Some(link) = &self.0 else { return Ok(vec![own]) };
        let garbled = |error| link.failure(format!("the processes are out of step: {error}"));
        let all = link.gather(serde_json::to_vec(&own).map_err(garbled)?, meter)?;
        all.into_iter().map(|message| serde_json::from_slice(&message).map_err(garbled)).collect()
    }

    /// Waits for all, after a step that may have replaced files.
    pub(super) fn meet(&self, meter: &mut Meter) -> Result<(), Error> {
        self.gather((), meter)?;
        self.0.iter().for_each(|link| link.forget_files());
        Ok(())
    }

    /// Makes this run the one writer of `folder`.
    ///
    /// Of processes that share a folder, the first gets the lock and the others are its guests. Then
    /// all share the lock, so that no other run starts while any of them is alive.
    pub(super) fn lock(&self, folder: &Folder, meter: &mut Meter) -> Result<(Folder, Lock), Error> {
        if self.0.is_none() {
            return Ok((folder.clone(), folder.lock()?));
        }
        let sole_lock = folder.try_lock(File::try_lock)?;
        // By this file, a guest tells its host from another run.
        let token = sole_lock.as_ref().map(|_| folder.draft()).transpose()?;
        let name = token.as_ref().and_then(|token| token.path().file_name());
        let tokens = self.gather(name.map(|name| format!("{WORK}/{}", name.display())), meter)?;
        if !tokens.iter().flatten().any(|token| folder.has(token)) {
            return Err(folder.busy());
        }
        let share = || folder.try_lock(File::try_lock_shared)?.ok_or_else(|| folder.busy());
        // At once, so that another run has no time to do the same in between.
        let shared_lock = sole_lock.map(drop).map(|()| share()).transpose()?;
        self.meet(meter)?;
        let lock = shared_lock.map_or_else(share, Ok)?;
        Ok((if token.is_some() { folder.clone() } else { folder.clone().into_guest() }, lock))
    }

    /// The manifest that has come furthest. A run may have died between one process's and another's.
    pub(super) fn furthest(&self, own: Manifest, meter: &mut Meter) -> Result<Manifest, Error> {
        let Some(link) = &self.0 else { return Ok(own) };
        let found = own.clone().into_positions();
        let all = self.gather((found.tiers.len(), found.valued), meter)?;
        let leader = (0..all.len()).max_by_key(|&rank| all[rank]);
        let texts = self.gather((leader == Some(link.rank())).then(|| own.to_text()), meter)?;
        let text: String = texts.into_iter().flatten().collect();
        Manifest::parse(text.as_bytes()).map_err(|why| link.failure(why))
    }
}
