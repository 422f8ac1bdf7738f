//! Whether play reaches enough positions for a table of all of them to pay.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use game_core::{Error, Meter};

use crate::compiled::Compiled;

/// The search is too short to count against the memory limit.
const MOST_SOUGHT: u64 = 1 << 19;

/// Whether about `sought` positions follow from the `starts`, each of which is `axes` numbers.
///
/// A fault leaves its moves out, so this only guides the choice of a solver.
pub(crate) fn reaches(
    rules: &Compiled,
    starts: &[i64],
    axes: usize,
    sought: u64,
    meter: &mut Meter,
) -> Result<bool, Error> {
    let sought = sought.min(MOST_SOUGHT) as usize;
    let (mut seen, mut waiting) = (HashSet::default(), starts.to_vec());
    while seen.len() < sought && !waiting.is_empty() {
        let (position, mut moves) = (waiting.split_off(waiting.len() - axes), 1);
        let visit = |to: Vec<i64>| {
            let is_new = |next: &&[i64]| seen.insert(FixedState::default().hash_one(next));
            waiting.extend(to.chunks(axes).filter(is_new).flatten());
            moves += 1;
            if seen.len() < sought { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let _ = rules.list(&position, |arrow| Some(arrow.to.to_vec()), visit);
        meter.tick(moves)?;
    }
    Ok(seen.len() >= sought)
}
