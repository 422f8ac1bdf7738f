//! The traits that a game implements.

use std::fmt::Debug;
use std::ops::{ControlFlow, RangeInclusive};

use crate::{Candidate, Error, Outcome, Point, Position, Step, Value};

/// The rules of a two-player, zero-sum game of perfect information.
///
/// Values are always the mover's. A game whose sides have different moves puts the side into its
/// position. Rules that can fail call [`raise`](crate::raise). The [crate's front page](crate) has a whole example.
pub trait Game {
    /// A state of play.
    type Position: Position;
    /// A choice open to the mover.
    type Move: Clone + Eq + Debug;
    /// [`Outcome`] if the game is won or lost; `i32` or `i64` if it is scored.
    type Value: Value;

    /// The position in which the first player moves.
    fn start(&self) -> Self::Position;

    /// Passes each legal move to `visit`, always in the same order, until `visit` breaks.
    ///
    /// A typical body is `(1..=heap.min(2)).try_for_each(visit)`.
    fn moves(
        &self,
        position: &Self::Position,
        visit: impl FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// What a legal move leads to.
    fn play(&self, position: &Self::Position, mv: &Self::Move)
    -> Step<Self::Position, Self::Value>;

    /// The value of `position` for a player who has no move in it.
    fn end(&self, position: &Self::Position) -> Self::Value;

    /// Like [`play`](Self::play), but it changes `position` itself.
    ///
    /// Where a position is long and a move changes little of it, this spares
    /// [`Solution::for_each_move`](crate::Solution::for_each_move) a copy at each ply.
    #[inline]
    fn play_in_place(
        &self,
        position: &mut Self::Position,
        mv: &Self::Move,
    ) -> Step<(), Self::Value> {
        self.play(position, mv).map(|next| *position = next)
    }

    /// The one position that stands for `position` and all its symmetric twins.
    ///
    /// The engines then solve each class once; [`Tabulate`](crate::Tabulate) and
    /// [`Sweep`](crate::Sweep) ignore it.
    /// Reported moves are always legal in the real position.
    #[inline]
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }

    /// The least and the most that `position` can be worth to its mover, if that is cheap to say.
    ///
    /// [Alpha-beta](crate::Negamax::alpha_beta) skips every position whose bounds already decide
    /// what it asks; no other engine reads them. Where the planner chooses alpha-beta, it first tests
    /// them on a sample. They must hold in ended games too. Wrong ones may still give a wrong answer,
    /// and [`check_rules`](crate::check_rules) finds them.
    #[inline]
    fn value_bounds(&self, position: &Self::Position) -> Option<RangeInclusive<Self::Value>> {
        let _ = position;
        None
    }

    /// Roughly how many positions play can reach from the start; `u64::MAX` for more than that.
    ///
    /// With it, the engines that visit every position size their tables once, and refuse at once
    /// a job that cannot fit. A search that prunes may need far fewer, and ignores it.
    fn estimated_positions(&self) -> Option<u64> {
        None
    }

    /// The bytes that `position` owns outside itself, for the memory limit, if it [cannot tell](Position::owned_bytes).
    #[inline]
    fn allocated_bytes(&self, position: &Self::Position) -> usize {
        position.owned_bytes()
    }

    /// How an error shows `position`, for a game that packs its positions.
    fn debug_position(&self, position: &Self::Position) -> String {
        format!("{position:?}")
    }

    /// Sentences about the rules themselves, for [`Solution::explain`](crate::Solution::explain).
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// Solvers that suit this game better than a search, the fastest first. [`solve`](crate::solve)
    /// and the [`Planner`](crate::Planner) choose among these too.
    fn solvers<'c>(&self) -> Vec<Candidate<'c, Self>>
    where
        Self: Sized + 'c,
    {
        Vec::new()
    }

    /// What listing one move costs a search that only counts them, where plain Rust has 1 and playing a move has 6.
    #[doc(hidden)]
    #[inline]
    fn work_of_reply(&self) -> u64 {
        1
    }

    /// The number of moves of `position`, up to `most`.
    #[doc(hidden)]
    #[inline(always)]
    fn count_moves(&self, position: &Self::Position, most: u32) -> u32 {
        let mut count = 0_u32;
        let _ = self.moves(
            position,
            #[inline(always)]
            |_| {
                count = count.saturating_add(1);
                if count < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        count.min(most)
    }

    /// Comes before each answer. Rules that run in a translation check here what they have said so far.
    #[doc(hidden)]
    #[inline]
    fn confirm(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// A win/lose game in which both sides have the same moves. This unlocks [`Grundy`](crate::Grundy).
pub trait Impartial: Game<Value = Outcome> {
    /// Two smaller positions that, played side by side, are `position`, if there are such.
    ///
    /// Its Grundy value is then the xor of theirs, which
    /// [`check_impartial_rules`](crate::check_impartial_rules) verifies.
    #[inline]
    fn split(&self, position: &Self::Position) -> Option<[Self::Position; 2]> {
        let _ = position;
        None
    }
}

/// A game whose positions are a few small numbers. This unlocks [`Tabulate`](crate::Tabulate),
/// which has an example.
pub trait Grid: Game<Position: Point> {
    /// The lowest and the highest cell, both included, of a box that holds every position that
    /// play can reach. It may hold other cells too.
    fn corners(&self) -> [Self::Position; 2];

    /// Whether `cell` is a position. The rules never see one that is not, so say no wherever they
    /// could panic.
    #[inline]
    fn is_position(&self, cell: &Self::Position) -> bool {
        let _ = cell;
        true
    }
}

/// A game whose positions lie in numbered layers, with every move leading to a lower layer.
///
/// This is the expert's alternative to [`Grid`], and unlocks [`Sweep`](crate::Sweep). Mark these methods and those of
/// [`Game`] `#[inline]`: the sweep vectorises only when it can see through them.
pub trait Layered: Game {
    /// How many layers there are.
    fn layers(&self) -> usize;

    /// How many slots `layer` has.
    fn width(&self, layer: usize) -> usize;

    /// The position in a slot, or `None` if the slot is unused.
    ///
    /// No move may lead to an unused slot. [`check_layered_rules`](crate::check_layered_rules)
    /// finds one that does, and so does the sweep in a debug build.
    fn at(&self, layer: usize, index: usize) -> Option<Self::Position>;

    /// The layer and index of `position`: the inverse of [`at`](Self::at).
    fn slot(&self, position: &Self::Position) -> (usize, usize);

    /// The most layers that one move drops. The sweep keeps only this many.
    #[inline]
    fn reach(&self) -> usize {
        usize::MAX
    }
}
