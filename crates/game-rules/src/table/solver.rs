//! The table as a solver: which region it covers, and what it does about a cell without a value.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use game_core::planning::{Forecast, Method};
use game_core::solving::PositionValue;
use game_core::{
    Abilities, Candidate, Error, Limits, Meter, Planner, Scope, Solution, Solver, Value,
};

use super::tabular::{Tabular, edges, no_cell};
use super::task::{Scoring, Task};
use super::values::Values;
use crate::code::Code;
use crate::passes::Target;
use crate::ranges::{Domain, Verdict};
use crate::sample::Source;
use crate::scout::{Outlook, Scout};
use crate::{Backend, Cell, Ending, Fallback, Fault, Region, Statement, Tree, Visit};

/// More cells than this take many minutes, and play may reach far fewer.
const MOST_CELLS: f64 = 1e11;
const MOST_UNCOMPILED_CELLS: f64 = 1e8;
/// How often the region may grow in one question, and by how much in all.
const MOST_GROWTHS: u32 = 8;
const MOST_GROWTH: f64 = 256.0;
/// Setting up a table takes about this long.
const SETUP: Duration = Duration::from_micros(300);

/// The solver `tabulate` for [`Rules`](crate::Rules): it fills a box of positions in the loops of a DP.
///
/// [`Rules::solve`](crate::Rules::solve) uses it where it pays. Time is linear in the moves of all
/// cells. It keeps only the rows that moves can still reach, until questions jump about.
#[derive(Default)]
pub struct Table {
    values: Option<Values>,
    /// What the scout has found for a position that is not solved yet.
    outlook: Option<(Cell, Outlook)>,
    /// The time that it last said that it would take.
    expected: Option<Duration>,
    verdict: Option<(Region, Arc<Verdict>)>,
    /// Why it will answer no question.
    refusal: Option<Error>,
    has_grid: bool,
    has_searched: bool,
}

type VisitCell<'a> = &'a mut dyn FnMut(&[i64], i64) -> ControlFlow<()>;

/// Why a position has no value, if the rules are not at fault.
enum Cause<P> {
    Outside(P),
    Fault(P),
}

impl Table {
    /// A table that has solved nothing yet. It is for one game only.
    pub fn new() -> Self {
        Self::default()
    }

