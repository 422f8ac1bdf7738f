//! Keys that play has reached, and that wait for their tier.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use game_core::{Error, Key};
use serde::{Deserialize, Serialize};

use super::scheduler::Scheduler;
use crate::store::{BLOCK, Block, BlockFile, BlockWriter, Codec, Entry, Folder, WORK, mix};

/// About one key in so many is a landmark.
pub(super) const KEYS_A_LANDMARK: u64 = 1 << 14;
/// With its places in maps and lists.
pub(super) const PIECE_BYTES: u64 = 160;

/// However much memory there is.
const MOST_FRAGMENTS: usize = 1 << 15;

pub(super) fn is_fragment(piece: &Piece) -> bool {
    (piece.entry.count as usize) < BLOCK
}

/// Whether it is time to join so many `fragments`, if their list may take `bytes`. They must have
/// doubled from the number that the last joining `left`, or it would gain too little.
pub(super) fn are_too_many(fragments: usize, left: usize, bytes: usize) -> bool {
    fragments > (bytes / PIECE_BYTES as usize).min(MOST_FRAGMENTS).max(2 * left)
}

/// Landmarks say how large a tier is, and where to cut it, before it is merged. They depend on
/// the keys alone, so the table is the same however the work was shared.
#[inline(always)]
fn is_landmark(key: u128) -> bool {
    mix(key as u64 ^ mix((key >> 64) as u64)).is_multiple_of(KEYS_A_LANDMARK)
}

/// One block of sorted keys. Other pieces may have the same keys.
#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    pub(super) entry: Entry,
    pub(super) home: Home,
    pub(super) landmarks: Vec<u128>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Home {
    Memory(Vec<u8>),
    /// The name of a file in the work folder.
    Run(Arc<str>),
}

impl Piece {
    fn new<K: Key>(entry: Entry, home: Home, keys: &[K]) -> Self {
        let landmarks =
            keys.iter().map(|&key| key.into()).filter(|&key| is_landmark(key)).collect();
        Self { entry, home, landmarks }
    }

    /// Of at most a block of sorted `keys`.
    pub(super) fn in_memory<K: Key>(
        tier: u64,
        keys: &[K],
        codec: &mut Codec,
    ) -> Result<Self, Error> {
        let Block { entry, bytes } = codec.pack_keys(tier, keys)?;
        Ok(Self::new(entry, Home::Memory(bytes), keys))
    }

    /// The name of the run that it is in.
    pub(super) fn run(&self) -> Option<&str> {
        match &self.home {
            Home::Run(name) => Some(name),
            Home::Memory(_) => None,
        }
    }
}

pub(super) fn path_of_run(name: &str) -> String {
    format!("{WORK}/{name}")
}

/// Writes a file of pieces, in order of tier and key.
pub(super) struct Run {
    name: Arc<str>,
    file: BlockWriter,
    pieces: Vec<Piece>,
}

impl Run {
    pub(super) fn new(folder: &Folder) -> Result<Self, Error> {
        // A file's name tells the other processes who has it.
        let name = loop {
            let name = format!("run-{:016x}", RandomState::new().hash_one(0));
            if folder.owns(&path_of_run(&name)) {
                break name;
            }
        };
        Ok(Self {
            file: BlockWriter::new(folder, path_of_run(&name))?,
            name: name.into(),
            pieces: Vec::new(),
        })
    }

