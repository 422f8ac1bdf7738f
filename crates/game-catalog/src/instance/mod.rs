//! A game with its input, and what can be asked of it.
//!
//! [`Instance`] hides a `Typed` game behind object-safe traits. Its work is in `choice`, which
//! picks a solver; `solve`, with `transcript` and `totals`; `explore`, for single positions, with
//! `progress`; `listing`, for all
//! of them; `graph`; and `timing`.

mod choice;
mod explore;
mod graph;
mod listing;
mod progress;
mod solve;
mod timing;
mod totals;
mod transcript;

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use explore::Explore;
pub use explore::{AnyMove, AnyPosition, Played};
use game_core::{Claim, Game, Limits, Solution};
use listing::List;
pub use listing::Listed;
use progress::Cycles;
pub use solve::{LineKind, Question};
pub use timing::{Skip, Timing};

use crate::description::{Engines, Method, Origin};
use crate::{Description, Diagram, Error, Flags, InputData, Report, Verdict, Worth};

/// A game built from its input, with its solution once it has one.
///
/// It is not `Send`, since a [`Solution`] is not: build it on the thread that uses it.
pub struct Instance(Cell, Vec<Entrant>);

const BUILT_IN: &str = "built-in ";

/// A solver that only [`Instance::time`] runs, by its name.
type Entrant = (String, Box<dyn Fn(&Limits) -> Result<Worth, game_core::Error>>);

type Borrowed<'g> = Box<dyn Untyped + 'g>;

self_cell::self_cell! {
    struct Cell {
        owner: Box<dyn Owner>,
        #[covariant]
        dependent: Borrowed,
    }
}

trait Owner {
    fn lend(&self, limits: &Limits) -> Borrowed<'_>;
}

struct Owned<G: Game> {
    description: Arc<Description<G>>,
    game: G,
    on_table: Option<Method<G>>,
    _footprint: Claim,
}

impl<G: Game<Value: Verdict> + 'static> Owner for Owned<G> {
    fn lend(&self, limits: &Limits) -> Borrowed<'_> {
        Box::new(Typed::new(&self.description, &self.game, self.on_table.as_ref(), limits))
    }
}

struct Typed<'g, G: Game> {
    description: &'g Description<G>,
    game: &'g G,
    /// With a table, this is the only solver.
    on_table: Option<&'g Method<G>>,
    limits: Limits,
    announce: Box<dyn Fn(&str)>,
    /// The last solution that can give moves, and its solver's name.
    solved: Option<(&'g str, Solution<'g, G>)>,
    cycles: RefCell<Cycles<'g, G>>,
}

impl<'g, G: Game> Typed<'g, G> {
    fn new(
        description: &'g Description<G>,
        game: &'g G,
        on_table: Option<&'g Method<G>>,
        limits: &Limits,
    ) -> Self {
        Self {
            description,
            game,
            on_table,
            limits: limits.clone(),
            announce: Box::new(|_| {}),
            solved: None,
            cycles: RefCell::new(Cycles::NotSought),
        }
    }
}

trait Untyped: Explore + List {
    fn limits(&self) -> &Limits;
    fn set_announce(&mut self, announce: Box<dyn Fn(&str)>);
    fn solvers(&self) -> Vec<(&str, Origin)>;
    fn has_points(&self) -> bool;
    fn has_fixed_total(&self) -> bool;
    fn value_by(&self, solver: &str, limits: &Limits) -> Result<Worth, game_core::Error>;
    fn solve(&mut self, question: &Question) -> Result<Report, Error>;
    fn solve_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error>;
    fn graph(&self, most_positions: usize) -> Result<Diagram, Error>;
}

impl<G: Game<Value: Verdict> + 'static> Untyped for Typed<'_, G> {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn set_announce(&mut self, announce: Box<dyn Fn(&str)>) {
        self.announce = announce;
    }

    fn solvers(&self) -> Vec<(&str, Origin)> {
        self.methods().iter().map(|method| (method.name.as_str(), method.origin)).collect()
    }

    fn has_points(&self) -> bool {
        G::Value::HAS_POINTS
    }

    fn has_fixed_total(&self) -> bool {
        (self.description.total)(self.game).is_some()
    }

