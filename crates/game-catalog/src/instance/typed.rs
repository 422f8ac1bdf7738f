//! A game and its solution, which still have their types.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use game_core::planning::{Effort, Measure, Method};
use game_core::results::{Attempt, Explanation};
use game_core::solving::{Claim, Sought};
use game_core::{Candidate, Error, Game, Limits, Planner, Player, Scope, Solution, Value};
use game_partizan::{Form, Side};

use super::any::{AnyMove, AnyPosition, Played};
use super::erased::{AnyGame, AnySolution, Request, VisitListed, VisitPly};
use super::graph::diagram;
use super::listing::Listed;
use super::pattern::{PatternReport, pattern_report};
use super::question::Question;
use super::totals::unique_totals;
use super::transcript::transcribe;
use crate::description::{Info, named};
use crate::{Description, Diagram, Figure, Flags, InputData, Line, Totals, Worth};

pub(crate) struct Typed<G: Game> {
    description: Arc<Description<G>>,
    game: G,
    on_table: Option<Candidate<'static, G>>,
    _footprint: Claim,
}

impl<G: Game + 'static> Typed<G> {
    /// A solver that is `on_table` is its only one.
    pub(crate) fn new(
        description: Arc<Description<G>>,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        on_table: Option<Candidate<'static, G>>,
    ) -> Result<Self, crate::Error> {
        let (game, footprint) = Description::build(&description, input, flags, limits)?;
        Ok(Self { description, game, on_table, _footprint: footprint })
    }

    fn candidates(&self) -> Vec<Candidate<'static, G>> {
        self.on_table
            .clone()
            .map_or_else(|| self.description.candidates_of(&self.game), |own| vec![own])
    }

    fn planner(&self, limits: &Limits) -> Planner<'_, G> {
        Planner::among(&self.game, self.candidates()).limits(limits)
    }

    fn any_move(&self, mv: G::Move) -> AnyMove {
        AnyMove::new((self.description.move_name)(&self.game, &mv), mv)
    }

    fn any_moves(&self, moves: &[G::Move]) -> Vec<AnyMove> {
        moves.iter().map(|mv| self.any_move(mv.clone())).collect()
    }

    /// Passes the first `most` moves to `visit`.
    fn each_move(
        &self,
        position: &AnyPosition,
        most: usize,
        visit: &mut dyn FnMut(G::Move),
    ) -> Result<usize, Error> {
        let (position, mut count) = (position.typed()?, 0);
        if most > 0 {
            let _ = self.game.moves(position, |mv| {
                if count < most {
                    count += 1;
                    visit(mv);
                }
                if count < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        Ok(count)
    }
}

impl<G: Game + 'static> AnyGame for Typed<G> {
    fn info(&self) -> &Info {
        &self.description.info
    }

    fn solvers(&self) -> Vec<(String, Method)> {
        named(&self.candidates()).into_iter().map(|(name, method)| (name.into(), method)).collect()
    }

    fn has_points(&self) -> bool {
        G::Value::HAS_POINTS
    }

    fn is_cooperative(&self) -> bool {
        self.description.taker.is_some()
    }

    fn total(&self) -> Option<i64> {
        (self.description.total)(&self.game)
    }

    fn starts_by_side(&self) -> Option<[AnyPosition; 2]> {
        let (sides, start) = (self.description.sides.as_ref()?, self.game.start());
        Some(Side::BOTH.map(|mover| AnyPosition::new((sides.with_mover)(&start, mover))))
    }

    fn form_of(&self, position: &AnyPosition, limits: &Limits) -> Result<Option<Form>, Error> {
        let (sides, position) = (self.description.sides.as_ref(), position.typed()?);
        sides.map(|sides| (sides.form_of)(&self.game, position, limits)).transpose()
    }

    fn figures(&self) -> Vec<Figure> {
        let figures = self.description.figures.iter().filter_map(|figure| {
            let value = (figure.of)(&self.game)?;
            Some(Figure { field: figure.field.clone(), label: figure.label.clone(), value })
        });
        figures.collect()
    }

    fn other(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
    ) -> Result<Box<dyn AnyGame>, crate::Error> {
        Ok(Box::new(Self::new(Arc::clone(&self.description), input, flags, limits, None)?))
    }

    fn start(&self) -> AnyPosition {
        AnyPosition::new(self.game.start())
    }

    fn position_name(&self, position: &AnyPosition) -> Result<String, Error> {
        Ok((self.description.position_name)(&self.game, position.typed()?))
    }

    fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error> {
        let position = position.typed()?;
        Ok(self.description.coordinates.as_ref().map(|of| of(&self.game, position)))
    }

    fn axes(&self) -> Vec<String> {
        self.description.axes_of(&self.game)
    }

    fn label(&self, axis: usize, number: i128) -> Option<String> {
        (self.description.label)(&self.game, axis, number)
    }

    fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition> {
        self.description.position_at.as_ref()?(&self.game, coordinates).map(AnyPosition::new)
    }

    fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error> {
        let position = position.typed()?;
        Ok(self.description.taker.as_ref().map(|of| of(&self.game, position)))
    }

    fn count_moves(&self, position: &AnyPosition, most: usize) -> Result<usize, Error> {
        self.each_move(position, most, &mut drop)
    }

    fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        let mut moves = Vec::new();
        self.each_move(position, most, &mut |mv| moves.push(self.any_move(mv)))?;
        Ok(moves)
    }

    fn detail(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Option<String>, Error> {
        let (position, mv) = (position.typed()?, mv.typed()?);
        Ok(self.description.move_detail.as_ref().map(|of| of(&self.game, position, mv)))
    }

    fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error> {
        let step = self.game.play(position.typed()?, mv.typed()?);
        Ok(Played {
            gain: Worth::of(step.points()),
            is_again: step.is_again(),
            next: AnyPosition::new(step.into_next()),
        })
    }

    fn end(&self, position: &AnyPosition) -> Result<Worth, Error> {
        Ok(Worth::of(self.game.end(position.typed()?)))
    }

    fn solve(&self, request: Request<'_>) -> Result<Box<dyn AnySolution + '_>, Error> {
        let Request { purpose, solver, limits, announce } = request;
        let planner = self.planner(limits).purpose(purpose).on_attempt(move |name| announce(name));
        let solution = solver.into_iter().fold(planner, Planner::solver).solve()?;
        Ok(Box::new(Solved { typed: self, solution }))
    }

    fn value_by(&self, solver: &str, limits: &Limits) -> Result<Worth, Error> {
        Ok(Worth::of(self.planner(limits).only(solver).solve()?.value()))
    }

    fn alternative_to(&self, solver: &str, limits: &Limits) -> Option<String> {
        self.planner(limits).alternative_to(solver)
    }

    fn graph(&self, most_positions: usize, limits: &Limits) -> Result<Diagram, Error> {
        diagram(&self.description, &self.game, most_positions, limits)
    }

    fn find_pattern(&self, time: Duration, limits: &Limits) -> Result<PatternReport, Error> {
        pattern_report(&self.description, &self.game, time, limits)
    }
}

struct Solved<'g, G: Game> {
    typed: &'g Typed<G>,
    solution: Solution<'g, G>,
}

impl<G: Game + 'static> AnySolution for Solved<'_, G> {
    fn value(&self) -> Worth {
        Worth::of(self.solution.value())
    }

    fn attempts(&self) -> Vec<Attempt> {
        self.solution.attempts()
    }

    fn explain(&self) -> Explanation {
        self.solution.explain()
    }

    fn scope(&self) -> Scope {
        self.solution.scope()
    }

    fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error> {
        self.solution.value_of(position.typed()?).map(Worth::of)
    }

    fn measure(
        &mut self,
        position: &AnyPosition,
        measure: Measure,
        effort: Effort,
    ) -> Result<Option<u64>, Error> {
        self.solution.measure(position.typed()?, measure, effort)
    }

    fn best_moves(&mut self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error> {
        Ok(self.typed.any_moves(&self.solution.best_moves_of(position.typed()?, most)?))
    }

    fn moves_to_grundy(
        &mut self,
        position: &AnyPosition,
        sought: Sought,
    ) -> Result<Vec<AnyMove>, Error> {
        Ok(self.typed.any_moves(&self.solution.moves_to_grundy(position.typed()?, sought)?))
    }

    fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error> {
        Ok(self.solution.optimal_move(position.typed()?)?.map(|mv| self.typed.any_move(mv)))
    }

    fn move_values(&mut self, position: &AnyPosition) -> Result<Vec<(AnyMove, Worth)>, Error> {
        let values = self.solution.move_values_of(position.typed()?)?;
        Ok(values
            .iter()
            .map(|(mv, own)| (self.typed.any_move(mv.clone()), Worth::of(*own)))
            .collect())
    }

    fn unique_totals(&mut self, position: &AnyPosition, limits: &Limits) -> Result<Totals, Error> {
        let Typed { description, game, .. } = self.typed;
        unique_totals(description, game, &mut self.solution, position.typed()?, limits)
    }

    fn transcribe(
        &mut self,
        start: &AnyPosition,
        question: &Question,
        limits: &Limits,
    ) -> Result<(Line, Totals), Error> {
        let Typed { description, game, .. } = self.typed;
        transcribe(description, game, &mut self.solution, start.typed()?, question, limits)
    }

    fn for_each_ply(&mut self, visit: VisitPly<'_>) -> Result<(), Error> {
        let typed @ Typed { description, game, .. } = self.typed;
        let (mut position, mut mover) = (game.start(), Player::First);
        self.solution.for_each_move(|mv| {
            let before = position.clone();
            let step = game.play_in_place(&mut position, &mv);
            let (player, gain) = description.credit(game, &before, mover, step.points());
            mover = if step.is_again() { mover } else { !mover };
            visit(player, AnyPosition::new(before), typed.any_move(mv), Worth::of(gain))
        })
    }

    fn for_each_position(&mut self, visit: VisitListed<'_>) -> Result<(), Error> {
        let Typed { description, game, .. } = self.typed;
        self.solution.for_each_position(|entry| {
            visit(&Listed {
                position: &(&**description, game, entry.position()),
                value: Worth::of(entry.value()),
                distance: entry.distance(),
                grundy: entry.grundy(),
            })
        })
    }
}
