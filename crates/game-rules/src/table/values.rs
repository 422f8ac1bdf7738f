//! The values of one region, under the first order of its cells that holds.

use std::ops::ControlFlow;

use game_core::{Error, Meter};

use super::plan::Survey;
use super::task::Task;
use super::traversal::{AnyTraversal, Traversal};
use crate::ranges::{Obstacle, Verdict};
use crate::stop::Stop;
use crate::{Cell, Fallback};

/// Each new plan starts again, so a game that keeps surprising is given up.
const MOST_PLANS: usize = 40;

/// It keeps only the values that moves can still reach, and goes back for others from snapshots.
pub(super) struct Values {
    pub(super) task: Task,
    survey: Option<Survey>,
    plans: usize,
    is_wide: bool,
    traversal: Option<Box<dyn AnyTraversal>>,
}

impl Values {
    /// Nothing is solved yet.
    pub(super) fn new(task: Task) -> Self {
        let is_wide = !task.code.columns.iter().all(|column| column.bounds.fit::<i32>());
        Self { task, survey: None, plans: 0, is_wide, traversal: None }
    }

    /// How the cells are filled, once some have been.
    pub(super) fn method(&self) -> Option<&'static str> {
        Some(self.traversal.as_ref()?.method(&self.task))
    }

    /// Solves as much as this cell needs. It has no value if play from it can leave the region, or
    /// can come to a cell on which the rules fault.
    pub(super) fn value(
        &mut self,
        cell: &Cell,
        fallback: Fallback<'_>,
        meter: &mut Meter,
    ) -> Result<Option<i64>, Error> {
        self.with_traversal(cell, fallback, meter, |traversal, task, meter| {
            traversal.value(task, fallback, cell, meter)
        })
    }

    /// Visits each cell that has a value, until the visitor breaks. If the game does not suit a
    /// table, it visits none.
    pub(super) fn for_each(
        &mut self,
        fallback: Fallback<'_>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[i64], i64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.with_traversal(&Cell::default(), fallback, meter, |traversal, task, meter| {
            traversal.for_each(task, fallback, meter, visit)
        })
    }

    fn with_traversal<R>(
        &mut self,
        first_cell: &Cell,
        fallback: Fallback<'_>,
        meter: &mut Meter,
        mut work: impl FnMut(&mut dyn AnyTraversal, &Task, &mut Meter) -> Result<R, Stop>,
    ) -> Result<R, Error> {
        let no_order = || Error::not_applicable("no order of loops fits the moves");
        while self.plans < MOST_PLANS {
            let task = &self.task;
            let survey = self.survey.get_or_insert_with(|| Survey::of(task, fallback, first_cell));
            let traversal = self.traversal.take().map_or_else(
                || -> Result<Box<dyn AnyTraversal>, Stop> {
                    Ok(match survey.best_plan(task, meter).ok_or_else(no_order)? {
                        plan if self.is_wide => Box::new(Traversal::<i64>::new(task, plan, meter)?),
                        plan => Box::new(Traversal::<i32>::new(task, plan, meter)?),
                    })
                },
                Ok,
            );
            let done = traversal.and_then(|mut own| Ok((work(&mut *own, task, meter)?, own)));
            // The loops may need less room, and a gain may be small although its terms are not.
            let has_ranges = task.verdict.ranged.is_some();
            match done {
                Ok((result, traversal)) => {
                    self.traversal = Some(traversal);
                    return Ok(result);
                }
                Err(Stop::Failed(error)) if has_ranges && is_lack_of_room(&error) => {
                    self.keep_loops("its ranges have no room")
                }
                Err(Stop::Narrow) if has_ranges && self.is_wide => {
                    self.keep_loops("a term of its gains passes 2^60")
                }
                Err(Stop::Failed(error)) => return Err(*error),
                Err(Stop::Misfit(change)) => survey.learn(*change),
                Err(_) if self.is_wide => {
                    return Err(Error::not_applicable("a gain or a margin passes 2^60"));
                }
                Err(_) => self.is_wide = true,
            }
            self.plans += 1;
        }
        Err(no_order())
    }

    fn keep_loops(&mut self, obstacle: Obstacle) {
        self.task.verdict = Verdict { obstacle: Some(obstacle), ..Verdict::default() }.into();
        self.survey = None;
    }
}

fn is_lack_of_room(error: &Error) -> bool {
    matches!(error, Error::MemoryLimit { .. } | Error::OutOfMemory { .. } | Error::TooMany { .. })
}
