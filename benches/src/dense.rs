//! `Sweep` against hand-written DPs, and `linear` against a plain sum.

use coins::cooperative::{self, Cooperative};

use coins::take_ends::{self, TakeEnds};
use coins::take_left::{self, TakeLeft};
use game_core::{Error, Layered, Limits, Sweep};

use crate::shapes::{descent, even_ends, two_heaps, up_to_three};
use crate::workload::{Field, number, on_threads};
use crate::{Workload, random_coins};

fn on_coins<G: 'static>(
    section: &'static str,
    name: &str,
    coins: usize,
    new: fn(Vec<i64>) -> Result<G, Error>,
) -> Field<G> {
    Field::new(section, format!("{name} {coins}"), move || {
        new(random_coins(coins)).expect("the coins are small")
    })
}

fn shape<G: Layered + Sync + 'static>(
    name: &str,
    size: usize,
    new: fn(usize) -> G,
    dp: fn(&G) -> G::Value,
) -> Workload {
    Field::new("dense", format!("{name} {size}"), move || new(size))
        .solver("sweep", |game, limits| Sweep::new(game).limits(limits).solve())
        .run("dp", move |game| number(dp(game)))
        .finish()
}

fn threads(coins: usize) -> Workload {
    let sweep = |game: &TakeEnds| {
        take_ends::sweep(game, &Limits::new()).expect("there are no limits").value()
    };
    on_coins("threads", "take-ends", coins, TakeEnds::new)
        .run("2 threads", move |game| on_threads(2, || sweep(game)))
        .run("1 thread", move |game| on_threads(1, || sweep(game)))
        .finish()
}

pub(crate) fn races() -> Vec<Workload> {
    let ends = |coins| {
        on_coins("dense", "take-ends", coins, TakeEnds::new)
            .solver("sweep", take_ends::sweep)
            .solver("dp-simd", take_ends::dp_simd)
    };
    let left = |coins| {
        on_coins("dense", "take-left", coins, TakeLeft::new)
            .solver("sweep", |game, limits| Sweep::new(game).limits(limits).solve())
            .solver("dp-margin", take_left::dp_margin)
    };
    let linear = on_coins("linear", "take-ends", 10_000_000, TakeEnds::new)
        .solver("linear", take_ends::linear)
        .run("sum", |game| {
            std::hint::black_box(game.coins().iter().sum::<i64>());
            None
        });
    vec![
        ends(5000).solver("dp-row", take_ends::dp_row).finish(),
        ends(50_000).finish(),
        // With coins this large, every solver computes in 64 bits.
        on_coins("dense", "take-ends in 64 bits", 5000, |coins| {
            TakeEnds::new(coins.iter().map(|coin| coin << 24).collect())
        })
        .solver("sweep", take_ends::sweep)
        .solver("dp-row", take_ends::dp_row)
        .finish(),
        on_coins("dense", "cooperative", 5000, Cooperative::new)
            .solver("sweep", cooperative::sweep)
            .solver("dp", cooperative::dp)
            .finish(),
        left(10_000_000).finish(),
        shape("descent", 5000, descent::Descent::new, descent::dp),
        shape("even-ends", 5000, even_ends::EvenEnds::new, even_ends::dp),
        shape("up-to-three", 5000, up_to_three::UpToThree::new, up_to_three::dp),
        shape("two-heaps", 10_000, two_heaps::TwoHeaps, two_heaps::dp),
        threads(2000),
        threads(10_000),
        threads(20_000),
        threads(40_000),
        threads(100_000),
        linear.finish(),
    ]
}
