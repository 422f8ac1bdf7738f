//! Two impartial games played side by side.

use std::ops::ControlFlow;

use crate::{Game, Impartial, Outcome, Step};

/// Two games side by side: move in either, and lose when you can move in neither.
///
/// It is a game like any other, and sums nest. [`Grundy`](crate::Grundy) solves each part by
/// itself; the other engines search the product. In a position, `None` is a part left out.
///
/// ```
/// use game_core::{Game, Grundy, Impartial, Outcome, Step, Sum, SumMove};
/// use std::ops::ControlFlow;
///
/// struct Heap(u32);
///
/// impl Game for Heap {
///     type Position = u32;
///     type Move = u32;
///     type Value = Outcome;
///
///     fn start(&self) -> u32 {
///         self.0
///     }
///     fn moves(&self, &heap: &u32, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
///         (1..=heap).try_for_each(visit)
///     }
///     fn play(&self, heap: &u32, take: &u32) -> Step<u32, Outcome> {
///         Step::to(heap - take)
///     }
///     fn end(&self, _: &u32) -> Outcome {
///         Outcome::Loss
///     }
/// }
///
/// impl Impartial for Heap {}
///
/// let game = Sum::new(Heap(300), Heap(256));
/// let mut values = Grundy::new(&game).solve()?;
/// assert_eq!(values.value(), 300 ^ 256);
/// assert_eq!(values.winning_move()?, Some(SumMove::Left(44)));
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sum<A, B> {
    left: A,
    right: B,
}

/// A move in one part of a [`Sum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SumMove<L, R> {
    /// A move in the first game.
    Left(L),
    /// A move in the second game.
    Right(R),
}

impl<A: Impartial, B: Impartial> Sum<A, B> {
    /// The sum of two games, each at its start.
    pub fn new(left: A, right: B) -> Self {
        Self { left, right }
    }
}

fn play_part<G: Impartial>(
    game: &G,
    part: Option<&G::Position>,
    mv: &G::Move,
) -> Step<Option<G::Position>, Outcome> {
    part.map_or(Step::to(None), |part| game.play(part, mv).map(Some))
}

impl<A: Impartial, B: Impartial> Game for Sum<A, B> {
    type Position = (Option<A::Position>, Option<B::Position>);
    type Move = SumMove<A::Move, B::Move>;
    type Value = Outcome;

    fn start(&self) -> Self::Position {
        (Some(self.left.start()), Some(self.right.start()))
    }

    fn moves(
        &self,
        (left, right): &Self::Position,
        mut visit: impl FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        left.iter().try_for_each(|left| self.left.moves(left, |mv| visit(SumMove::Left(mv))))?;
        right.iter().try_for_each(|right| self.right.moves(right, |mv| visit(SumMove::Right(mv))))
    }

    fn play(
        &self,
        (left, right): &Self::Position,
        mv: &Self::Move,
    ) -> Step<Self::Position, Outcome> {
        match mv {
            SumMove::Left(mv) => {
                play_part(&self.left, left.as_ref(), mv).map(|left| (left, right.clone()))
            }
            SumMove::Right(mv) => {
                play_part(&self.right, right.as_ref(), mv).map(|right| (left.clone(), right))
            }
        }
    }

    /// A loss in normal play. Any other end of a part shows here, so that `Grundy` refuses it.
    fn end(&self, (left, right): &Self::Position) -> Outcome {
        let left = left.as_ref().map(|left| self.left.end(left));
        left.max(right.as_ref().map(|right| self.right.end(right))).unwrap_or(Outcome::Loss)
    }

    fn canonical(&self, (left, right): Self::Position) -> Self::Position {
        (left.map(|left| self.left.canonical(left)), right.map(|right| self.right.canonical(right)))
    }

    // There are no `value_bounds`: who wins each part does not say who wins the sum.

    fn estimated_positions(&self) -> Option<u64> {
        Some(self.left.estimated_positions()?.saturating_mul(self.right.estimated_positions()?))
    }

    fn allocated_bytes(&self, (left, right): &Self::Position) -> usize {
        left.as_ref().map_or(0, |left| self.left.allocated_bytes(left))
            + right.as_ref().map_or(0, |right| self.right.allocated_bytes(right))
    }
}

impl<A: Impartial, B: Impartial> Impartial for Sum<A, B> {
    fn split(&self, position: &Self::Position) -> Option<[Self::Position; 2]> {
        match position {
            (Some(left), Some(right)) => {
                Some([(Some(left.clone()), None), (None, Some(right.clone()))])
            }
            (Some(left), None) => Some(self.left.split(left)?.map(|part| (Some(part), None))),
            (None, Some(right)) => Some(self.right.split(right)?.map(|part| (None, Some(part)))),
            (None, None) => None,
        }
    }
}
