//! Criterion benchmarks: each coin game with each of its solvers, at three sizes.

use std::time::Duration;

use benches::random_coins;
use coins::circle::{self, Circle};
use coins::cooperative::{self, Cooperative};
use coins::last_coin::{self, LastCoin};
use coins::take_ends::{self, TakeEnds};
use coins::take_left::{self, TakeLeft};
use criterion::Criterion;
use game_core::{Error, Game, Layered, Limits, Negamax, Race, Solution, Sweep};

const LINEAR: [usize; 3] = [1000, 10_000, 100_000];
const QUADRATIC: [usize; 3] = [10, 100, 1000];

fn sweep<'g, G: Layered + Sync>(game: &'g G, limits: &Limits) -> Result<Solution<'g, G>, Error> {
    Sweep::new(game).limits(limits).solve()
}

fn on_coins<G: Game + 'static>(new: fn(Vec<i64>) -> Result<G, Error>) -> Race<'static, G> {
    Race::new(move |size| new(random_coins(size)).expect("the coins are small")).engines()
}

fn races(criterion: &mut Criterion) {
    Race::new(|size| LastCoin::new(size as u64))
        .sizes(LINEAR)
        .engines()
        .solution("formula", last_coin::formula)
        .solution("sweep", sweep)
        .bench(criterion, "last-coin");
    on_coins(TakeLeft::new)
        .sizes(LINEAR)
        .solution("dp-margin", take_left::dp_margin)
        .solution("dp-lookahead", take_left::dp_lookahead)
        .solution("sweep", sweep)
        .bench(criterion, "take-left");
    on_coins(TakeEnds::new)
        .sizes(QUADRATIC)
        .solution("linear", take_ends::linear)
        .solution("dp-simd", take_ends::dp_simd)
        .solution("dp-row", take_ends::dp_row)
        .solution("dp-margin", take_ends::dp_margin)
        .solution("dp-sums", take_ends::dp_sums)
        .solution("dp-lookahead", take_ends::dp_lookahead)
        .solution("sweep", take_ends::sweep)
        .bench(criterion, "take-ends");
    on_coins(Cooperative::new)
        .sizes(QUADRATIC)
        .solution("dp", cooperative::dp)
        .solution("sweep", cooperative::sweep)
        .bench(criterion, "cooperative");
    on_coins(Circle::new)
        .sizes([5, 50, 500])
        .solution("halving", circle::halving)
        .solution("dp", circle::dp)
        .bench(criterion, "circle");
    on_coins(TakeEnds::new)
        .sizes([10, 30, 100])
        .solution("alpha-beta", |game, limits| {
            Negamax::new(game).alpha_beta(true).limits(limits).solve()
        })
        .bench(criterion, "take-ends pruned");
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the pool is new");
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .nresamples(5000)
        .configure_from_args();
    races(&mut criterion);
    criterion.final_summary();
}
