//! A game that is one closure.

use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;
use std::ops::ControlFlow;

use crate::{Game, Outcome, Position, Step, Value};

/// A game with points, from its start and a closure that lists the moves of a position.
///
/// ```
/// use game_core::Step;
///
/// let coins = [3, 2, 2, 3, 1, 2];
/// let game = game_core::scored!((0, coins.len()), |&(i, j), moves| {
///     if i < j {
///         moves.add("left", Step::to((i + 1, j)).gain(coins[i]));
///         moves.add("right", Step::to((i, j - 1)).gain(coins[j - 1]));
///     }
/// });
/// let mut solution = game_core::solve(&game)?;
/// assert_eq!(solution.value(), 3);
/// assert_eq!(solution.best_moves()?, ["left"]);
/// # Ok::<(), game_core::Error>(())
/// ```
///
/// Values are `i64`, and a player who has no move gains 0 unless you give an [`end`](Closures::end).
/// The macro calls [the function](fn@scored), and has the closure inlined into each engine's loop. If the
/// closure calls nothing but the usual methods of integers, slices and iterators, its loops also end once
/// the engine has [enough](Moves::is_enough).
#[macro_export]
macro_rules! scored {
    ($start:expr, $($moves:tt)+) => {
        match $start {
            start => $crate::internal::with_early_return!($crate::scored(start, #[inline(always)] $($moves)+)),
        }
    };
}

/// Like [`scored!`](crate::scored!), for a game that is won or lost. A player who has no move loses.
///
/// ```
/// use game_core::{Outcome, Step};
///
/// // Take a square number.
/// let game = game_core::win_lose!(34_u32, |&heap, moves| {
///     for root in 1..=heap.isqrt() {
///         moves.add(root * root, Step::to(heap - root * root));
///     }
/// });
/// assert_eq!(game_core::solve(&game)?.value(), Outcome::Loss);
/// # Ok::<(), game_core::Error>(())
/// ```
#[macro_export]
macro_rules! win_lose {
    ($start:expr, $($moves:tt)+) => {
        match $start {
            start => $crate::internal::with_early_return!($crate::win_lose(start, #[inline(always)] $($moves)+)),
        }
    };
}

/// [`scored!`](crate::scored!), for a function with a name. Mark that `#[inline(always)]`, or a table may take several times as long.
pub fn scored<P: Position, N, F: Fn(&P, &mut Moves<'_, P, N, i64>)>(
    start: P,
    moves: F,
) -> Closures<
    P,
    N,
    F,
    impl Fn(&P) -> i64 + Copy + use<P, N, F>,
    impl Fn(P) -> P + Copy + use<P, N, F>,
> {
    Closures { start, moves, end: |_: &P| 0, canonical: |position| position, name: PhantomData }
}

/// [`win_lose!`](crate::win_lose!), as [`scored`](fn@scored) is for [`scored!`](crate::scored!).
pub fn win_lose<P: Position, N, F: Fn(&P, &mut Moves<'_, P, N, Outcome>)>(
    start: P,
    moves: F,
) -> Closures<
    P,
    N,
    F,
    impl Fn(&P) -> Outcome + Copy + use<P, N, F>,
    impl Fn(P) -> P + Copy + use<P, N, F>,
> {
    Closures {
        start,
        moves,
        end: |_: &P| Outcome::Loss,
        canonical: |position| position,
        name: PhantomData,
    }
}

/// The [`Game`] that [`scored!`](crate::scored!) and [`win_lose!`](crate::win_lose!) make.
#[derive(Clone, Copy)]
#[must_use]
pub struct Closures<P, N, F, E, C> {
    start: P,
    moves: F,
    end: E,
    canonical: C,
    name: PhantomData<fn() -> N>,
}

impl<P, N, V, F, E: Fn(&P) -> V, C> Closures<P, N, F, E, C> {
    /// Sets the value for a player who has no move, as [`Game::end`] does.
    pub fn end<New: Fn(&P) -> V>(self, end: New) -> Closures<P, N, F, New, C> {
        let Self { start, moves, canonical, name, .. } = self;
        Closures { start, moves, end, canonical, name }
    }

    /// Sets the position that stands for all its twins, as [`Game::canonical`] does.
    pub fn canonical<New: Fn(P) -> P>(self, canonical: New) -> Closures<P, N, F, E, New> {
        let Self { start, moves, end, name, .. } = self;
        Closures { start, moves, end, canonical, name }
    }
}

impl<P: Debug, N, F, E, C> Debug for Closures<P, N, F, E, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Closures").field("start", &self.start).finish_non_exhaustive()
    }
}

impl<P, N, V, F, E, C> Game for Closures<P, N, F, E, C>
where
    P: Position,
    N: Clone + Eq + Debug,
    V: Value,
    F: Fn(&P, &mut Moves<'_, P, N, V>),
    E: Fn(&P) -> V,
    C: Fn(P) -> P,
{
    type Position = P;
    type Move = Move<P, N, V>;
    type Value = V;

    fn start(&self) -> P {
        self.start.clone()
    }

    #[inline(always)]
    fn moves(
        &self,
        position: &P,
        mut visit: impl FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut moves = Moves { visit: &mut visit, flow: ControlFlow::Continue(()) };
        (self.moves)(position, &mut moves);
        moves.flow
    }

    #[inline(always)]
    fn play(&self, _: &P, mv: &Self::Move) -> Step<P, V> {
        mv.step.clone()
    }

    #[inline(always)]
    fn end(&self, position: &P) -> V {
        (self.end)(position)
    }

    #[inline(always)]
    fn canonical(&self, position: P) -> P {
        (self.canonical)(position)
    }
}

/// Takes the moves of a position from the closure of [`scored!`](crate::scored!) or [`win_lose!`](crate::win_lose!).
pub struct Moves<'a, P, N, V> {
    visit: &'a mut dyn FnMut(Move<P, N, V>) -> ControlFlow<()>,
    flow: ControlFlow<()>,
}

impl<P, N, V> Moves<'_, P, N, V> {
    /// Adds a move with this `name`, which may be of any type that is `Clone`, `Eq` and `Debug`.
    #[inline(always)]
    pub fn add(&mut self, name: N, step: Step<P, V>) {
        if self.flow.is_continue() {
            self.flow = (self.visit)(Move { name, step });
        }
    }

    /// Whether the engine wants no more moves. A long loop should then stop, unless [the macro](crate::scored!)
    /// sees to that.
    #[inline(always)]
    pub fn is_enough(&self) -> bool {
        self.flow.is_break()
    }
}

impl<P, N, V> Debug for Moves<'_, P, N, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moves").finish_non_exhaustive()
    }
}

/// A move of a game that is a closure. It prints as its name, and equals that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move<P, N, V> {
    name: N,
    step: Step<P, V>,
}

impl<P, N, V> Move<P, N, V> {
    /// The name that the closure gave it.
    pub fn name(&self) -> &N {
        &self.name
    }

    /// What it leads to.
    pub fn step(&self) -> &Step<P, V> {
        &self.step
    }
}

impl<P, N: PartialEq, V> PartialEq<N> for Move<P, N, V> {
    fn eq(&self, name: &N) -> bool {
        self.name == *name
    }
}

impl<P, N: Debug, V> Debug for Move<P, N, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl<P, N: Display, V> Display for Move<P, N, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
