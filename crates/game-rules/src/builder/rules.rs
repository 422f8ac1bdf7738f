//! Finished rules, which are a game.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{ControlFlow, RangeInclusive};

use game_core::{Candidate, Error, Game, Outcome, Planner, Solution, Step, Value, raise};

use super::function::Function;
use super::moves::{Moves, NUMBERS_A_NAME};
use super::number::Number;
use crate::{
    AXES, Axis, Backend, Cell, Edge, Emit, Ending, Fault, Program, Region, Statement, Table,
    Tabular, Tree,
};

/// The rules of a game whose position is `N` integers. `V` is `i64` if it is scored, and else [`Outcome`].
///
/// They are a [`Game`], for any engine; but only [`solve`](Self::solve) and [`planner`](Self::planner)
/// also have the table. Where they divide by zero, read outside a list or pass 64 bits, a question
/// that needs that position returns an error which names it. The [crate's front page](crate) has an example.
#[derive(Debug)]
pub struct Rules<const N: usize, V = i64> {
    start: [i64; N],
    program: Program,
    names: Vec<&'static str>,
    grid: Option<Region>,
    value: PhantomData<V>,
}

impl<const N: usize> Rules<N, i64> {
    /// A game with points. `write` gets the position, and adds its moves. A player who has none gains 0.
    pub fn scored(
        start: [impl TryInto<i64>; N],
        write: impl FnOnce([Number; N], &mut Moves<N, i64>),
    ) -> Result<Self, Error> {
        Self::new(start, write, 0)
    }
}

impl<const N: usize> Rules<N, Outcome> {
    /// A game without points. `write` gets the position, and adds its moves. A player who has none loses.
    ///
    /// ```
    /// use game_core::Outcome;
    /// use game_rules::Rules;
    ///
    /// // Take a square number of counters.
    /// let game = Rules::win_lose([1000], |[heap], moves| {
    ///     moves.for_range(1, heap.isqrt(), |root, moves| {
    ///         moves.add("take", [heap - root * root]).number(root * root);
    ///     });
    /// })?;
    /// let mut solution = game.solve()?;
    /// assert_eq!(solution.value_of(&[34])?, Outcome::Loss);
    /// assert_eq!(solution.best_moves_of(&[29], 1)?[0].to_string(), "take 9");
    /// # Ok::<(), game_core::Error>(())
    /// ```
    pub fn win_lose(
        start: [impl TryInto<i64>; N],
        write: impl FnOnce([Number; N], &mut Moves<N, Outcome>),
    ) -> Result<Self, Error> {
        Self::new(start, write, -1)
    }
}

impl<const N: usize, V: Value> Rules<N, V> {
    fn new(
        start: [impl TryInto<i64>; N],
        write: impl FnOnce([Number; N], &mut Moves<N, V>),
        end: i64,
    ) -> Result<Self, Error> {
        const { assert!(1 <= N && N <= AXES, "a position has one to eight numbers") };
        let start: Option<Vec<_>> =
            start.into_iter().map(|number| number.try_into().ok()).collect();
        let start = start.and_then(|start| start.try_into().ok());
        let start = start
            .ok_or_else(|| Error::invalid_input("the start passes 63 bits; use smaller numbers"))?;
        let (function, position) = Function::new(Vec::new());
        let mut moves = Moves::new(function);
        write(position, &mut moves);
        let (body, columns) = moves.function.finish()?;
        let tree =
            Tree { coordinates: N, moves: body, ending: Ending::Constant(end), columns, memory: 0 };
        let program = Program::new(tree, Backend::Fastest)?;
        Ok(Self { start, program, names: moves.names, grid: None, value: PhantomData })
    }

    /// Sets the value for a player who has no move: what that player still gains, or an [`Outcome`].
    pub fn ending<E: Into<Number>>(
        self,
        end: impl FnOnce([Number; N]) -> E,
    ) -> Result<Self, Error> {
        let (mut function, position) = Function::new(self.program.tree.columns.clone());
        let value = end(position).into();
        let value = function.atom(if V::HAS_POINTS { value } else { value.min(1).max(-1) });
        function.push(Statement::Emit(Emit::new(Vec::new(), value, 0.into())));
        let (body, columns) = function.finish()?;
        let ending = if let crate::Atom::Constant(value) = value {
            Ending::Constant(value)
        } else {
            Ending::Function(body)
        };
        Ok(Self {
            program: Program::new(
                Tree { ending, columns, ..self.program.tree },
                self.program.backend,
            )?,
            ..self
        })
    }

    /// Says that play stays within these ranges. None is needed to solve the game. With one,
    /// [`Solution::for_each_position`] lists all its cells, and a move out of it is an error.
    pub fn grid(self, ranges: [RangeInclusive<i64>; N]) -> Result<Self, Error> {
        let axis = |range: RangeInclusive<i64>| {
            let (first, last) = range.into_inner();
            (-(1 << 62) < first && last < 1 << 62).then(|| Axis {
                first,
                step: 1,
                len: last - first + 1,
            })
        };
        let grid = ranges.into_iter().map(axis).collect::<Option<_>>().map(Region::new);
        match grid.filter(|grid| grid.contains(&self.start)) {
            None => {
                Err(Error::invalid_input("a grid must hold the start, and stay within 2^62 of 0"))
            }
            grid => Ok(Self { grid, ..self }),
        }
    }

