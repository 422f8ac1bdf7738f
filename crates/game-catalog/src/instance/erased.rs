//! A game and its solution, without their types.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Duration;

use game_core::planning::{Effort, Measure, Method, Purpose};
use game_core::results::{Attempt, Explanation};
use game_core::solving::Sought;
use game_core::{Error, Limits, Player, Scope};

use super::any::{AnyMove, AnyPosition, Played};
use super::listing::Listed;
use super::pattern::PatternReport;
use super::question::Question;
use crate::description::Info;
use crate::{Diagram, Figure, Flags, InputData, Line, Totals, Worth};

/// Takes who moves, in which position, how, and for what gain.
pub(crate) type VisitPly<'a> =
    &'a mut dyn FnMut(Player, AnyPosition, AnyMove, Worth) -> Result<(), Error>;
pub(crate) type VisitListed<'a> = &'a mut dyn FnMut(&Listed<'_>) -> ControlFlow<()>;

/// What the planner is told.
pub(crate) struct Request<'a> {
    pub(super) purpose: Purpose,
    pub(super) solver: Option<&'a str>,
    pub(super) limits: &'a Limits,
    pub(super) announce: Rc<dyn Fn(&str)>,
}

pub(crate) trait AnyGame {
    fn info(&self) -> &Info;
    fn solvers(&self) -> Vec<(String, Method)>;
    fn has_points(&self) -> bool;
    fn is_cooperative(&self) -> bool;
    fn total(&self) -> Option<i64>;
    fn figures(&self) -> Vec<Figure>;
    /// In a partizan game, its start with Left to move, and with Right.
    fn starts_by_side(&self) -> Option<[AnyPosition; 2]>;
    fn form_of(
        &self,
        position: &AnyPosition,
        limits: &Limits,
    ) -> Result<Option<game_partizan::Form>, Error>;
    /// The same game on another input.
    fn other(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
    ) -> Result<Box<dyn AnyGame>, crate::Error>;

    fn start(&self) -> AnyPosition;
    fn position_name(&self, position: &AnyPosition) -> Result<String, Error>;
    fn coordinates(&self, position: &AnyPosition) -> Result<Option<Vec<i128>>, Error>;
    fn label(&self, axis: usize, number: i128) -> Option<String>;
    fn axes(&self) -> Vec<String>;
    fn position_at(&self, coordinates: &[i128]) -> Option<AnyPosition>;
    fn taker(&self, position: &AnyPosition) -> Result<Option<Player>, Error>;
    /// It counts no further than `most`.
    fn count_moves(&self, position: &AnyPosition, most: usize) -> Result<usize, Error>;
    fn moves(&self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error>;
    fn detail(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Option<String>, Error>;
    fn play(&self, position: &AnyPosition, mv: &AnyMove) -> Result<Played, Error>;
    fn end(&self, position: &AnyPosition) -> Result<Worth, Error>;

    fn solve(&self, request: Request<'_>) -> Result<Box<dyn AnySolution + '_>, Error>;
    /// The value of the start, by this `solver` and no other.
    fn value_by(&self, solver: &str, limits: &Limits) -> Result<Worth, Error>;
    fn alternative_to(&self, solver: &str, limits: &Limits) -> Option<String>;
    fn graph(&self, most_positions: usize, limits: &Limits) -> Result<Diagram, Error>;
    fn find_pattern(&self, time: Duration, limits: &Limits) -> Result<PatternReport, Error>;
}

pub(crate) trait AnySolution {
    fn value(&self) -> Worth;
    fn attempts(&self) -> Vec<Attempt>;
    fn explain(&self) -> Explanation;
    fn scope(&self) -> Scope;

    fn value_of(&mut self, position: &AnyPosition) -> Result<Worth, Error>;
    fn measure(
        &mut self,
        position: &AnyPosition,
        measure: Measure,
        effort: Effort,
    ) -> Result<Option<u64>, Error>;
    fn best_moves(&mut self, position: &AnyPosition, most: usize) -> Result<Vec<AnyMove>, Error>;
    fn moves_to_grundy(
        &mut self,
        position: &AnyPosition,
        sought: Sought,
    ) -> Result<Vec<AnyMove>, Error>;
    fn optimal_move(&mut self, position: &AnyPosition) -> Result<Option<AnyMove>, Error>;
    fn move_values(&mut self, position: &AnyPosition) -> Result<Vec<(AnyMove, Worth)>, Error>;
    fn unique_totals(&mut self, position: &AnyPosition, limits: &Limits) -> Result<Totals, Error>;
    /// As much of the fastest line from `start` as the `question` asks for, and its totals.
    fn transcribe(
        &mut self,
        start: &AnyPosition,
        question: &Question,
        limits: &Limits,
    ) -> Result<(Line, Totals), Error>;
    fn for_each_ply(&mut self, visit: VisitPly<'_>) -> Result<(), Error>;
    fn for_each_position(&mut self, visit: VisitListed<'_>) -> Result<(), Error>;
}