    #[doc(hidden)]
    pub fn candidate<'c, G: Tabular + 'c>(has_grid: bool) -> Candidate<'c, G> {
        let mut abilities = Abilities::MOVES;
        abilities.set(Abilities::GRID | Abilities::EVERY_POSITION, has_grid);
        Candidate::new("tabulate", Method::Table, abilities, move |_, _| {
            Ok(Box::new(Self { has_grid, ..Self::new() }))
        })
    }

    /// Passes the coordinates and the value of each cell of the game's grid that has one to `visit`.
    #[doc(hidden)]
    pub fn for_each_cell<G: Tabular>(
        &mut self,
        game: &G,
        visit: VisitCell<'_>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let Some(grid) = game.grid() else { return Ok(()) };
        let most = if game.program().is_some() { MOST_CELLS } else { MOST_UNCOMPILED_CELLS };
        if grid.cells() > most {
            return Err(Error::too_many("cells in the grid", most as u64));
        }
        let is_whole = |Values { task, .. }: &Values| {
            task.region == *grid && task.is_exact && task.most_iterations == u64::MAX
        };
        if !self.values.as_ref().is_some_and(is_whole) {
            self.start_afresh(game, grid.clone(), true, u64::MAX);
        }
        let fallback = &|position: &[i64], visit: Visit<'_>| edges(game, position, visit);
        let mut by_places =
            |cell: &[i64], value| visit(&grid.coordinates(cell)[..game.axes()], value);
        match self.values.as_mut().map(|values| values.for_each(fallback, meter, &mut by_places)) {
            Some(Err(Error::NotApplicable { .. })) => {
                (self.has_searched, self.values) = (true, None);
                search_each_cell(game, grid, meter.limits(), visit)
            }
            listed => listed.unwrap_or(Ok(())),
        }
    }

    fn has(&self, coordinates: &Cell) -> bool {
        self.values.as_ref().is_some_and(|values| values.task.region.contains(coordinates))
    }

    fn coordinates<G: Tabular>(&self, game: &G, position: &G::Position) -> Result<Cell, Error> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        game.coordinates(position).ok_or_else(|| no_cell(game, position))
    }

    /// The region for a position outside the present one. With `has_rival`, it is worth a closer look.
    fn scout<G: Tabular>(
        &mut self,
        game: &G,
        coordinates: &Cell,
        has_rival: bool,
    ) -> Result<Outlook, Error> {
        if let Some((_, outlook)) = self.outlook.take().filter(|(own, _)| own == coordinates) {
            return Ok(outlook);
        }
        let fallback = &|position: &[i64], visit: Visit<'_>| edges(game, position, visit);
        let source = game.program().map_or(Source::Uncompiled(fallback), |program| {
            Source::Code(program.code_for_samples(Domain::Points))
        });
        let scout = Scout::new(source, game.axes(), coordinates);
        let outlook = match (game.grid(), &self.values) {
            (Some(grid), _) if grid.contains(coordinates) => {
                Some(scout.within(grid, has_rival && self.values.is_none()))
            }
            (Some(_), _) => None,
            (None, old) => scout.around(old.as_ref().map(|old| &old.task.region)),
        };
        let outlook = outlook
            .ok_or_else(|| Error::not_applicable("no box was found that holds the positions"))?;
        let most = if game.program().is_some() { MOST_CELLS } else { MOST_UNCOMPILED_CELLS };
        if outlook.region.cells() > most {
            return Err(Error::not_applicable(format!(
                "the box {} has over {most:e} cells",
                outlook.region
            )));
        }
        let verdict = self.verdict(game, &outlook.region);
        Ok(outlook.with(&verdict))
    }

    /// What becomes of the loops in the table of `region`.
    fn verdict<G: Tabular>(&mut self, game: &G, region: &Region) -> Arc<Verdict> {
        self.verdict.take_if(|(own, _)| own != region);
        let new = || {
            let verdict =
                game.program().map(|own| Verdict::new(own, Domain::Table(region), region));
            (region.clone(), verdict.unwrap_or_default().into())
        };
        Arc::clone(&self.verdict.get_or_insert_with(new).1)
    }

    fn start_afresh<G: Tabular>(
        &mut self,
        game: &G,
        region: Region,
        is_exact: bool,
        most_iterations: u64,
    ) {
        let uncompiled = Tree {
            coordinates: game.axes(),
            moves: vec![Statement::GiveUp(1.into())],
            ending: Ending::Constant(0),
            columns: Vec::new(),
            memory: 0,
        };
        let (program, verdict) = (game.program(), self.verdict(game, &region));
        self.values = Some(Values::new(Task {
            code: Code::new(
                program.map_or(&uncompiled, |program| &program.tree),
                Target::Table(&region),
                program.map(|program| program.code.witnesses.clone()).unwrap_or_default(),
            )
            .into(),
            verdict,
            is_compiled: program.is_some(),
            backend: program.map_or(Backend::Interpreter, |program| program.backend),
            axes: region.varying().len(),
            lens: region.lens(),
            region,
            scoring: if G::Value::HAS_POINTS { Scoring::Points } else { Scoring::Outcomes },
            is_exact: is_exact || program.is_none(),
            most_iterations: if program.is_some() { most_iterations } else { u64::MAX },
        }));
    }

    /// `None` outside the region, and `Some(None)` for a cell without a value.
    #[expect(clippy::option_option, reason = "each level has its meaning")]
    fn look_up(
        &mut self,
        coordinates: &Cell,
        fallback: Fallback<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Option<i64>>, Error> {
        let Some(values) = &mut self.values else { return Ok(None) };
        values
            .task
            .region
            .cell(coordinates)
            .map(|cell| values.value(&cell, fallback, meter))
            .transpose()
    }

    fn solve<G: Tabular>(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<i64, Error> {
        let fallback = &|position: &[i64], visit: Visit<'_>| edges(game, position, visit);
        let root = self.coordinates(game, position)?;
        let (mut growths, mut most_cells) = (0, f64::INFINITY);
        loop {
            let cause = match self.look_up(&root, fallback, meter)? {
                Some(Some(value)) => return Ok(value),
                Some(None) => self.cause(game, position.clone(), fallback, meter)?,
                None => Cause::Outside(position.clone()),
            };
            let old = self
                .values
                .as_ref()
                .map(|old| (old.task.region.clone(), old.task.is_exact, old.task.most_iterations));
            match (cause, old) {
                (Cause::Fault(culprit), Some((region, is_exact, most_iterations))) => {
                    let (coordinates, go_on) =
                        (self.coordinates(game, &culprit)?, |_: crate::Edge<'_>| {
                            ControlFlow::Continue(())
                        });
                    let input = coordinates[..game.axes()].into();
                    let is_long = game.program().is_some_and(|own| {
                        own.moves(input, most_iterations, go_on) == Err(Fault::Long)
                    });
                    if is_exact && most_iterations == u64::MAX {
                        return Err(Error::not_applicable("the rules differ between calls"));
                    }
                    let longer =
                        most_iterations.saturating_mul(if is_long || is_exact { 64 } else { 1 });
                    self.start_afresh(game, region, is_exact || !is_long, longer);
                }
                (Cause::Outside(outside) | Cause::Fault(outside), old) => {
                    let outlook = self.scout(game, &self.coordinates(game, &outside)?, false)?;
                    most_cells = most_cells.min((MOST_GROWTH * outlook.region.cells()).max(1e6));
                    growths += 1;
                    // Where play is sparse, the search was given too little time for a box this large.
                    let is_outgrown = outlook.is_sparse
                        && outlook.time > 2 * self.expected.unwrap_or(outlook.time) + 10 * SETUP;
                    if is_outgrown || growths > MOST_GROWTHS || outlook.region.cells() > most_cells
                    {
                        return Err(Error::not_applicable("play keeps leaving the box"));
                    }
                    let (is_exact, most_iterations) = old.map_or((false, 0), |old| (old.1, old.2));
                    self.start_afresh(
                        game,
                        outlook.region,
                        is_exact,
                        outlook.most_iterations.max(most_iterations),
                    );
                }
            }
        }
    }

    /// Follows the first move without a value from `position` on. If the rules raise there, so does this.
    fn cause<G: Tabular>(
        &mut self,
        game: &G,
        mut position: G::Position,
        fallback: Fallback<'_>,
        meter: &mut Meter,
    ) -> Result<Cause<G::Position>, Error> {
        let (mut earlier, mut plies) = (position.clone(), 0_u64);
        loop {
            let (mut found, mut has_moved) = (None, false);
            let _ = game.moves(&position, |mv| {
                let step = game.play(&position, &mv);
                has_moved = true;
                let value = self
                    .coordinates(game, step.next())
                    .and_then(|next| self.look_up(&next, fallback, meter));
                found = match value {
                    Ok(Some(Some(value)))
                        if G::Value::HAS_POINTS
                            || value != if step.is_again() { 1 } else { -1 } =>
                    {
                        return ControlFlow::Continue(());
                    }
                    Ok(Some(Some(_))) => None,
                    value => Some(value.map(|value| (step.into_next(), value.is_some()))),
                };
                ControlFlow::Break(())
            });
            meter.tick(1)?;
            match found.transpose()? {
                Some((next, true)) if next == earlier => {
                    return Err(Error::not_applicable("play can return to a position"));
                }
                Some((next, true)) => position = next,
                Some((next, false)) => return Ok(Cause::Outside(next)),
                None => {
                    let _ = (!has_moved).then(|| game.end(&position));
                    return Ok(Cause::Fault(position));
                }
            }
            plies += 1;
            if plies.is_power_of_two() {
                earlier.clone_from(&position);
            }
        }
    }
}

