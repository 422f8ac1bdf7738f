//! Every position of a solved game.

use std::fmt;
use std::ops::ControlFlow;

use crate::search::{Memo, try_moves};
use crate::{Error, Game, Meter};

/// Which positions [`Solution::for_each_position`](crate::Solution::for_each_position) visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// Those that play can reach, one of each symmetry class.
    Reachable,
    /// Those of a [`Grid`](crate::Grid) that have a value.
    Grid,
    /// The used slots of a [`Layered`](crate::Layered) game.
    Slots,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Reachable => "reachable",
            Self::Grid => "grid",
            Self::Slots => "slots",
        })
    }
}

/// A position with its value.
pub struct PositionValue<'a, G: Game> {
    position: &'a G::Position,
    value: G::Value,
    pub(crate) distance: Option<u64>,
    pub(crate) grundy: Option<u64>,
}

impl<'a, G: Game> PositionValue<'a, G> {
    /// For a [`Solver`](crate::Solver) that lists its positions itself.
    pub fn new(position: &'a G::Position, value: G::Value, distance: Option<u64>) -> Self {
        Self { position, value, distance, grundy: None }
    }

    /// The position.
    pub fn position(&self) -> &'a G::Position {
        self.position
    }

    /// Its value for the mover.
    pub fn value(&self) -> G::Value {
        self.value
    }

    /// Its [distance](crate::Solution::distance), if the solver measures that.
    pub fn distance(&self) -> Option<u64> {
        self.distance
    }

    /// Its Grundy value, if those were [measured](crate::Solution::measure) for lists.
    pub fn grundy(&self) -> Option<u64> {
        self.grundy
    }
}

impl<G: Game> fmt::Debug for PositionValue<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PositionValue")
            .field("position", self.position)
            .field("value", &self.value)
            .field("distance", &self.distance)
            .finish()
    }
}

/// Gives a position's value and distance. It is not generic, so that all solvers share one walk.
type Describe<'a, G> = dyn FnMut(&<G as Game>::Position, &mut Meter) -> Result<(<G as Game>::Value, Option<u64>), Error>
    + 'a;

/// Visits what play can reach, breadth first. Of symmetric twins it visits the first that it meets,
/// since a hand-written solver need not know the canonical one.
pub(crate) fn for_each_reachable<G: Game>(
    game: &G,
    start: G::Position,
    describe: &mut Describe<'_, G>,
    visit: &mut dyn FnMut(PositionValue<'_, G>) -> ControlFlow<()>,
    meter: &mut Meter,
) -> Result<(), Error> {
    let mut reached = Memo::new(meter);
    let reach = |reached: &mut Memo<_, _>, position: G::Position, meter: &mut Meter| {
        let allocated = |key: &G::Position| 2 * game.allocated_bytes(key);
        reached.intern(game.canonical(position.clone()), position, allocated, meter)
    };
    let (mut next, _) = reach(&mut reached, start, meter)?;
    while next < reached.len() {
        let position = reached.get(next).clone();
        let (value, distance) = describe(&position, meter)?;
        if visit(PositionValue::new(&position, value, distance)).is_break() {
            break;
        }
        try_moves(game, &position, |mv| {
            reach(&mut reached, game.play(&position, &mv).into_next(), meter)?;
            meter.tick(1).map(ControlFlow::Continue)
        })?;
        meter.tick(1)?;
        next += 1;
    }
    Ok(())
}