    fn value_by(&self, solver: &str, limits: &Limits) -> Result<Worth, game_core::Error> {
        (self.announce)(solver);
        let method = self.method_named(solver)?;
        Ok(Worth::of(method.solve(self.game, limits)?.value))
    }

    fn solve(&mut self, question: &Question) -> Result<Report, Error> {
        self.report(question)
    }

    fn solve_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error> {
        self.report_other(input, flags, question)
    }

    fn graph(&self, most_positions: usize) -> Result<Diagram, Error> {
        Ok(self.diagram(most_positions)?)
    }
}

impl Instance {
    pub(crate) fn new<G: Game<Value: Verdict> + 'static>(
        description: Arc<Description<G>>,
        game: G,
        on_table: Option<Method<G>>,
        footprint: Claim,
        limits: &Limits,
    ) -> Self {
        let owner = Box::new(Owned { description, game, on_table, _footprint: footprint });
        Self(Cell::new(owner, |owner| owner.lend(limits)), Vec::new())
    }

    fn game(&self) -> &dyn Untyped {
        &**self.0.borrow_dependent()
    }

    fn with_game<T>(&mut self, work: impl FnOnce(&mut dyn Untyped) -> T) -> T {
        self.0.with_dependent_mut(|_, game| work(&mut **game))
    }

    /// Passes the name of each stage of work, such as a solver, to `announce` as it begins.
    pub fn on_stage(&mut self, announce: impl Fn(&str) + 'static) {
        self.with_game(|game| game.set_announce(Box::new(announce)));
    }

    /// The names of its solvers, the fastest first.
    pub fn solvers(&self) -> Vec<String> {
        let is_entered = |name: &str| self.1.iter().any(|(entered, _)| entered == name);
        let own = self.game().solvers().into_iter().map(|(name, origin)| {
            if origin == Origin::Own && is_entered(name) {
                format!("{BUILT_IN}{name}")
            } else {
                name.into()
            }
        });
        let own: Vec<_> = own.collect();
        let entered =
            self.1.iter().map(|(name, _)| name.clone()).filter(|name| !own.contains(name));
        entered.chain(own.iter().cloned()).collect()
    }

    /// Adds a way to find the value of the start, for [`time`](Self::time) alone.
    ///
    /// It takes the place of an engine of that name. A hand-written solver of that name stays, with
    /// `built-in` before it.
    pub fn enter(
        &mut self,
        name: &str,
        value: impl Fn(&Limits) -> Result<Worth, game_core::Error> + 'static,
    ) {
        self.1.push((name.into(), Box::new(value)));
    }

    /// Whether `solver` is one of the generic engines, which check every value for overflow.
    pub fn is_engine(&self, solver: &str) -> bool {
        self.game().solvers().iter().any(|&(name, origin)| name == solver && origin != Origin::Own)
    }

    /// Whether it is scored, and not only won or lost.
    pub fn has_points(&self) -> bool {
        self.game().has_points()
    }

    /// Whether both totals add up to the same sum in every line of play.
    pub fn has_fixed_total(&self) -> bool {
        self.game().has_fixed_total()
    }

    /// Solves the game, and keeps the solution for questions about single positions.
    pub fn solve(&mut self, question: &Question) -> Result<Report, Error> {
        self.with_game(|game| game.solve(question))
    }

    /// Solves the same game on another `input`, with the `flags` that this one was built with.
    ///
    /// If the game [shares solutions](Description::shares_solutions), the answer comes from the
    /// one that [`solve`](Self::solve) kept. Solve the largest input first, so that its tables
    /// cover the others.
    pub fn solve_other(
        &mut self,
        input: InputData,
        flags: &Flags,
        question: &Question,
    ) -> Result<Report, Error> {
        self.with_game(|game| game.solve_other(input, flags, question))
    }

    /// Every position and move. Past `most_positions` it fails before anything is solved.
    pub fn graph(&self, most_positions: usize) -> Result<Diagram, Error> {
        self.game().graph(most_positions)
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").finish_non_exhaustive()
    }
}

fn has_moves<G: Game>(game: &G, position: &G::Position) -> bool {
    let mut has_moves = false;
    let _ = game.moves(position, |_| {
        has_moves = true;
        std::ops::ControlFlow::Break(())
    });
    has_moves
}
