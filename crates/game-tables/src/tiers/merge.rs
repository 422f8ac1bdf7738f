//! The distinct keys of a shard, in order, from pieces that overlap.

use std::sync::Arc;

use game_core::solving::Buffer;
use game_core::{Error, Key};

use super::pending::{Home, Piece, path_of_run};
use super::scheduler::Scheduler;
use super::sorting::drop_repeats;
use crate::store::{BlockFile, Codec, Folder};

/// It fills a window of keys from every piece that reaches into it. If they do not fit, the window
/// shrinks. So any number of runs is merged in the same memory.
pub(super) struct Merger<K> {
    window: Buffer<K>,
    capacity: usize,
    decoded: Vec<K>,
    codec: Codec,
    folder: Folder,
    /// The run that was read last.
    run: Option<(Arc<str>, BlockFile)>,
}

impl<K: Key> Merger<K> {
    pub(super) fn new(
        folder: &Folder,
        capacity: usize,
        scheduler: &Scheduler<'_>,
    ) -> Result<Self, Error> {
        let (window, codec) = (scheduler.meter().buffer(), Codec::new()?);
        Ok(Self { window, capacity, decoded: Vec::new(), codec, folder: folder.clone(), run: None })
    }

    /// The keys from `low` on, as far towards `high` as fit, and how far that is. The `pieces` are
    /// in order of their first keys.
    pub(super) fn next_window(
        &mut self,
        pieces: &[&Piece],
        (low, mut high): (u128, u128),
        scheduler: &Scheduler<'_>,
    ) -> Result<(&[K], u128), Error> {
        self.window.truncate(0);
        let mut pieces: Vec<_> = pieces.iter().filter(|piece| piece.entry.last >= low).collect();
        let keys: usize = pieces.iter().map(|piece| piece.entry.count as usize).sum();
        if keys <= self.capacity {
            // The window will not shrink, and whole runs take fewer merges than their pieces.
            pieces.sort_by_key(|piece| piece.run());
        }
        for piece in pieces {
            if piece.entry.first > high {
                continue;
            }
            self.decode(piece)?;
            scheduler.tick(self.decoded.len() / 8)?;
            let mut next = self.decoded.partition_point(|&key| key.into() < low);
            loop {
                let end = self.decoded.partition_point(|&key| key.into() <= high);
                let end = end.min(next + self.capacity - self.window.len());
                if next >= end {
                    break;
                }
                self.window.extend(self.decoded[next..end].iter().copied())?;
                next = end;
                if self.window.len() == self.capacity {
                    self.tidy();
                    if self.window.len() > self.capacity / 2 {
                        self.window.truncate(self.capacity / 2);
                        high = self.window[self.capacity / 2 - 1].into();
                    }
                }
            }
        }
        self.tidy();
        Ok((&self.window, high))
    }

    fn tidy(&mut self) {
        // The stable sort merges the runs that it finds.
        self.window.sort();
        drop_repeats(&mut self.window);
    }

    fn decode(&mut self, Piece { entry, home, .. }: &Piece) -> Result<(), Error> {
        match home {
            Home::Memory(bytes) => {
                let keys = self.codec.unpack_keys(entry, bytes, &mut self.decoded);
                keys.ok_or_else(|| self.folder.refusal("was sent keys that it cannot read"))
            }
            Home::Run(name) => {
                let (_, file) = match self.run.take().filter(|(open, _)| open == name) {
                    Some(run) => self.run.insert(run),
                    None => self.run.insert((
                        Arc::clone(name),
                        BlockFile::unlisted(self.folder.source(path_of_run(name))?),
                    )),
                };
                file.keys(entry, &mut self.codec, &mut self.decoded)
            }
        }
    }
}
