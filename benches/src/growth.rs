//! Each solver against itself at ten times the size.

use coins::take_ends::{self, TakeEnds};
use coins::take_left::TakeLeft;
use game_core::{Error, Game, Limits, Negamax, Sweep};

use crate::workload::{Field, Solve};
use crate::{Workload, random_coins};

fn race<G: Game + 'static>(
    name: &str,
    coins: usize,
    new: fn(Vec<i64>) -> Result<G, Error>,
    solve: Solve<G>,
) -> Workload {
    let both = move || {
        [coins, 10 * coins].map(|coins| new(random_coins(coins)).expect("the coins are small"))
    };
    let time = move |game: &G| {
        std::hint::black_box(solve(game, &Limits::new()).expect("there are no limits").value());
        None
    };
    Field::new("growth", format!("{name} {coins}"), both)
        .run("at this size", move |[small, _]| time(small))
        .run("at ten times", move |[_, large]| time(large))
        .finish()
}

pub(crate) fn races() -> Vec<Workload> {
    vec![
        race("negamax on take-ends", 300, TakeEnds::new, |game, limits| {
            Negamax::new(game).limits(limits).solve()
        }),
        race("negamax on take-left", 300_000, TakeLeft::new, |game, limits| {
            Negamax::new(game).limits(limits).solve()
        }),
        race("sweep on take-ends", 10_000, TakeEnds::new, take_ends::sweep),
        race("sweep on take-left", 1_000_000, TakeLeft::new, |game, limits| {
            Sweep::new(game).limits(limits).solve()
        }),
        race("linear on take-ends", 1_000_000, TakeEnds::new, take_ends::linear),
    ]
}
