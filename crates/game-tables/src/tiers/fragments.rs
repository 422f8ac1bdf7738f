//! Pieces that are far from full, and their joining.
//!
//! Where moves drop many tiers, each run has a few keys for each. The list of such fragments would take
//! more memory than the keys themselves.

use game_core::{Error, Key};

use super::merge::Merger;
use super::pending::{Piece, Run};
use super::scheduler::Scheduler;
use super::scheduler::fitting;
use crate::store::{BLOCK, Codec, Folder};

/// Writes the keys of `fragments` into a new run, which has at most one fragment for each tier.
pub(super) fn join<K: Key>(
    mut fragments: Vec<&Piece>,
    folder: &Folder,
    scheduler: &Scheduler<'_>,
) -> Result<Vec<Piece>, Error> {
    fragments.sort_unstable_by_key(|piece| (piece.entry.tier, piece.entry.first));
    let mut merger = Merger::<K>::new(folder, fitting::<K>(scheduler, 8).min(1 << 22), scheduler)?;
    let (mut run, mut codec, mut block) = (Run::new(folder)?, Codec::new()?, Vec::new());
    for pieces in fragments.chunk_by(|a, b| a.entry.tier == b.entry.tier) {
        let (tier, mut from) = (pieces[0].entry.tier, Some(0));
        while let Some(low) = from {
            let (keys, reached) = merger.next_window(pieces, (low, u128::MAX), scheduler)?;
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
