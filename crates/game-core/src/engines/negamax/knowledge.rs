//! What a search that prunes asks of its tables, and tells them.

use crate::of_game::WideOf;
use crate::{Error, Game, Meter};

/// What earlier searches have found.
pub(super) trait Knowledge<G: Game> {
    /// What passes from `recall` to `record` while a position is searched.
    type Notes: Copy;
    /// Whether it may forget, so that only the path can show a cycle at once.
    const FORGETS: bool;

    /// The answer for `position`, if it is known.
    fn recall(
        &self,
        game: &G,
        position: &G::Position,
        hash: u64,
        target: WideOf<G>,
    ) -> Recalled<WideOf<G>, Self::Notes>;

    /// Like `recall` for the position where a question begins, whose bounds are not trusted.
    fn recall_root(
        &self,
        game: &G,
        position: &G::Position,
        hash: u64,
        target: WideOf<G>,
    ) -> Recalled<WideOf<G>, Self::Notes> {
        self.recall(game, position, hash, target)
    }

    /// The index of the move to try before the others.
    #[inline(always)]
    fn favourite(_: Self::Notes) -> Option<u32> {
        None
    }

    /// Whether a search that goes very deep should see if a breadth-first one ends sooner.
    fn heeds_depth(&self) -> bool {
        false
    }

    /// Whether to `glance` at all moves before searching any.
    #[inline(always)]
    fn looks_ahead(&self) -> bool {
        false
    }

    /// A quick `recall` of only an answer that `reaches` the target, or only one that does not.
    fn glance(&self, _: &G::Position, _target: WideOf<G>, _reaches: bool) -> Option<WideOf<G>> {
        None
    }

    fn record(
        &mut self,
        game: &G,
        position: G::Position,
        hash: u64,
        tally: Tally<WideOf<G>, Self::Notes>,
        meter: &mut Meter,
    ) -> Result<(), Error>;

    /// Forgets all and takes less memory from now on, if it can. Otherwise it returns the `lack`.
    fn make_way(&mut self, lack: Error, meter: &Meter) -> Result<(), Error>;
}

pub(super) enum Recalled<W, N> {
    Answer(W),
    Open(N),
}

/// How far the search of one position has got.
#[derive(Clone, Copy)]
pub(super) struct Tally<W, N> {
    pub(super) target: W,
    pub(super) best: W,
    /// The index of the last move that was tried, or `ENDED` if there is no move.
    pub(super) index: u32,
    pub(super) notes: N,
}

/// In place of a move's index: the game is over, so the answer is exact.
pub(super) const ENDED: u32 = u32::MAX;
