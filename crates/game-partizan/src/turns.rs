//! A partizan game with a turn, which makes it a game for every engine.

use std::fmt;
use std::ops::ControlFlow;

use game_core::planning::Method;
use game_core::solving::catch;
use game_core::{Abilities, Candidate, Error, Game, Limits, Outcome, Planner, Solution, Step};

use crate::sums::{Analysed, BySearch};
use crate::{Form, Partizan, Side};

/// What is wrong with a partizan game that has a cycle.
pub(crate) const NO_CYCLES: &str = "play can return to a position, and a partizan game must end; write one with cycles as a plain game, with the turn in its position";

const ONLY_FOR_CYCLES: &str = "only a game with cycles needs the solver retrograde, and a partizan game must end; write one with cycles as a plain game, with the turn in its position";

/// A [`Partizan`] game in which the sides take turns. It is a [`Game`], whose position has its mover, and
/// whose move has the position after it.
///
/// It keeps the forms that it has found.
pub struct Turns<R: Partizan> {
    game: Analysed<R>,
    first: Side,
}

impl<R: Partizan> Turns<R> {
    /// The game in which the side `first` starts.
    pub fn new(rules: R, first: Side) -> Self {
        Self { game: Analysed::new(rules), first }
    }

    /// Its rules.
    pub fn rules(&self) -> &R {
        &self.game.rules
    }

    /// The canonical form of a `position`. That of a sum can take far longer to find than its winner.
    pub fn form_of(&self, position: &R::Position, limits: &Limits) -> Result<Form, Error> {
        limits.question(|| catch(|| self.game.form_of(position, limits)))
    }

    /// Finds who wins. Unlike [`game_core::solve`], it never takes a cycle for a draw.
    pub fn solve(&self) -> Result<Solution<'_, Self>, Error> {
        self.planner().solve()
    }

    /// Like [`solve`](Self::solve), to set limits or a solver first.
    pub fn planner(&self) -> Planner<'_, Self> {
        Planner::among(self, [Self::candidate()].into_iter().chain(Self::engines()).collect())
    }

    /// The solver `forms`, which replaces small parts by their forms and searches the rest.
    pub fn candidate<'c>() -> Candidate<'c, Self>
    where
        R: 'c,
    {
        let abilities = Abilities::MOVES | Abilities::ENDING;
        Candidate::new("forms", Method::Search, abilities, |game: &Self, meter| {
            Ok(Box::new(BySearch::new(&game.game, meter)?))
        })
    }

    /// Those of [`Candidate::engines`], but that for cycles refuses them, and that for Grundy values any game.
    #[doc(hidden)]
    pub fn engines<'c>() -> Vec<Candidate<'c, Self>>
    where
        R: 'c,
    {
        let refusing = |engine: Candidate<'c, Self>| match engine.abilities() {
            own if own.contains(Abilities::CYCLES) => {
                engine.after(|_| Err(Error::invalid_input(ONLY_FOR_CYCLES)))
            }
            own if own.contains(Abilities::GRUNDY) => engine.after(|_| {
                Err(Error::invalid_input("a partizan game has no Grundy value; ask for its form"))
            }),
            _ => engine,
        };
        Candidate::engines().into_iter().map(refusing).collect()
    }
}

impl<R: Partizan> Game for Turns<R> {
    type Position = (R::Position, Side);
    type Move = (R::Move, R::Position);
    type Value = Outcome;

    fn start(&self) -> Self::Position {
        (self.rules().start(), self.first)
    }

    fn moves(
        &self,
        (position, mover): &Self::Position,
        mut visit: impl FnMut(Self::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.rules().moves(position, *mover, |name, next| visit((name, next)))
    }

    fn play(
        &self,
        (_, mover): &Self::Position,
        (_, next): &Self::Move,
    ) -> Step<Self::Position, Outcome> {
        Step::to((next.clone(), mover.other()))
    }

    fn end(&self, _: &Self::Position) -> Outcome {
        Outcome::Loss
    }

    fn debug_position(&self, (position, mover): &Self::Position) -> String {
        format!("{}, with {mover} to move", self.rules().debug_position(position))
    }

    fn solvers<'c>(&self) -> Vec<Candidate<'c, Self>>
    where
        Self: 'c,
    {
        vec![Self::candidate()]
    }
}

impl<R: Partizan> fmt::Debug for Turns<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Turns").field("start", &self.start()).finish_non_exhaustive()
    }
}
