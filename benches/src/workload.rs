//! A workload, and the solvers that run it.

use std::sync::{Arc, LazyLock};

use game_core::{Error, Game, Limits, Solution, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Solves once, and returns the answer, if it is one that the others must agree with.
pub type Runner = Box<dyn Fn() -> Option<i64>>;

/// An engine or a hand-written solver.
pub(crate) type Solve<G> = for<'g> fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error>;

/// One solver in a race.
pub struct Entrant {
    /// What it is called.
    pub name: &'static str,
    /// Builds the input, which is not timed; or the reason why it cannot take part.
    pub prepare: Result<Box<dyn Fn() -> Runner>, &'static str>,
}

/// Solvers on one input. Ratios are to the first, which is ours.
pub struct Workload {
    /// The table that it belongs to.
    pub section: &'static str,
    /// The workload.
    pub name: String,
    /// Who takes part.
    pub entrants: Vec<Entrant>,
}

/// A race being put together on the input that `build` makes.
pub(crate) struct Field<I> {
    race: Workload,
    build: Arc<dyn Fn() -> I>,
}

impl<I: 'static> Field<I> {
    pub(crate) fn new(
        section: &'static str,
        name: impl Into<String>,
        build: impl Fn() -> I + 'static,
    ) -> Self {
        Self {
            race: Workload { section, name: name.into(), entrants: Vec::new() },
            build: Arc::new(build),
        }
    }

    pub(crate) fn run<A: Into<Option<i64>>>(
        mut self,
        name: &'static str,
        solve: impl Fn(&I) -> A + Copy + 'static,
    ) -> Self {
        let build = Arc::clone(&self.build);
        let prepare = move || -> Runner {
            let input = build();
            Box::new(move || solve(std::hint::black_box(&input)).into())
        };
        self.race.entrants.push(Entrant { name, prepare: Ok(Box::new(prepare)) });
        self
    }

    #[cfg(feature = "peers")]
    pub(crate) fn cannot(mut self, name: &'static str, reason: &'static str) -> Self {
        self.race.entrants.push(Entrant { name, prepare: Err(reason) });
        self
    }

    pub(crate) fn finish(self) -> Workload {
        self.race
    }
}

impl<G: Game + 'static> Field<G> {
    pub(crate) fn solver(self, name: &'static str, solve: Solve<G>) -> Self {
        self.run(name, move |game| {
            number(solve(game, &Limits::new()).expect("there are no limits").value())
        })
    }
}

/// A margin, or 1, 0 or -1 for an outcome.
pub(crate) fn number(value: impl Value) -> i64 {
    value.margin().unwrap_or(value.outcome() as i64)
}

/// The same coins worth 1 to 100 on every run.
pub fn random_coins<T: From<u8>>(count: usize) -> Vec<T> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..count).map(|_| generator.random_range(1..=100).into()).collect()
}

/// Does `work` on a pool of one thread or two.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    static POOLS: LazyLock<[ThreadPool; 2]> = LazyLock::new(|| {
        [1, 2].map(|threads| {
            ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start")
        })
    });
    POOLS[threads - 1].install(work)
}
