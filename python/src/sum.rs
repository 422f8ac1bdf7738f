//! `Sum`: several games side by side. The planner solves each by itself, and this takes the xor.

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use game_catalog::{AnyMove, AnyPosition, Description, Instance};
use game_core::planning::Method;
use game_core::{Abilities, Candidate, Error, Game, Limits, Meter, Outcome, Solver, Step, raise};
use pyo3::prelude::*;

use crate::crossing::SentPosition;
use crate::describe::Source;
use crate::errors::raised;
use crate::heaps::Leave;
use crate::origin::Origin;

/// A part's moves are listed in ever longer runs, since a search may want only the first.
const FIRST_RUN: usize = 16;
/// The moves of heaps with up to so many counters are simply listed.
const FEW_COUNTERS: i128 = 1 << 20;

/// What `gamesolve._source.SumSource` holds.
pub(crate) struct Parts {
    /// The different rules.
    pub(crate) origins: Vec<Origin>,
    /// For each part, which of those it has,
    pub(crate) kinds: Vec<usize>,
    /// and its start, unless that is the one of its rules.
    starts: Vec<Option<SentPosition>>,
    /// Refuses a part that keeps a turn of its own.
    pub(crate) require_impartial: Py<PyAny>,
}

impl FromPyObject<'_, '_> for Parts {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let origins: Vec<Origin> = source.getattr("sources")?.extract()?;
        let parts: Vec<(usize, Vec<Bound<'_, PyAny>>)> = source.getattr("parts")?.extract()?;
        let start = |(kind, start): &(usize, Vec<_>)| {
            start.first().map(|own| origins[*kind].place(own)).transpose()
        };
        let starts = parts.iter().map(start).collect::<PyResult<_>>()?;
        let require_impartial = source.getattr("require_impartial")?.unbind();
        Ok(Self {
            kinds: parts.iter().map(|part| part.0).collect(),
            starts,
            origins,
            require_impartial,
        })
    }
}

impl Parts {
    pub(crate) fn origin(&self, part: usize) -> &Origin {
        &self.origins[self.kinds[part]]
    }
}

pub(crate) struct Sum {
    parts: Arc<Parts>,
    /// One for each kind of rules, so that equal parts are solved once.
    instances: Vec<RefCell<Instance>>,
    start: Vec<SentPosition>,
}

/// A move in one part.
#[derive(Clone)]
pub(crate) struct PartMove {
    pub(crate) part: usize,
    pub(crate) mv: AnyMove,
    step: Step<SentPosition, Outcome>,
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

fn cause(error: game_catalog::Error) -> Error {
    error.cause().cloned().unwrap_or_else(|| Error::invalid_input(error.to_string()))
}

impl Sum {
    fn new(parts: &Arc<Parts>, limits: &Limits) -> Result<Self, game_catalog::Error> {
        let instances = parts.origins.iter().map(|origin| origin.instance("game", limits));
        let instances = instances.collect::<Result<Vec<_>, _>>()?;
        if instances.iter().any(Instance::has_points) {
            return Err(Error::invalid_input(
                "a game with points has no Grundy value, and cannot be part of a Sum",
            )
            .into());
        }
        Python::attach(|py| parts.require_impartial.call0(py)).map_err(raised)?;
        let start = |(&kind, start): (&usize, &Option<SentPosition>)| {
            start
                .clone()
                .map_or_else(|| SentPosition::of(&instances[kind], &instances[kind].start()), Ok)
        };
        let start = parts.kinds.iter().zip(&parts.starts).map(start).collect::<Result<_, _>>()?;
        Ok(Self {
            parts: Arc::clone(parts),
            instances: instances.into_iter().map(RefCell::new).collect(),
            start,
        })
    }

