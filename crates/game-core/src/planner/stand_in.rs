//! A game that can tell only at run time that its positions are small solves a leaner copy of itself.

use crate::line::Record;
use crate::solving::{Playout, catch};
use crate::{Error, Game, Meter, Solver};

/// The same game as `G`, on some of its positions. Where play leaves those, it raises [`Error::NotApplicable`].
pub trait StandIn<G: Game>: Game<Value = G::Value> {
    /// The one that `game` holds.
    fn of(game: &G) -> &Self;

    /// Its own form of a position, if it has one.
    fn position(game: &G, position: &G::Position) -> Option<Self::Position>;

    /// The same move in `G`.
    fn original(mv: Self::Move) -> G::Move;
}

/// A solver of the stand-in, until that gives up, and one of the game itself.
pub(super) struct WithStandIn<'g, G, S> {
    pub(super) lean: Option<Box<dyn Solver<S> + 'g>>,
    pub(super) own: Box<dyn Solver<G> + 'g>,
    /// Those of the stand-in itself, once it has answered.
    pub(super) remarks: Option<Vec<String>>,
}

impl<G: Game, S: StandIn<G>> WithStandIn<'_, G, S> {
    /// `None` if the question is left to the game's own solver.
    fn ask<T>(
        &mut self,
        game: &G,
        position: &G::Position,
        question: impl FnOnce(&mut dyn Solver<S>, &S, &S::Position) -> Result<T, Error>,
    ) -> Option<Result<T, Error>> {
        let (lean, position) = (self.lean.as_deref_mut()?, S::position(game, position)?);
        let answer = catch(|| question(lean, S::of(game), &position));
        self.lean.take_if(|_| matches!(answer, Err(Error::NotApplicable { .. })));
        if answer.is_ok() {
            self.remarks.get_or_insert_with(|| S::of(game).remarks());
        }
        self.lean.is_some().then_some(answer)
    }
}

/// The questions whose answers are the same in both games.
macro_rules! pass_on {
    ($($question:ident -> $answer:ty),*) => {$(
        fn $question(&mut self, game: &G, position: &G::Position, meter: &mut Meter) -> Result<$answer, Error> {
            self.ask(game, position, |lean, game, position| lean.$question(game, position, meter))
                .unwrap_or_else(|| self.own.$question(game, position, meter))
        }
    )*};
}

impl<G: Game, S: StandIn<G>> Solver<G> for WithStandIn<'_, G, S> {
    pass_on!(value_of -> G::Value, distance_of -> Option<u64>, grundy_of -> Option<u64>, wins_trial -> bool);

    fn best_moves(
        &mut self,
        game: &G,
        position: &G::Position,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<G::Move>, Error> {
        match self.ask(game, position, |lean, game, at| lean.best_moves(game, at, most, meter)) {
            Some(best) => Ok(best?.into_iter().map(S::original).collect()),
            None => self.own.best_moves(game, position, most, meter),
        }
    }

    fn optimal_move(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<G::Move>, Error> {
        match self.ask(game, position, |lean, game, at| lean.optimal_move(game, at, meter)) {
            Some(mv) => Ok(mv?.map(S::original)),
            None => self.own.optimal_move(game, position, meter),
        }
    }

    fn line(
        &mut self,
        game: &G,
        playout: &mut Playout<'_, G>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (start, mut of_playout) = (playout.position().clone(), meter.for_helper());
        self.ask(game, &start, |lean, game, start| {
            let play = &mut |mv| playout.play(S::original(mv), &mut of_playout);
            lean.line(game, &mut Playout::new(game, start.clone(), Record::Moves(play)), meter)
        })
        .unwrap_or_else(|| self.own.line(game, playout, meter))
    }

    fn remarks(&self) -> Vec<String> {
        match (&self.lean, &self.remarks) {
            (Some(lean), Some(remarks)) => [lean.remarks(), remarks.clone()].concat(),
            _ => self.own.remarks(),
        }
    }
}
