//! A table of the Grundy values of single heaps.

use std::ops::Range;
use std::path::Path;

use game_core::{Error, Meter};

use crate::store::{
    BLOCK, BlockFile, BlockWriter, Codec, Contents, Entry, Folder, Label, Lock, Manifest, mix,
    sequence_file,
};

/// The values of heaps 0, 1, 2 and so on, in a folder that only this may write for as long as it lives.
///
/// A complete one can also be read where it cannot be written. `heap_games::Sequence::table` is
/// the usual way to one.
pub struct SequenceTable {
    folder: Folder,
    manifest: Manifest,
    heaps: u64,
    /// Or why it can only be read.
    lock: Result<Lock, Error>,
}

impl SequenceTable {
    /// Opens or starts the table in `folder`. Its `rules_id` must be this one, and the `sample` of
    /// its first values the same.
    pub fn open(
        folder: &Path,
        label: Label,
        rules_id: &str,
        sample: &[u32],
    ) -> Result<Self, Error> {
        let fingerprint = sample.iter().fold(1, |hash, &value| mix(hash ^ u64::from(value)));
        let fresh =
            Manifest::new(label, rules_id.into(), fingerprint, Contents::Sequence { heaps: 0 });
        let folder = Folder::new(folder, &fresh.fingerprint);
        let is_complete = folder.manifest_like(&fresh)?.is_some_and(|stored| stored.complete);
        let lock = match folder.lock() {
            Err(error) if !is_complete => return Err(error),
            lock => lock,
        };
        let manifest = match folder.manifest_like(&fresh)? {
            Some(stored) => stored,
            None => folder.commit(&fresh).map(|()| fresh)?,
        };
        let heaps = if let Contents::Sequence { heaps } = manifest.contents { heaps } else { 0 };
        Ok(Self { folder, manifest, heaps, lock })
    }

    /// How many values it has.
    pub fn heaps(&self) -> u64 {
        self.heaps
    }

    /// Passes the values of those `heaps` that it has to `visit`, in order.
    pub fn read(
        &self,
        heaps: Range<u64>,
        meter: &mut Meter,
        visit: impl FnMut(&[u64], &mut Meter) -> Result<(), Error>,
    ) -> Result<(), Error> {
        read(&self.folder, heaps.start..heaps.end.min(self.heaps), meter, visit)
    }

    /// Makes it hold the `value` of each heap below `heaps`, and says whether the run is complete.
    pub fn save(
        &mut self,
        heaps: u64,
        is_complete: bool,
        value: impl Fn(u64) -> u32,
    ) -> Result<(), Error> {
        if heaps < self.heaps || (heaps == self.heaps && is_complete == self.manifest.complete) {
            return Ok(());
        }
        if let Err(error) = &self.lock {
            return if heaps == self.heaps { Ok(()) } else { Err(error.clone()) };
        }
        let (mut codec, mut next) = (Codec::new()?, self.heaps);
        while next < heaps {
            let (name, range) = sequence_file(next);
            let mut file = BlockWriter::new(&self.folder, name)?;
            next = range.end.min(heaps);
            for first in (range.start..next).step_by(BLOCK) {
                let block = first..next.min(first + BLOCK as u64);
                let entry =
                    Entry::new(0, first.into(), (block.end - 1).into(), block.clone().count());
                file.push(&codec.pack(entry, block.map(|heap| value(heap).into()))?)?;
            }
            file.finish()?;
        }
        let contents = Contents::Sequence { heaps };
        let manifest = Manifest { complete: is_complete, contents, ..self.manifest.clone() };
        self.folder.commit(&manifest)?;
        self.folder.tidy(&[]);
        (self.manifest, self.heaps) = (manifest, heaps);
        Ok(())
    }
}

impl std::fmt::Debug for SequenceTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SequenceTable").field("heaps", &self.heaps).finish_non_exhaustive()
    }
}

pub(crate) fn read(
    folder: &Folder,
    heaps: Range<u64>,
    meter: &mut Meter,
    mut visit: impl FnMut(&[u64], &mut Meter) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut codec, mut values, mut next) = (Codec::new()?, Vec::new(), heaps.start);
    while next < heaps.end {
        let (name, range) = sequence_file(next);
        let mut file = BlockFile::open(folder.source(name)?)?;
        while next < range.end.min(heaps.end) {
            let (first, skipped) = (next - next % BLOCK as u64, next as usize % BLOCK);
            let entry = file.entries_in(0, first.into(), first.into()).first().copied();
            let entry = entry.filter(|entry| entry.count as usize > skipped);
            file.values(
                &entry.ok_or_else(|| file.damaged("lacks some of its heaps"))?,
                &mut codec,
                &mut values,
            )?;
            let wanted = &values[skipped..(values.len() as u64).min(heaps.end - first) as usize];
            visit(wanted, meter)?;
            next += wanted.len() as u64;
            meter.advance(wanted.len())?;
        }
    }
    Ok(())
}
