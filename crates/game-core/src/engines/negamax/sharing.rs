//! How searches of one root keep out of each other's way.
//!
//! All begin at the root. Once a position's likeliest moves have failed, a search puts off any move
//! at which another is busy, and takes the next. Results pass between them only through the table.

use super::frame::{Child, Frame};
use super::key::{Address, Key};
use super::knowledge::{Recalled, View};
use super::moves::Waiting;
use super::null_window::Search;
use super::payoff::MOST_DEPTH;
use crate::{Error, Game};

/// Once so many moves have failed, the rest are expected to.
const FAILURES: u8 = 3;

/// The positions that other searches had open when they last paused, in order.
#[derive(Default)]
pub(super) struct Busy(Vec<Address>);

impl Busy {
    pub(super) fn add<G: Game>(&mut self, search: &Search<G>) {
        self.0.extend(search.frames.iter().take(MOST_DEPTH).map(|frame| frame.own.address));
        self.0.sort_unstable();
    }

    #[inline(always)]
    pub(super) fn holds(&self, address: Address) -> bool {
        self.0.binary_search(&address).is_ok()
    }
}

impl<G: Game> Frame<G> {
    #[inline(always)]
    pub(super) fn seems_short(&self) -> bool {
        self.seems_short || self.searched >= FAILURES
    }

    /// Whether another of the top frame's moves is worth searching in the place of `child`.
    #[inline]
    pub(super) fn may_defer(&self, child: &Child<G>, waiting: &Waiting<G>) -> bool {
        self.may_defer_to(child, &waiting.children[self.first_child as usize..])
    }

    fn may_defer_to(&self, child: &Child<G>, others: &[Child<G>]) -> bool {
        let has_other = others.last().is_some_and(|other| !other.is_deferred);
        self.searched > 0 && self.seems_short() && !child.is_deferred && has_other
    }
}

impl<G: Game> Waiting<G> {
    /// Puts `child` behind the others from `first` on.
    #[cold]
    pub(super) fn defer(&mut self, game: &G, first: u32, child: Child<G>) -> Result<(), Error> {
        self.push(game, Child { is_deferred: true, ..child })?;
        self.children[first as usize..].rotate_right(1);
        Ok(())
    }
}

impl<G: Game> Search<G> {
    /// Leaves the first position on its path that another search has answered, or that it may leave to
    /// one that is `busy` there.
    pub(super) fn catch_up<K: Key<G::Position>>(
        &mut self,
        view: &View<'_, G, K>,
        busy: &Busy,
    ) -> Result<(), Error> {
        let is_needless = |pair: &[Frame<G>]| {
            let (below, Frame { own, tally, first_child, .. }) = (&pair[0], &pair[1]);
            let others = &self.waiting.children[below.first_child as usize..*first_child as usize];
            matches!(view.look_up(&own.position, own.address, tally.target), Recalled::Answer(_))
                || busy.holds(own.address) && below.may_defer_to(own, others)
        };
        let Some(depth) = self.frames.windows(2).take(MOST_DEPTH).position(is_needless) else {
            return Ok(());
        };
        while self.frames.len() > depth + 2 {
            self.pop(view.game);
        }
        let Frame { own, tally, .. } = self.pop(view.game);
        let below = &mut self.frames[depth];
        match view.look_up(&own.position, own.address, tally.target) {
            Recalled::Answer(answer) => {
                below.searched = below.searched.saturating_add(1);
                below.tally.add(&own, answer);
                Ok(())
            }
            Recalled::Open(_) => self.waiting.defer(view.game, below.first_child, own),
        }
    }
}
