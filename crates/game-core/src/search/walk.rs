//! A depth-first walk that visits every position once and backs results up to the root.

use std::hash::Hash;

use super::{Cursor, Frontier, Id, Memo, hash};
use crate::of_game::shown;
use crate::solving::catch;
use crate::{Error, Game, Meter, Step};

/// After a trial a walk keeps what it has found, if that is fewer positions than this.
const MOST_KEPT: Id = 1 << 21;

/// How a [`Walk`] makes the result of a position from those of its moves.
pub(crate) trait Backup<G: Game> {
    /// What the memo's key holds beside the position.
    type Tag: Copy + Eq + Hash;
    /// The result of a position, and its tally while moves are being added.
    type Result: Copy + PartialEq;
    /// No result: the tally before the first move, and the mark of a position on the stack.
    const NONE: Self::Result;

    /// The tag of the position after a step.
    fn tag_after(tag: Self::Tag, again: bool) -> Self::Tag;

    /// Adds one step from `key`, which leads to a position with the result `next`.
    fn add(
        &mut self,
        game: &G,
        key: &(G::Position, Self::Tag),
        tally: Self::Result,
        step: Step<(), G::Value>,
        next: Self::Result,
    ) -> Result<Self::Result, Error>;

    /// The result of `key` from its last tally, which is `NONE` if it has no move.
    fn close(
        &mut self,
        game: &G,
        key: &(G::Position, Self::Tag),
        tally: Self::Result,
    ) -> Result<Self::Result, Error>;
}

type MemoOf<G, B> = Memo<(<G as Game>::Position, <B as Backup<G>>::Tag), <B as Backup<G>>::Result>;

/// A memoized search without pruning, on an explicit stack.
pub(crate) struct Walk<G: Game, B: Backup<G>> {
    memo: MemoOf<G, B>,
    /// Whether a search is under way, or else has been left by a panic.
    is_searching: bool,
}

struct Frame<R, V> {
    id: Id,
    cursor: Cursor,
    tally: R,
    /// The step that led here from the frame below.
    arrival: Step<(), V>,
}

impl<G: Game, B: Backup<G>> Walk<G, B> {
    /// A walk that expects `positions`, and refuses at once if they cannot fit.
    pub(crate) fn new(game: &G, positions: Option<u64>, meter: &mut Meter) -> Result<Self, Error> {
        let mut memo = Memo::new(meter);
        if let Some(positions) = positions {
            meter.require(MemoOf::<G, B>::bytes_for(
                positions,
                game.allocated_bytes(&game.start()),
            ))?;
            meter.expect(positions);
            memo.reserve(positions, meter)?;
        }
        Ok(Self { memo, is_searching: false })
    }

    pub(crate) fn known(&self, game: &G, position: &G::Position, tag: B::Tag) -> Option<B::Result> {
        let id = self.memo.find(&(game.canonical(position.clone()), tag))?;
        Some(*self.memo.get(id)).filter(|_| !self.is_searching)
    }

    pub(crate) fn results(&self) -> impl ExactSizeIterator<Item = (&G::Position, B::Result)> {
        (0..self.memo.len()).map(|id| (&self.memo.key(id).0, *self.memo.get(id)))
    }

    pub(crate) fn result_of(
        &mut self,
        game: &G,
        position: &G::Position,
        tag: B::Tag,
        backup: B,
        meter: &mut Meter,
    ) -> Result<B::Result, Error> {
        if let Some(result) = self.known(game, position, tag) {
            return Ok(result);
        }
        let root = (game.canonical(position.clone()), tag);
        if std::mem::replace(&mut self.is_searching, true) {
            self.memo = Memo::new(meter);
        }
        let first = self.memo.len();
        // An abandoned search leaves positions marked as being on the stack.
        let result = catch(|| self.search(game, root, backup, meter));
        self.is_searching = false;
        result.inspect_err(|error: &Error| {
            let may_go_on =
                *error == Error::TrialOver && self.memo.is_whole() && self.memo.len() < MOST_KEPT;
            if error.is_of_rules() || may_go_on {
                let allocated = |key: &(G::Position, _)| game.allocated_bytes(&key.0);
                self.memo.retain_from(first, |&result| result != B::NONE, allocated);
            } else {
                self.memo = Memo::new(meter);
            }
        })
    }

    fn search(
        &mut self,
        game: &G,
        root: (G::Position, B::Tag),
        mut backup: B,
        meter: &mut Meter,
    ) -> Result<B::Result, Error> {
        let enter = |id, arrival| Frame { id, cursor: Cursor::default(), tally: B::NONE, arrival };
        let (mut stack, mut frontier, memo) =
            (meter.buffer(), Frontier::new(meter), &mut self.memo);
        let root = memo.insert(hash(&root), game.allocated_bytes(&root.0), root, B::NONE, meter)?;
        let mut top = enter(root, Step::to(()));
        loop {
            let key = memo.key(top.id);
            let unsolved = frontier.find_map(
                game,
                &key.0,
                &mut top.cursor,
                meter,
                #[inline(always)]
                |step, _| {
                    let (position, step) = step.split();
                    let next = (position, B::tag_after(key.1, step.is_again()));
                    let next_hash = hash(&next);
                    let Some(id) = memo.find_hashed(next_hash, &next) else {
                        return Ok(Some((next_hash, next, step)));
                    };
                    if *memo.get(id) == B::NONE {
                        return Err(Error::cycle(&shown(game, &memo.key(id).0)));
                    }
                    top.tally = backup.add(game, key, top.tally, step, *memo.get(id))?;
                    Ok(None)
                },
            )?;
            if let Some((next_hash, next, step)) = unsolved {
                stack.push(top)?;
                top = enter(
                    memo.insert(next_hash, game.allocated_bytes(&next.0), next, B::NONE, meter)?,
                    step,
                );
                meter.tick(1)?;
                continue;
            }
            let (result, arrival) = (backup.close(game, key, top.tally)?, top.arrival);
            *memo.get_mut(top.id) = result;
            meter.advance(1)?;
            let Some(parent) = stack.pop() else { return Ok(result) };
            top = parent;
            top.tally = backup.add(game, memo.key(top.id), top.tally, arrival, result)?;
        }
    }
}
