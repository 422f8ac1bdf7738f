//! The table as a solver.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::driver::{Driver, Plain};
use super::grid::{GridDriver, Loops, OfGrid};
use super::kernel::Kernel;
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

/// The rules of a grid, which threads share unless it `is_alone`.
pub(crate) fn of_grid<G: Grid + Sync>(game: &G, is_alone: bool) -> OfGrid<'_, LaneOf<G>> {
    OfGrid { positions: game, rules: Rules { own: game, shared: (!is_alone).then_some(game) } }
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

/// The driver, or why it has given up.
struct Guarded<L>(Result<Driver<L>, Error>);

impl<L: Lane> Guarded<L> {
    /// A search that prunes may never come to the position at which the rules fail, so in a win/lose
    /// game that ends only the table's attempt.
    fn guard<T>(
        &mut self,
        work: impl FnOnce(&mut Driver<L>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let driver = self.0.as_mut().map_err(|refusal| refusal.clone())?;
        let result = if L::HAS_POINTS {
            catch(|| work(driver))
        } else {
            match catch_unwind(AssertUnwindSafe(|| catch(|| work(driver)))) {
                Ok(Err(error))
                    if error.is_of_rules()
                        || matches!(error, Error::Raised(_) | Error::InvalidInput { .. }) =>
                {
                    Err(Error::not_applicable(format!(
                        "the rules fail where play may never go: {error}"
                    )))
                }
                Err(_) => Err(Error::not_applicable("the rules panic where play may never go")),
                Ok(result) => result,
            }
        };
        match &result {
            Err(refusal @ Error::NotApplicable { .. }) => self.0 = Err(refusal.clone()),
            Err(Error::MemoryLimit { .. } | Error::OutOfMemory { .. }) => {
                self.0 = Ok(Driver::new())
            }
            _ => {}
        }
        result
    }
}

impl<L: Lane> AnyDriver<L> for Guarded<L> {
    fn value(&mut self, rules: &Plain<'_, L>, cell: &Cell, meter: &mut Meter) -> Result<L, Error> {
        self.guard(|driver| driver.value(rules, cell, meter))
    }

    fn forecast(
        &mut self,
        rules: &Plain<'_, L>,
        cell: &Cell,
        meter: &mut Meter,
    ) -> Result<Option<Forecast>, Error> {
        self.guard(|driver| driver.forecast(rules, cell, meter))
    }

    fn remark(&self) -> Option<String> {
        self.0.as_ref().ok()?.remark()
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
                Box::new(Guarded(Ok(Driver::new())))
            }

            #[inline(never)]
            fn loops(axes: usize, corners: [Cell; 2], shifts: Vec<Cell>, cells: usize) -> Box<dyn Loops<Self>> {
                Box::new(GridDriver::new(Sample::of_box(axes, corners, shifts, cells)))
            }
        }
    )*};
}

tabled!(i8, i32, i64);
