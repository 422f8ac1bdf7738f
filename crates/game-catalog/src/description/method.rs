//! A named solver.

use game_core::{Error, Game, Limits, Minimax, Negamax, Outcome, Solution, Value};
pub(crate) use sealed::Engines;

type Solve<G> = Box<dyn for<'g> Fn(&'g G, &Limits) -> Result<Answer<'g, G>, Error> + Send + Sync>;

pub(crate) struct Method<G: Game> {
    pub(crate) name: String,
    pub(crate) gives_moves: bool,
    pub(crate) origin: Origin,
    solve: Solve<G>,
}

/// Who wrote a solver, which says how far it can be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The game's author. It may wrap where an engine reports an overflow.
    Own,
    /// An engine that knows its size before it starts.
    Dense,
    /// An engine whose table grows as it goes.
    Search,
}

pub(crate) struct Answer<'g, G: Game> {
    pub(crate) value: G::Value,
    /// `None` from a solver that gives only the value.
    pub(crate) solution: Option<Solution<'g, G>>,
}

impl<G: Game> Method<G> {
    pub(super) fn full(
        name: &str,
        origin: Origin,
        solve: impl for<'g> Fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error> + Send + Sync + 'static,
    ) -> Self {
        let solve: Solve<G> = Box::new(move |game, limits| {
            solve(game, limits)
                .map(|solution| Answer { value: solution.value(), solution: Some(solution) })
        });
        Self { name: name.into(), gives_moves: true, origin, solve }
    }

    pub(super) fn value_only(
        name: &str,
        value: impl Fn(&G) -> G::Value + Send + Sync + 'static,
    ) -> Self {
        let solve: Solve<G> =
            Box::new(move |game, _| Ok(Answer { value: value(game), solution: None }));
        Self { name: name.into(), gives_moves: false, origin: Origin::Own, solve }
    }

    pub(crate) fn solve<'g>(&self, game: &'g G, limits: &Limits) -> Result<Answer<'g, G>, Error> {
        (self.solve)(game, limits)
    }

    pub(crate) fn solution<'g>(
        &self,
        game: &'g G,
        limits: &Limits,
    ) -> Result<(&str, Solution<'g, G>), Error> {
        self.require_moves()?;
        Ok((&self.name, self.solve(game, limits)?.solution.ok_or_else(no_moves)?))
    }

    pub(crate) fn require_moves(&self) -> Result<(), Error> {
        if self.gives_moves { Ok(()) } else { Err(no_moves()) }
    }
}

fn no_moves() -> Error {
    Error::not_applicable("it gives only the value, and no moves")
}

impl<G: Game<Value: Verdict> + 'static> Method<G> {
    pub(super) fn alpha_beta() -> Self {
        Self::full("alpha-beta", Origin::Search, |game, limits| {
            Negamax::new(game).alpha_beta(true).limits(limits).solve()
        })
    }

    /// The engines that every game has, the fastest first.
    pub(super) fn engines() -> Vec<Self> {
        let mut engines = vec![
            Self::full("negamax", Origin::Search, |game, limits| {
                Negamax::new(game).limits(limits).solve()
            }),
            Self::alpha_beta(),
            Self::full("minimax", Origin::Search, |game, limits| {
                Minimax::new(game).limits(limits).solve()
            }),
        ];
        if !G::Value::HAS_POINTS {
            engines.push(Self::full("retrograde", Origin::Search, G::Value::retrograde));
        }
        engines
    }
}

/// The value of a game in a catalogue: every [`Value`] is one. Sealed.
pub trait Verdict: Value + sealed::Engines {}

impl Verdict for i32 {}
impl Verdict for i64 {}
impl Verdict for Outcome {}

mod sealed {
    use game_core::{Distance, Error, Game, Limits, Outcome, Retrograde, Solution};

    /// The engines that only win/lose games have, for code that is generic over the value.
    pub trait Engines: Sized {
        const HAS_POINTS: bool = true;

        fn retrograde<'g, G: Game<Value = Self>>(
            _: &'g G,
            _: &Limits,
        ) -> Result<Solution<'g, G>, Error> {
            Err(Error::not_applicable("it needs a win/lose game"))
        }

        /// A solution whose lines are the fastest win against the slowest loss.
        fn with_distance<'g, G: Game<Value = Self>>(
            game: &'g G,
            limits: &Limits,
        ) -> Result<Solution<'g, G>, Error> {
            Self::retrograde(game, limits)
        }
    }

    impl Engines for i32 {}
    impl Engines for i64 {}

    impl Engines for Outcome {
        const HAS_POINTS: bool = false;

        fn retrograde<'g, G: Game<Value = Self>>(
            game: &'g G,
            limits: &Limits,
        ) -> Result<Solution<'g, G>, Error> {
            Retrograde::new(game).limits(limits).solve()
        }

        fn with_distance<'g, G: Game<Value = Self>>(
            game: &'g G,
            limits: &Limits,
        ) -> Result<Solution<'g, G>, Error> {
            match Distance::new(game).limits(limits).solve() {
                Err(Error::Cycle { .. }) => Self::retrograde(game, limits),
                result => result,
            }
        }
    }
}