    #[doc(hidden)]
    pub fn backend(self, backend: Backend) -> Result<Self, Error> {
        Ok(Self { program: Program::new(self.program.tree, backend)?, ..self })
    }

    /// Solves the game by a table or a search, as `game_core::solve` does.
    pub fn solve(&self) -> Result<Solution<'_, Self>, Error> {
        self.planner().solve()
    }

    /// The planner behind [`solve`](Self::solve), to give it limits.
    pub fn planner(&self) -> Planner<'_, Self> {
        Planner::new(self)
    }

    /// The solver `tabulate`, for a `Description` of the game.
    pub fn tabulate() -> Candidate<'static, Self> {
        Table::candidate(false)
    }

    #[doc(hidden)]
    pub fn tree(&self) -> &Tree {
        self.program.tree()
    }

    #[doc(hidden)]
    pub fn move_of(&self, edge: Edge<'_>) -> Move<N> {
        let (to, (name, given)) =
            (std::array::from_fn(|axis| edge.to[axis]), (edge.to[N], &edge.to[N + 1..]));
        let numbers = std::array::from_fn(|index| given.get(index).map_or(0, |&number| number));
        Move {
            name: self.names[name as usize],
            numbers,
            count: given.len() as u8,
            to,
            gain: edge.gain,
            again: edge.again,
        }
    }
}

#[cold]
fn fail(position: &[i64], fault: Fault) -> ! {
    raise(if fault == Fault::Inexact {
        Error::overflow(&position)
    } else {
        Error::broken(&position, fault.to_string())
    })
}

impl<const N: usize, V: Value> Game for Rules<N, V> {
    type Position = [i64; N];
    type Move = Move<N>;
    type Value = V;

    fn start(&self) -> [i64; N] {
        self.start
    }

    #[inline]
    fn moves(
        &self,
        position: &[i64; N],
        mut visit: impl FnMut(Move<N>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let listed = self.program.moves(position[..].into(), u64::MAX, |edge| {
            let mv = self.move_of(edge);
            if let Some(grid) = self.grid.as_ref().filter(|grid| !grid.contains(&mv.to)) {
                raise(Error::broken(
                    position,
                    format!(
                        "the move {mv} leads to {:?}, outside the grid {grid}; widen the grid",
                        mv.to
                    ),
                ));
            }
            visit(mv)
        });
        listed.unwrap_or_else(|fault| fail(position, fault))
    }

    #[inline]
    fn play(&self, position: &[i64; N], mv: &Move<N>) -> Step<[i64; N], V> {
        let gain = V::from_number(mv.gain).unwrap_or_else(|| fail(position, Fault::Inexact));
        Step::new(mv.to, gain, mv.again)
    }

    fn end(&self, position: &[i64; N]) -> V {
        let value = self.program.end(position[..].into(), u64::MAX);
        value
            .and_then(|value| V::from_number(value).ok_or(Fault::Inexact))
            .unwrap_or_else(|fault| fail(position, fault))
    }

    fn solvers<'c>(&self) -> Vec<Candidate<'c, Self>>
    where
        Self: 'c,
    {
        vec![Table::candidate(self.grid.is_some())]
    }

    fn remarks(&self) -> Vec<String> {
        let searched =
            if self.program.is_native() { ", and a search ran them as native code" } else { "" };
        vec![format!("The rules are compiled{searched}.")]
    }
}

impl<const N: usize, V: Value> Tabular for Rules<N, V> {
    fn axes(&self) -> usize {
        N
    }

    fn program(&self) -> Option<&Program> {
        Some(&self.program)
    }

    fn grid(&self) -> Option<&Region> {
        self.grid.as_ref()
    }

    fn coordinates(&self, position: &[i64; N]) -> Option<Cell> {
        Some(std::array::from_fn(|axis| position.get(axis).map_or(0, |&number| number)))
    }

    fn position(&self, coordinates: &[i64]) -> Option<[i64; N]> {
        coordinates.try_into().ok()
    }
}

/// A move of [`Rules`]. It displays as its name, followed by its numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move<const N: usize> {
    name: &'static str,
    numbers: [i64; NUMBERS_A_NAME],
    count: u8,
    to: [i64; N],
    gain: i64,
    again: bool,
}

impl<const N: usize> Move<N> {
    /// The name that it was [added](Moves::add) with.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The [numbers](crate::NewMove::number) after its name.
    pub fn numbers(&self) -> &[i64] {
        &self.numbers[..self.count.into()]
    }

    /// The position that it leads to.
    pub fn to(&self) -> [i64; N] {
        self.to
    }
}

impl<const N: usize> fmt::Display for Move<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.numbers().iter().try_for_each(|number| write!(f, " {number}"))
    }
}

impl<const N: usize> fmt::Debug for Move<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
