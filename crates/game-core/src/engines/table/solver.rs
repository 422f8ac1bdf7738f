//! The table as a solver.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::attempt::{Plain, Setback};
use super::driver::Driver;
use super::grid::{GridDriver, Loops, OfGrid};
use super::kernel::Kernel;
use super::pages::Pages;
use super::sample::Sample;
use super::values::Rules;
use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::planning::Forecast;
use crate::position::{Cell, MOST_AXES, coordinates, position_at};
use crate::solving::catch;
use crate::{Error, Game, Grid, Meter, Position, Solver};

type Share<G> = fn(&G) -> &(dyn Kernel<LaneOf<G>> + Sync + '_);

pub(crate) struct Table<G: Game> {
    driver: Box<dyn AnyDriver<LaneOf<G>>>,
    share: Option<Share<G>>,
}

impl<G: Game> Table<G> {
    /// Whether the game's positions can be cells.
    pub(crate) const APPLIES: bool = matches!(G::Position::AXES, Some(1..=MOST_AXES));

    pub(crate) fn on_this_thread() -> Self {
        Self { driver: LaneOf::<G>::driver(), share: None }
    }

    pub(crate) fn shared() -> Self
    where
        G: Sync,
    {
        Self { share: Some(|game| game), ..Self::on_this_thread() }
    }

    fn rules<'g>(&self, game: &'g G) -> Plain<'g, LaneOf<G>> {
        Plain {
            moves: game,
            rules: Rules { own: game, shared: self.share.map(|share| share(game)) },
        }
    }
}

pub(crate) fn of_grid<G: Grid + Sync>(game: &G) -> OfGrid<'_, LaneOf<G>> {
    OfGrid { positions: game, rules: Rules { own: game, shared: Some(game) } }
}

fn cell_of<G: Game>(game: &G, position: &G::Position) -> Result<Cell, Error> {
    let twin = game.canonical(position.clone());
    let cell = coordinates(&twin);
    if position_at(&cell) == Some(twin) {
        return Ok(cell);
    }
    Err(Error::not_applicable("a position differs from the one that has its coordinates"))
}

impl<G: Game> Solver<G> for Table<G> {
    fn value_of(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<G::Value, Error> {
        self.driver.value(&self.rules(game), &cell_of(game, position)?, meter).map(G::Value::decode)
    }

    fn forecast(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        self.driver.forecast(&self.rules(game), &cell_of(game, position)?, meter)
    }

    fn remarks(&self) -> Vec<String> {
        self.driver.remark().into_iter().collect()
    }
}

/// Behind this trait, the driver is compiled in this crate, and not again in each that has a game.
pub trait AnyDriver<L> {
    fn value(&mut self, rules: &Plain<'_, L>, cell: &Cell, meter: &mut Meter) -> Result<L, Error>;
    fn forecast(
        &mut self,
        rules: &Plain<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error>;
    fn remark(&self) -> Option<String>;
}

enum Way<L> {
    Loops(Box<Driver<L>>),
    /// With the lengths of the axes. There are no pages after a failed question.
    Pages(Cell, Option<Box<Pages<L>>>),
    Refused(Error),
}

impl<L: Lane> Way<L> {
    /// What `work` gives, unless the loops give way to pages.
    fn by_loops<T>(
        &mut self,
        work: impl FnOnce(&mut Driver<L>) -> Result<T, Setback>,
    ) -> Result<Option<T>, Error> {
        let driver = match self {
            Self::Loops(driver) => driver,
            Self::Pages(..) => return Ok(None),
            Self::Refused(refusal) => return Err(refusal.clone()),
        };
        let work = || work(driver);
        let result = if L::HAS_POINTS { catch(work) } else { despite_faults(work) };
        let error = match result {
            Ok(result) => return Ok(Some(result)),
            Err(Setback::NoOrder(lens)) if L::HAS_POINTS => {
                *self = Self::Pages(lens, None);
                return Ok(None);
            }
            Err(Setback::NoOrder(_)) => {
                Error::not_applicable("no order of the cells fits the moves")
            }
            Err(Setback::Failed(error)) => error,
        };
        Err(self.after(error))
    }

    /// Frees what an `error` has made useless.
    fn after(&mut self, error: Error) -> Error {
        match (&error, &*self) {
            (Error::NotApplicable { .. }, _) => *self = Self::Refused(error.clone()),
            (Error::MemoryLimit { .. } | Error::OutOfMemory { .. }, Self::Loops(_)) => {
                *self = Self::Loops(Box::new(Driver::new()))
            }
            _ => {}
        }
        error
    }
}

/// A search that prunes may never come to the position at which the rules fail, so in a win/lose
/// game that ends only the table's attempt.
fn despite_faults<T>(work: impl FnOnce() -> Result<T, Setback>) -> Result<T, Setback> {
    let fault = match catch_unwind(AssertUnwindSafe(|| catch(work))) {
        Ok(Err(Setback::Failed(error)))
            if error.is_of_rules()
                || matches!(error, Error::Raised(_) | Error::InvalidInput { .. }) =>
        {
            error.to_string()
        }
        Ok(result) => return result,
        Err(_) => "they panic".into(),
    };
    Err(Error::not_applicable(format!("the rules fail where play may never go: {fault}")).into())
}

impl<L: Lane> AnyDriver<L> for Way<L> {
    fn value(&mut self, game: &Plain<'_, L>, cell: &Cell, meter: &mut Meter) -> Result<L, Error> {
        let value = self.by_loops(|driver| driver.value(game, cell, meter))?;
        let Self::Pages(lens, kept) = self else { return Ok(value.unwrap_or(L::NONE)) };
        let mut pages =
            kept.take().unwrap_or_else(|| Box::new(Pages::new(game.moves.axes(), lens, meter)));
        let value = pages.value(game.rules.own, cell, meter);
        *kept = value.is_ok().then_some(pages);
        value.map_err(|error| self.after(error))
    }

    fn forecast(
        &mut self,
        game: &Plain<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        self.by_loops(|driver| driver.forecast(game, cell, meter)).map(Option::flatten)
    }

    fn remark(&self) -> Option<String> {
        match self {
            Self::Loops(driver) => driver.remark(),
            Self::Pages(_, pages) => pages.as_deref().map(Pages::remark),
            Self::Refused(_) => None,
        }
    }
}

/// A lane for which this crate has a driver.
pub trait Tabled: Sized {
    /// A new one.
    fn driver() -> Box<dyn AnyDriver<Self>>;
    /// One for a grid with these `corners`, of which so many `cells` have moves with these `shifts`.
    fn loops(
        axes: usize,
        corners: [Cell; 2],
        shifts: Vec<Cell>,
        cells: usize,
    ) -> Box<dyn Loops<Self>>;
}

macro_rules! tabled {
    ($($lane:ty),*) => {$(
        impl Tabled for $lane {
            #[inline(never)]
            fn driver() -> Box<dyn AnyDriver<Self>> {
                Box::new(Way::Loops(Box::new(Driver::new())))
            }

            #[inline(never)]
            fn loops(axes: usize, corners: [Cell; 2], shifts: Vec<Cell>, cells: usize) -> Box<dyn Loops<Self>> {
                Box::new(GridDriver::new(Sample::of_box(axes, corners, shifts, cells)))
            }
        }
    )*};
}

tabled!(i8, i32, i64);
