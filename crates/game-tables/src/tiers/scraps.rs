//! Pieces that are far from full, and their joining.
//!
//! Where moves drop many tiers, each run has a few keys for each. The list of such scraps would take
//! more memory than the keys themselves.

use game_core::{Error, Key};

use super::crew::Crew;
use super::forward::fitting;
use super::merge::Merger;
use super::pending::{PIECE_BYTES, Piece, Run};
use crate::store::{BLOCK, Codec, Folder};

/// However much memory there is.
const MOST_SCRAPS: usize = 1 << 15;

pub(super) fn is_scrap(piece: &Piece) -> bool {
    (piece.entry.count as usize) < BLOCK
}

/// Whether it is time to join so many `scraps`, if their list may take `bytes`. They must have
/// doubled from the number that the last joining `left`, or it would gain too little.
pub(super) fn are_too_many(scraps: usize, left: usize, bytes: usize) -> bool {
    scraps > (bytes / PIECE_BYTES as usize).min(MOST_SCRAPS).max(2 * left)
}

/// Writes the keys of `scraps` into a new run, which has at most one scrap for each tier.
pub(super) fn join<K: Key>(
    mut scraps: Vec<&Piece>,
    folder: &Folder,
    crew: &Crew<'_>,
) -> Result<Vec<Piece>, Error> {
    scraps.sort_unstable_by_key(|piece| (piece.entry.tier, piece.entry.first));
    let mut merger = Merger::<K>::new(folder, fitting::<K>(crew, 8).min(1 << 22), crew)?;
    let (mut run, mut codec, mut block) = (Run::new(folder)?, Codec::new()?, Vec::new());
    for pieces in scraps.chunk_by(|a, b| a.entry.tier == b.entry.tier) {
        let (tier, mut from) = (pieces[0].entry.tier, Some(0));
        while let Some(low) = from {
            let (keys, reached) = merger.next_window(pieces, (low, u128::MAX), crew)?;
            from = reached.checked_add(1);
            for &key in keys {
                block.push(key);
                if block.len() == BLOCK {
                    run.add(tier, &block, &mut codec)?;
                    block.clear();
                }
            }
        }
        run.add(tier, &block, &mut codec)?;
        block.clear();
    }
    run.finish()
}
