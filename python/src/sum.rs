//! `Sum`: several games side by side. The planner solves each by itself, and this takes the xor.

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;

use game_catalog::{AnyMove, AnyPosition, Description, Instance};
use game_core::planning::Method;
use game_core::solving::{Parts, Sought, Xor};
use game_core::{Abilities, Candidate, Error, Game, Meter, Outcome, Step, raise};

use crate::sent::SentPosition;

/// A part's moves are listed in ever longer runs, since a search may want only the first.
const FIRST_RUN: usize = 16;

pub(crate) struct Sum {
    /// For each part, which of the instances has its rules.
    pub(crate) kinds: Vec<usize>,
    /// One for each kind of rules, so that equal parts are solved once.
    instances: Vec<RefCell<Instance>>,
    start: Vec<SentPosition>,
}

/// A move in one part.
#[derive(Clone)]
pub(crate) struct PartMove {
    pub(crate) part: usize,
    pub(crate) mv: AnyMove,
    pub(crate) step: Step<SentPosition, Outcome>,
}

impl PartialEq for PartMove {
    fn eq(&self, other: &Self) -> bool {
        (self.part, &self.step) == (other.part, &other.step)
    }
}

impl Eq for PartMove {}

impl fmt::Debug for PartMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}: {}", self.part + 1, self.mv.name())
    }
}

pub(crate) fn cause(error: game_catalog::Error) -> Error {
    error.cause().cloned().unwrap_or_else(|| Error::invalid_input(error.to_string()))
}

impl Sum {
    /// A part without one of the `starts` has that of its rules.
    pub(crate) fn new(
        instances: Vec<Instance>,
        kinds: &[usize],
        starts: &[Option<SentPosition>],
    ) -> Result<Self, game_catalog::Error> {
        if instances.iter().any(Instance::has_points) {
            return Err(Error::invalid_input(
                "a game with points has no Grundy value, and cannot be part of a Sum",
            )
            .into());
        }
        let start = |(&kind, start): (&usize, &Option<SentPosition>)| {
            start
                .clone()
                .map_or_else(|| SentPosition::of(&instances[kind], &instances[kind].start()), Ok)
        };
        let start = kinds.iter().zip(starts).map(start).collect::<Result<_, _>>()?;
        Ok(Self {
            kinds: kinds.into(),
            instances: instances.into_iter().map(RefCell::new).collect(),
            start,
        })
    }

    /// Puts a question about `place` to the rules of a `part`, and raises any error.
    pub(crate) fn ask<T>(
        &self,
        part: usize,
        place: &SentPosition,
        question: impl FnOnce(&mut Instance, &AnyPosition) -> Result<T, game_catalog::Error>,
    ) -> T {
        let instance = &mut *self.instances[self.kinds[part]].borrow_mut();
        let answer = SentPosition::position(Some(place.clone()), instance)
            .and_then(|at| question(instance, &at));
        answer.unwrap_or_else(|error| raise(cause(error)))
    }

    fn part_move(&self, part: usize, place: &SentPosition, mv: AnyMove) -> PartMove {
        let step = self.ask(part, place, |instance, position| {
            let played = instance.play(position, &mv)?;
            Ok(Step::new(SentPosition::of(instance, &played.next)?, Outcome::Draw, played.is_again))
        });
        PartMove { part, mv, step }
    }

    pub(crate) fn moves_in(
        &self,
        part: usize,
        place: &SentPosition,
        mut visit: impl FnMut(PartMove) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut visited, mut most) = (0, FIRST_RUN);
        loop {
            let moves = self.ask(part, place, |instance, position| instance.moves(position, most));
            let is_all = moves.len() < most;
            moves
                .into_iter()
                .skip(visited)
                .try_for_each(|mv| visit(self.part_move(part, place, mv)))?;
            if is_all {
                return ControlFlow::Continue(());
            }
            (visited, most) = (most, 8 * most);
        }
    }

    pub(crate) fn grundy(&self, part: usize, place: &SentPosition) -> u64 {
        let value = self.ask(part, place, Instance::grundy_of);
        value.unwrap_or_else(|| {
            raise(Error::invalid_input(format!("game {} of the Sum has no Grundy value", part + 1)))
        })
    }
}

impl Game for Sum {
    type Position = Vec<SentPosition>;
    type Move = PartMove;
    type Value = Outcome;

    fn start(&self) -> Vec<SentPosition> {
        self.start.clone()
    }

    fn moves(
        &self,
        places: &Vec<SentPosition>,
        mut visit: impl FnMut(PartMove) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        places
            .iter()
            .enumerate()
            .try_for_each(|(part, place)| self.moves_in(part, place, &mut visit))
    }

    fn play(&self, places: &Vec<SentPosition>, mv: &PartMove) -> Step<Vec<SentPosition>, Outcome> {
        mv.step.clone().map(|next| [&places[..mv.part], &[next], &places[mv.part + 1..]].concat())
    }

    /// A part that ends otherwise than in a loss has no Grundy value, and is refused here.
    fn end(&self, places: &Vec<SentPosition>) -> Outcome {
        for (part, place) in places.iter().enumerate() {
            self.grundy(part, place);
        }
        Outcome::Loss
    }

    fn allocated_bytes(&self, places: &Vec<SentPosition>) -> usize {
        SentPosition::bytes_of(places)
    }
}

struct EachGame;

impl Parts<Sum> for EachGame {
    fn count(&mut self, places: &Vec<SentPosition>, _: &mut Meter) -> Result<usize, Error> {
        Ok(places.len())
    }

    fn value(
        &mut self,
        game: &Sum,
        places: &Vec<SentPosition>,
        part: usize,
        _: &mut Meter,
    ) -> Result<u64, Error> {
        Ok(game.grundy(part, &places[part]))
    }

    fn moves_in(
        &mut self,
        game: &Sum,
        places: &Vec<SentPosition>,
        part: usize,
        sought: Sought,
        meter: &mut Meter,
    ) -> Result<Vec<PartMove>, Error> {
        let place = &places[part];
        let found = game.ask(part, place, |instance, at| instance.moves_to_grundy(at, sought));
        found
            .into_iter()
            .map(|mv| meter.tick(1).map(|()| game.part_move(part, place, mv)))
            .collect()
    }
}

pub(crate) fn describe(
    name: &str,
    build: impl Fn() -> Result<Sum, game_catalog::Error> + Send + Sync + 'static,
) -> Description<Sum> {
    let abilities = Abilities::MOVES | Abilities::GRUNDY;
    Description::new(name, "", move |(), _| Ok(build().map_err(cause)?))
        .candidate(Candidate::new("grundy", Method::Search, abilities, |_, _| {
            Ok(Box::new(Xor(EachGame)))
        }))
        .position_name(|game, places| {
            let name =
                |(part, place)| game.ask(part, place, |instance, at| instance.position_name(at));
            places.iter().enumerate().map(name).collect::<Vec<_>>().join("\n")
        })
}
