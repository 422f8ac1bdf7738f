//! Criterion benchmarks: each game with each of its solvers at three sizes, then the races.

use std::time::Duration;

use benches::{Solve, random_coins};
use coins::circle::{self, Circle};
use coins::cooperative::{self, Cooperative};
use coins::last_coin::{self, LastCoin};
use coins::take_ends::{self, TakeEnds};
use coins::take_left::{self, TakeLeft};
use criterion::{BenchmarkId, Criterion, SamplingMode};
use game_core::{Error, Game, Layered, Limits, Minimax, Negamax, Solution, Sweep};

fn sweep<'g, G: Layered + Sync>(game: &'g G, limits: &Limits) -> Result<Solution<'g, G>, Error> {
    Sweep::new(game).limits(limits).solve()
}

fn variant<G: Game>(
    criterion: &mut Criterion,
    name: &str,
    sizes: [usize; 3],
    new: fn(usize) -> Result<G, Error>,
    own: &[(&str, Solve<G>)],
) {
    let engines: [(&str, Solve<G>); 2] = [
        ("negamax", |game, limits| Negamax::new(game).limits(limits).solve()),
        ("minimax", |game, limits| Minimax::new(game).limits(limits).solve()),
    ];
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    for size in sizes {
        let game = new(size).expect("the coins are small");
        for (solver, solve) in own.iter().chain(&engines) {
            let value = || solve(&game, &Limits::new()).expect("there are no limits").value();
            group.bench_function(BenchmarkId::new(*solver, size), |bencher| bencher.iter(value));
        }
    }
    group.finish();
}

fn variants(criterion: &mut Criterion) {
    const LINEAR: [usize; 3] = [1000, 10_000, 100_000];
    const QUADRATIC: [usize; 3] = [10, 100, 1000];
    variant(
        criterion,
        "last-coin",
        LINEAR,
        |size| Ok(LastCoin::new(size as u64)),
        &[("formula", last_coin::formula), ("sweep", sweep)],
    );
    variant(
        criterion,
        "take-left",
        LINEAR,
        |size| TakeLeft::new(random_coins(size)),
        &[
            ("dp-margin", take_left::dp_margin),
            ("dp-lookahead", take_left::dp_lookahead),
            ("sweep", sweep),
        ],
    );
    variant(
        criterion,
        "take-ends",
        QUADRATIC,
        |size| TakeEnds::new(random_coins(size)),
        &[
            ("linear", take_ends::linear),
            ("dp-simd", take_ends::dp_simd),
            ("dp-row", take_ends::dp_row),
            ("dp-margin", take_ends::dp_margin),
            ("dp-sums", take_ends::dp_sums),
            ("dp-lookahead", take_ends::dp_lookahead),
            ("sweep", take_ends::sweep),
        ],
    );
    variant(
        criterion,
        "cooperative",
        QUADRATIC,
        |size| Cooperative::new(random_coins(size)),
        &[("dp", cooperative::dp), ("sweep", cooperative::sweep)],
    );
    variant(
        criterion,
        "circle",
        [5, 50, 500],
        |size| Circle::new(random_coins(size)),
        &[("halving", circle::halving), ("dp", circle::dp)],
    );
    variant(
        criterion,
        "take-ends pruned",
        [10, 30, 100],
        |size| TakeEnds::new(random_coins(size)),
        &[("alpha-beta", |game, limits| {
            Negamax::new(game).alpha_beta(true).limits(limits).solve()
        })],
    );
}

fn races(criterion: &mut Criterion) {
    for race in
        benches::races().into_iter().filter(|race| !matches!(race.section, "growth" | "boards"))
    {
        let mut group = criterion.benchmark_group(format!("{} {}", race.section, race.name));
        group.sampling_mode(SamplingMode::Flat);
        for entrant in race.entrants.iter().filter(|entrant| !entrant.is_slow) {
            let (Ok(prepare), mut runner) = (&entrant.prepare, None) else { continue };
            group.bench_function(entrant.name, |bencher| {
                bencher.iter(runner.get_or_insert_with(prepare))
            });
        }
        group.finish();
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the pool is new");
    // The hand-written memo recurses once a coin.
    let measuring = std::thread::Builder::new().stack_size(1 << 30).spawn(|| {
        let mut criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(400))
            .nresamples(5000)
            .configure_from_args();
        variants(&mut criterion);
        races(&mut criterion);
        criterion.final_summary();
    });
    measuring.expect("the thread starts").join().expect("the benchmarks run");
}