impl<G: Tabular> Solver<G> for Table {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        let coordinates = self.coordinates(game, position)?;
        let mut value = Ok(0);
        if game.program().is_none() && !self.has(&coordinates) {
            game.guard_uncompiled(&mut || value = self.solve(game, position, meter));
        } else {
            value = self.solve(game, position, meter);
        }
        if let Err(refusal @ Error::NotApplicable { .. }) = &value {
            (self.refusal, self.values) = (Some(refusal.clone()), None);
        }
        G::Value::from_number(value?).ok_or_else(|| Error::overflow(&coordinates))
    }

    fn forecast(
        &mut self,
        game: &G,
        position: &G::Position,
        _: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        let coordinates = self.coordinates(game, position)?;
        if self.has(&coordinates) {
            return Ok(None);
        }
        // A later question mostly lies within what an earlier one reached.
        let outlook = match self
            .outlook
            .take()
            .filter(|(_, outlook)| outlook.region.contains(&coordinates))
        {
            Some((_, outlook)) => outlook,
            None => self
                .scout(game, &coordinates, true)
                .inspect_err(|refusal| self.refusal = Some(refusal.clone()))?,
        };
        let patience = match game.grid() {
            Some(_) if outlook.time < SETUP => Duration::ZERO,
            _ if game.program().is_some_and(|program| program.backend != Backend::Fastest) => {
                Duration::ZERO
            }
            Some(_) => outlook.patience(!G::Value::HAS_POINTS),
            None => outlook.patience(!G::Value::HAS_POINTS).max(SETUP),
        };
        let forecast = Forecast::new(outlook.time + SETUP, patience);
        (self.expected, self.outlook) = (Some(outlook.time), Some((coordinates, outlook)));
        Ok(Some(forecast))
    }

    fn remarks(&self) -> Vec<String> {
        let filled = self.values.as_ref().and_then(|values| {
            Some(format!(
                "The table covers {}, and is filled {}.",
                values.task.region,
                values.method()?
            ))
        });
        let searched =
            self.has_searched.then(|| "The grid was listed by a search from each cell.".into());
        let filling = self.values.as_ref().filter(|_| filled.is_some());
        let of_ranges =
            filling.into_iter().flat_map(|own| own.task.verdict.remarks(&own.task.region));
        filled.into_iter().chain(of_ranges).chain(searched).collect()
    }

    fn scope(&self) -> Scope {
        if self.has_grid { Scope::Grid } else { Scope::Reachable }
    }

    fn for_each_position(
        &mut self,
        game: &G,
        visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if game.grid().is_none() {
            return by_search(game, meter.limits())?.for_each_position(visit);
        }
        let mut by_cell =
            |cell: &[i64], value| match game.position(cell).zip(G::Value::from_number(value)) {
                Some((position, value)) => visit(PositionValue::new(&position, value, None)),
                None => ControlFlow::Continue(()),
            };
        self.for_each_cell(game, &mut by_cell, meter)
    }
}