    pub(super) fn add<K: Key>(
        &mut self,
        tier: u64,
        sorted: &[K],
        codec: &mut Codec,
    ) -> Result<(), Error> {
        for keys in sorted.chunks(BLOCK) {
            let entry = self.file.push(&codec.pack_keys(tier, keys)?)?;
            self.pieces.push(Piece::new(entry, Home::Run(Arc::clone(&self.name)), keys));
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Vec<Piece>, Error> {
        self.file.finish().map(|()| self.pieces)
    }

    /// The pieces of a stored run that are for tiers below `finished`.
    pub(super) fn read<K: Key>(
        folder: &Folder,
        name: &str,
        finished: u64,
        scheduler: &Scheduler<'_>,
    ) -> Result<Vec<Piece>, Error> {
        let (mut codec, mut keys, name) = (Codec::new()?, Vec::<K>::new(), Arc::<str>::from(name));
        let mut file = BlockFile::open(folder.source(path_of_run(&name))?)?;
        let waiting: Vec<_> =
            file.entries().iter().copied().filter(|entry| entry.tier < finished).collect();
        let read = |entry: Entry| {
            file.keys(&entry, &mut codec, &mut keys)?;
            scheduler.tick(keys.len() / 8)?;
            Ok(Piece::new(entry, Home::Run(Arc::clone(&name)), &keys))
        };
        waiting.into_iter().map(read).collect()
    }
}

#[derive(Default)]
pub(super) struct Pending {
    tiers: BTreeMap<u64, Vec<Piece>>,
    count: u64,
    fragments: usize,
    /// How many fragments the last joining left.
    fragments_left: usize,
}

impl Pending {
    pub(super) fn add(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            self.count += 1;
            self.fragments += usize::from(is_fragment(&piece));
            self.tiers.entry(piece.entry.tier).or_default().push(piece);
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.count * PIECE_BYTES
    }

    pub(super) fn highest_tier(&self) -> Option<u64> {
        self.tiers.last_key_value().map(|(&tier, _)| tier)
    }

    /// In order of their first keys.
    pub(super) fn pieces_of(&mut self, tier: u64) -> &[Piece] {
        let pieces = self.tiers.entry(tier).or_default();
        pieces.sort_unstable_by_key(|piece| piece.entry.first);
        pieces
    }

    pub(super) fn remove(&mut self, tier: u64) {
        let pieces = self.tiers.remove(&tier).unwrap_or_default();
        self.count -= pieces.len() as u64;
        self.fragments -= pieces.iter().filter(|piece| is_fragment(piece)).count();
    }

    /// Whether its fragments should be joined, if their list may take `bytes`.
    pub(super) fn is_fragmented(&self, bytes: usize) -> bool {
        are_too_many(self.fragments, self.fragments_left, bytes)
    }

    /// The fragments for the tiers below `tier`, in the runs that this process owns.
    pub(super) fn own_fragments_below(&self, tier: u64, folder: &Folder) -> Vec<&Piece> {
        let is_own =
            |piece: &Piece| piece.run().is_some_and(|name| folder.owns(&path_of_run(name)));
        let pieces = self.tiers.range(..tier).flat_map(|(_, pieces)| pieces);
        pieces.filter(|piece| is_fragment(piece) && is_own(piece)).collect()
    }

    /// Puts the `joined` pieces in the place of all fragments for the tiers below `tier`.
    pub(super) fn replace_fragments_below(
        &mut self,
        tier: u64,
        joined: impl IntoIterator<Item = Piece>,
    ) {
        let pieces = std::mem::take(self).tiers.into_values().flatten();
        self.add(
            pieces.filter(|piece| piece.entry.tier >= tier || !is_fragment(piece)).chain(joined),
        );
        let below = self.tiers.range(..tier).flat_map(|(_, pieces)| pieces);
        self.fragments_left = below.filter(|piece| is_fragment(piece)).count();
    }

    /// Gives each piece that is in memory a run. Only a tier that was under way has such.
    pub(super) fn store(&mut self, folder: &Folder) -> Result<(), Error> {
        for piece in self.tiers.values_mut().next_back().into_iter().flatten() {
            if let Home::Memory(bytes) = &piece.home {
                let mut run = Run::new(folder)?;
                let entry = run.file.push(&Block { entry: piece.entry, bytes: bytes.clone() })?;
                run.file.finish()?;
                (piece.entry, piece.home) = (entry, Home::Run(run.name));
            }
        }
        Ok(())
    }

    /// The names of the runs that still matter, in order.
    pub(super) fn runs(&self) -> Vec<String> {
        let names = self.tiers.values().flatten().filter_map(Piece::run);
        names.collect::<std::collections::BTreeSet<_>>().into_iter().map(String::from).collect()
    }
}
