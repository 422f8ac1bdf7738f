//! The engine for grids. Its loops are those of [`table`](super::table).
//!
//! | Module | Holds |
//! |---|---|
//! | `bounds` | the grid's box, and where a move lands in it |
//! | `memo` | a search in an array, for moves that fit no order |
//! | `solver` | the solver over either, and why a cell has no value |
//! | `mapped` | a grid for a game whose positions are not points |

mod bounds;
mod mapped;
mod memo;
mod solver;

pub(crate) use bounds::Bounds;
use mapped::{Mapped, ThroughGrid};
use solver::GridSolver;

use crate::{Error, Game, Grid, Limits, Point, Solution};

/// The fast engine for a [`Grid`]: it fills an array in the nested loops of a hand-written DP.
///
/// It works out the order and direction of the loops from the moves, keeps only the rows that
/// they reach, and shares wide rows among rayon's threads. Time is linear in the number of
/// moves in all cells. If no order of loops fits, it searches from the start with the whole array
/// as its memo. A line of play recomputes dropped rows from checkpoints; questions that jump about
/// get the whole table, if that fits.
///
/// A cell has no value if a move from it leaves the grid or the positions, overflows or leads
/// round a cycle, or leads to a cell that has none. That is an error only when such a cell is
/// asked for. In a win/lose game, the moves after a winning one are not looked at.
///
/// ```
/// use game_core::{Game, Grid, Outcome, Step, Tabulate};
/// use std::ops::ControlFlow;
///
/// /// Take one counter from either of two heaps, or from both.
/// struct King(u32, u32);
///
/// impl Game for King {
///     type Position = (u32, u32);
///     type Move = (u32, u32);
///     type Value = Outcome;
///
///     fn start(&self) -> (u32, u32) {
///         (self.0, self.1)
///     }
///     fn moves(&self, &(a, b): &(u32, u32), visit: impl FnMut((u32, u32)) -> ControlFlow<()>) -> ControlFlow<()> {
///         [(1, 0), (0, 1), (1, 1)].into_iter().filter(|&(x, y)| x <= a && y <= b).try_for_each(visit)
///     }
///     fn play(&self, (a, b): &(u32, u32), (x, y): &(u32, u32)) -> Step<(u32, u32), Outcome> {
///         Step::to((a - x, b - y))
///     }
///     fn end(&self, _: &(u32, u32)) -> Outcome {
///         Outcome::Loss
///     }
/// }
///
/// impl Grid for King {
///     fn corners(&self) -> [(u32, u32); 2] {
///         [(0, 0), self.start()]
///     }
/// }
///
/// assert_eq!(Tabulate::new(&King(1000, 999)).solve()?.best_moves()?, [(0, 1)]);
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Tabulate<'g, G> {
    game: &'g G,
    limits: Limits,
}

impl<'g, G: Game + Sync> Tabulate<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new() }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error>
    where
        G: Grid,
    {
        Solution::new(self.game, &self.limits, |meter| GridSolver::new(self.game, meter))
    }

    /// Solves a game whose positions are no [`Point`]s, but stand for some.
    ///
    /// `cell` gives a position's place in the grid with these `corners`. `position` is its inverse,
    /// and `None` for a cell that is no position.
    pub fn solve_mapped<P: Point + 'g>(
        self,
        corners: [P; 2],
        cell: impl Fn(&G::Position) -> P + Sync + 'g,
        position: impl Fn(&P) -> Option<G::Position> + Sync + 'g,
    ) -> Result<Solution<'g, G>, Error> {
        let mapped = Mapped { game: self.game, corners, cell, position };
        Solution::new(self.game, &self.limits, |meter| ThroughGrid::new(mapped, meter))
    }
}