fn by_search<'g, G: Tabular>(game: &'g G, limits: &Limits) -> Result<Solution<'g, G>, Error> {
    Planner::among(game, Candidate::engines()).limits(limits).solve()
}

/// For a grid that no table fits, as one with cycles.
fn search_each_cell<G: Tabular>(
    game: &G,
    grid: &Region,
    limits: &Limits,
    visit: VisitCell<'_>,
) -> Result<(), Error> {
    let mut solution = by_search(game, limits)?;
    // Of equal positions the first counts, and play has them in the types that the rules give them.
    solution
        .for_each_position(|_| ControlFlow::Continue(()))
        .or_else(|error| if error.is_of_rules() { Ok(()) } else { Err(error) })?;
    let lens = grid.lens();
    for mut index in 0..grid.cells() as i64 {
        let cell = lens.map(|len| {
            let place = index % len;
            index /= len;
            place
        });
        let coordinates = &grid.coordinates(&cell)[..game.axes()];
        let Some(position) = game.position(coordinates) else { continue };
        match solution
            .value_of(&position)
            .map(|value| value.margin().unwrap_or(value.outcome() as i64))
        {
            Ok(value) if visit(coordinates, value).is_break() => break,
            Err(error) if !error.is_of_rules() => return Err(error),
            _ => game_core::solving::check_limits()?,
        }
    }
    Ok(())
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}