    /// Puts a question about `place` to the rules of a `part`, and raises any error.
    fn ask<T>(
        &self,
        part: usize,
        place: &SentPosition,
        question: impl FnOnce(&mut Instance, &AnyPosition) -> Result<T, game_catalog::Error>,
    ) -> T {
        let instance = &mut *self.instances[self.parts.kinds[part]].borrow_mut();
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

    fn moves_in(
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

    fn grundy(&self, part: usize, place: &SentPosition) -> u64 {
        let value = self.ask(part, place, Instance::grundy_of);
        value.unwrap_or_else(|| {
            raise(Error::invalid_input(format!("game {} of the Sum has no Grundy value", part + 1)))
        })
    }

    fn xor(&self, places: &[SentPosition]) -> u64 {
        places.iter().enumerate().fold(0, |sum, (part, place)| sum ^ self.grundy(part, place))
    }

    /// The first `most` moves that give a part the `wanted` value, if its solver can find those
    /// without listing all: as the winning moves beside one more heap that has this value.
    fn moves_beside_a_heap(
        &self,
        part: usize,
        place: &SentPosition,
        wanted: u64,
        most: usize,
    ) -> Option<Vec<PartMove>> {
        let (origin, SentPosition::Numbers(heaps)) = (self.parts.origin(part), place) else {
            return None;
        };
        let counters = heaps.iter().sum::<i128>();
        let is_beyond = i128::from(wanted) > 2 * counters;
        match origin {
            // No value exceeds the length of the longest game, and each move takes or splits.
            _ if origin.is_builtin_heaps() && is_beyond => return Some(Vec::new()),
            _ if origin.is_builtin_heaps() => {}
            Origin::Python(Source::Heaps(_)) if counters > FEW_COUNTERS => {}
            _ => return None,
        }
        if self.grundy(part, &SentPosition::Numbers(vec![wanted.into()])) != wanted {
            return None;
        }
        let both = SentPosition::Numbers([heaps, &[wanted.into()][..]].concat());
        let best = self.ask(part, &both, |instance, position| instance.best_moves(position, most));
        let is_own = |mv: &AnyMove| {
            let builtin = mv.downcast_ref().map(heap_games::HeapMove::heap);
            builtin
                .or(mv.downcast_ref::<Leave>().map(|own| own.heap))
                .is_some_and(|heap| heap < heaps.len())
        };
        Some(best.into_iter().filter(is_own).map(|mv| self.part_move(part, place, mv)).collect())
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
        Outcome::win_if(self.xor(places) != 0)
    }

    fn allocated_bytes(&self, places: &Vec<SentPosition>) -> usize {
        SentPosition::bytes_of(places)
    }
}

struct Xor;

impl Solver<Sum> for Xor {
    fn value_of(
        &mut self,
        game: &Sum,
        places: &Vec<SentPosition>,
        _: &mut Meter,
    ) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(game.xor(places) != 0))
    }

    fn grundy_of(
        &mut self,
        game: &Sum,
        places: &Vec<SentPosition>,
        _: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        Ok(Some(game.xor(places)))
    }

    fn best_moves(
        &mut self,
        game: &Sum,
        places: &Vec<SentPosition>,
        most: usize,
        meter: &mut Meter,
    ) -> Result<Vec<PartMove>, Error> {
        let (total, mut best) = (game.xor(places), meter.buffer());
        for (part, place) in places.iter().enumerate().filter(|_| total != 0) {
            let wanted = total ^ game.grundy(part, place);
            if best.len() == most {
                break;
            }
            if let Some(found) = game.moves_beside_a_heap(part, place, wanted, most - best.len()) {
                best.extend(found.into_iter())?;
                continue;
            }
            let _ = game.moves_in(part, place, |mv| {
                let is_winning = game.grundy(part, mv.step.next()) == wanted;
                let kept =
                    meter.tick(1).and_then(|()| if is_winning { best.push(mv) } else { Ok(()) });
                kept.unwrap_or_else(|error| raise(error));
                if best.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        Ok(best.into_vec())
    }
}

pub(crate) fn describe(name: &str, parts: &Arc<Parts>, limits: &Limits) -> Description<Sum> {
    let (parts, limits) = (Arc::clone(parts), limits.clone());
    let abilities = Abilities::MOVES | Abilities::GRUNDY;
    Description::new(name, "", move |(), _| Ok(Sum::new(&parts, &limits).map_err(cause)?))
        .candidate(Candidate::new("grundy", Method::Search, abilities, |_, _| Ok(Box::new(Xor))))
        .position_name(|game, places| {
            let name =
                |(part, place)| game.ask(part, place, |instance, at| instance.position_name(at));
            places.iter().enumerate().map(name).collect::<Vec<_>>().join("\n")
        })
}
