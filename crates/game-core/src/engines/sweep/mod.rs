//! The engine for layers. Read its parts in this order:
//!
//! | Module | Holds |
//! |---|---|
//! | `kernel` | the value of one slot, behind a guard against overflow |
//! | `careful` | the same for a whole layer, with every check, for wherever the guard has doubts |
//! | `shape`, `table` | the sizes of the layers; the window of them that is held, and checkpoints |
//! | `narrow` | layers of a few slots, in one flat ring |
//! | `wide`, `stretch`, `slots` | wide layers, an array each; that array; the vector loop over it |
//! | `tiles` | threads that climb many layers without meeting |
//! | `pace` | the choices that are made by the clock |

mod careful;
mod kernel;
mod narrow;
mod pace;
mod shape;
mod slots;
mod stretch;
mod table;
mod tiles;
mod wide;
#[cfg(test)]
mod wide_sweeps;

use std::ops::ControlFlow;

pub(crate) use careful::{checked_slot, slot_below};
use table::KeptLayers;

use crate::lane::Encoded;
use crate::of_game::LaneOf;
use crate::solving::PositionValue;
use crate::{Error, Game, Layered, Limits, Meter, Scope, Solution, Solver};

/// The expert's engine, for a [`Layered`] game: dense arrays, filled from the lowest layer up.
///
/// It beats [`Tabulate`](crate::Tabulate) only where the compiler vectorises a layer.
///
/// It keeps only [`reach`](Layered::reach) layers, vectorises for the processor it runs on, and
/// shares wide layers among rayon's threads. Time is linear in the number of moves in all slots,
/// and memory is `reach + 1` layers. A question about a layer that it has dropped, and so a line
/// of play, recomputes from checkpoints: a few times the time, and a few dozen layers more.
///
/// ```
/// use game_core::{Game, Layered, Step, Sweep};
/// use std::ops::ControlFlow;
///
/// /// Take the last coin or the last two; the position is the number left.
/// struct Row(Vec<i32>);
///
/// impl Game for Row {
///     type Position = usize;
///     type Move = usize;
///     type Value = i32;
///
///     fn start(&self) -> usize {
///         self.0.len()
///     }
///     #[inline]
///     fn moves(&self, left: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
///         (1..=2).filter(|take| take <= left).try_for_each(visit)
///     }
///     #[inline]
///     fn play(&self, &left: &usize, take: &usize) -> Step<usize, i32> {
///         Step::to(left - take).gain(self.0[left - take..left].iter().sum())
///     }
///     fn end(&self, _: &usize) -> i32 {
///         0
///     }
/// }
///
/// impl Layered for Row {
///     fn layers(&self) -> usize {
///         self.0.len() + 1
///     }
///     fn width(&self, _: usize) -> usize {
///         1
///     }
///     fn at(&self, layer: usize, _: usize) -> Option<usize> {
///         Some(layer)
///     }
///     fn slot(&self, &left: &usize) -> (usize, usize) {
///         (left, 0)
///     }
///     fn reach(&self) -> usize {
///         2
///     }
/// }
///
/// assert_eq!(Sweep::new(&Row(vec![4, 2, 1])).solve()?.value(), -1);
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Sweep<'g, G> {
    game: &'g G,
    limits: Limits,
}

impl<'g, G: Layered + Sync> Sweep<'g, G> {
    /// An engine for `game`, without limits.
    pub fn new(game: &'g G) -> Self {
        Self { game, limits: Limits::new() }
    }

    /// Sets the limits.
    pub fn limits(self, limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..self }
    }

    /// Solves the game from its start.
    pub fn solve(self) -> Result<Solution<'g, G>, Error> {
        Solution::new(self.game, &self.limits, |meter| KeptLayers::new(self.game, meter))
    }
}

impl<'g, G: Game<Value = i64>> Sweep<'g, G> {
    /// Solves the game by sweeping `narrow`, the same game with `i32` values.
    ///
    /// Twice as many values then fit in a vector and in the cache. If one does not fit in an
    /// `i32`, the result is [`Error::Overflow`].
    pub fn solve_narrowed<N>(self, narrow: N) -> Result<Solution<'g, G>, Error>
    where
        N: Layered<Position = G::Position, Value = i32> + Sync + 'g,
    {
        Solution::new(self.game, &self.limits, |meter| {
            Ok(Narrowed { table: KeptLayers::new(&narrow, meter)?, narrow })
        })
    }
}

impl<G: Layered + Sync> Solver<G> for KeptLayers<LaneOf<G>> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self.look_up(game, position, meter).map(G::Value::decode)
    }

    fn scope(&self) -> Scope {
        Scope::Slots
    }

    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        for layer in 0..game.layers() {
            for index in 0..game.width(layer) {
                meter.tick(1)?;
                let Some(position) = game.at(layer, index) else { continue };
                let value = self.value_of(game, &position, meter)?;
                if visit(PositionValue::new(&position, value, None)).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

struct Narrowed<N> {
    narrow: N,
    table: KeptLayers<i32>,
}

impl<G: Game<Value = i64>, N: Layered<Position = G::Position, Value = i32> + Sync> Solver<G>
    for Narrowed<N>
{
    fn value_of(&mut self, _: &G, position: &G::Position, meter: &mut Meter) -> Result<i64, Error> {
        self.table.value_of(&self.narrow, position, meter).map(i64::from)
    }

    fn scope(&self) -> Scope {
        Scope::Slots
    }

    fn for_each_position(
        &mut self,
        _: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let mut widen = |entry: PositionValue<'_, N>| {
            visit(PositionValue::new(entry.position(), entry.value().into(), None))
        };
        self.table.for_each_position(&self.narrow, &mut widen, meter)
    }
}
