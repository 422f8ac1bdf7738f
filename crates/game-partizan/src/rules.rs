//! The rules of a partizan game, as a trait and as closures.

use std::fmt::{self, Debug};
use std::ops::ControlFlow;

use game_core::Position;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Position)]
pub enum Side {
    /// The one for whom positive forms are good.
    Left,
    /// The other.
    Right,
}

impl Side {
    /// Both, Left first.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self, f)
    }
}

/// A game in which each side has its own moves, and whoever cannot move loses.
///
/// A position does not say whose turn it is. Play must end, even if one side makes many moves in a row.
pub trait Partizan {
    /// All that decides the moves of both sides.
    type Position: Position;
    /// What a move is called.
    type Move: Clone + Eq + Debug;

    /// Where play begins.
    fn start(&self) -> Self::Position;

    /// Visits each move of a `side` with the position after it, always in the same order.
    fn moves(
        &self,
        position: &Self::Position,
        side: Side,
        visit: impl FnMut(Self::Move, Self::Position) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// The positions that side by side are this one, or `None` if it is all of a piece.
    ///
    /// It is first compared with the rules on some small positions, as is `canonical`.
    fn split(&self, position: &Self::Position) -> Option<Vec<Self::Position>> {
        let _ = position;
        None
    }

    /// The one position that stands for all its symmetric twins. Each side must keep its own moves.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }

    /// A position in a message.
    fn debug_position(&self, position: &Self::Position) -> String {
        format!("{position:?}")
    }

    /// Like `split`, for a position that is a sum by its making. It is not tested.
    #[doc(hidden)]
    fn summands(&self, _: &Self::Position) -> Option<Vec<Self::Position>> {
        None
    }

    /// The Grundy value of a summand that is known to be impartial.
    #[doc(hidden)]
    fn grundy(&self, _: &Self::Position) -> Option<u64> {
        None
    }

    /// Whether `split` or `canonical` may do anything in this summand.
    #[doc(hidden)]
    fn may_simplify(&self, _: &Self::Position) -> bool {
        true
    }
}

type Moves<'c, P, M> = Box<dyn Fn(&P, Side, &mut Vec<(M, P)>) + Send + Sync + 'c>;
type OfPosition<'c, P, T> = Option<Box<dyn Fn(&P) -> T + Send + Sync + 'c>>;

/// The game that [`closures`] makes.
#[must_use]
pub struct Closures<'c, P, M> {
    start: P,
    moves: Moves<'c, P, M>,
    split: OfPosition<'c, P, Vec<P>>,
    canonical: OfPosition<'c, P, P>,
}

/// A game whose closure adds each move of a side to a list, as its name and the position after it.
/// The [crate's front page](crate) has an example.
pub fn closures<'c, P: Position, M: Clone + Eq + Debug>(
    start: P,
    moves: impl Fn(&P, Side, &mut Vec<(M, P)>) + Send + Sync + 'c,
) -> Closures<'c, P, M> {
    Closures { start, moves: Box::new(moves), split: None, canonical: None }
}

impl<'c, P, M> Closures<'c, P, M> {
    /// Gives the positions that side by side are a position; or only itself, if it has no parts.
    pub fn with_split(self, split: impl Fn(&P) -> Vec<P> + Send + Sync + 'c) -> Self {
        Self { split: Some(Box::new(split)), ..self }
    }

    /// See [`Partizan::canonical`].
    pub fn with_canonical(self, canonical: impl Fn(&P) -> P + Send + Sync + 'c) -> Self {
        Self { canonical: Some(Box::new(canonical)), ..self }
    }
}

impl<P: Position, M: Clone + Eq + Debug> Partizan for Closures<'_, P, M> {
    type Position = P;
    type Move = M;

    fn start(&self) -> P {
        self.start.clone()
    }

    fn moves(
        &self,
        position: &P,
        side: Side,
        mut visit: impl FnMut(M, P) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut all = Vec::new();
        (self.moves)(position, side, &mut all);
        all.into_iter().try_for_each(|(name, next)| visit(name, next))
    }

    fn split(&self, position: &P) -> Option<Vec<P>> {
        self.split.as_ref().map(|split| split(position))
    }

    fn canonical(&self, position: P) -> P {
        self.canonical.as_ref().map(|canonical| canonical(&position)).unwrap_or(position)
    }

    fn may_simplify(&self, _: &P) -> bool {
        self.split.is_some() || self.canonical.is_some()
    }
}

impl<P: Debug, M> Debug for Closures<'_, P, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Closures").field("start", &self.start).finish_non_exhaustive()
    }
}
