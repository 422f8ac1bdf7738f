//! Well-known problems at their contest sizes, by the solver that `solve` picks, with the line.

use coins::circle::{self, Circle};
use coins::line::{self, Bound, Ends, Line, Pay, Recall, Rules, Takes};
use coins::piles::{self, Pile, Piles};
use game_core::{Error, Game, Limits};

use crate::workload::{Field, Solve};
use crate::{Workload, random_coins};

fn race<G: Game<Value = i64> + 'static>(
    name: String,
    solver: &'static str,
    solve: Solve<G>,
    build: impl Fn() -> Result<G, Error> + 'static,
) -> Workload {
    let whole_answer = move |game: &G| {
        let mut solution = solve(game, &Limits::new()).expect("the solver applies");
        solution
            .best_moves()
            .and_then(|_| solution.for_each_ply(drop))
            .expect("there are no limits");
        solution.value()
    };
    Field::new("contest", name, move || build().expect("the coins are small"))
        .run(solver, whole_answer)
        .finish()
}

pub(crate) fn races() -> Vec<Workload> {
    let rules = |takes: Result<Takes, Error>| Rules::new(takes.expect("the takes are valid"));
    let doubling = rules(Takes::recalled(Bound::new(0, 1), Bound::new(2, 0)));
    let creeping = rules(Takes::recalled(Bound::new(1, 0), Bound::new(1, 1)));
    let any = Rules::new(Takes::any());
    let lines: [(_, _, _, _, Solve<Line>); 7] = [
        (
            "Stone Game II",
            100,
            doubling.clone().recall(Recall::Largest),
            "dp-doubling",
            line::dp_doubling,
        ),
        ("USACO Coin Game", 2000, doubling, "dp-doubling", line::dp_doubling),
        ("Stone Game III", 50_000, rules(Takes::ranges([1..=3])), "dp-window", line::dp_window),
        (
            "Stone Game VII",
            1000,
            rules(Takes::ranges([1..=1])).ends(Ends::Either).pay(Pay::Remaining),
            "sweep",
            line::sweep,
        ),
        ("Stone Game VIII", 100_000, any.clone().pay(Pay::Removed), "dp-window", line::dp_window),
        ("UVa 10891", 100, any.ends(Ends::Either), "dp-any", line::dp_any),
        ("Codeforces 729F", 4000, creeping.ends(Ends::Own), "dp-own", line::dp_own),
    ];
    let lines = lines.map(|(name, coins, rules, solver, solve)| {
        race(format!("{name}, {coins}"), solver, solve, move || {
            Line::new(random_coins(coins), rules.clone())
        })
    });
    let hundred_piles = || {
        let coins = random_coins(1_000_000);
        Piles::new(coins.chunks(20_000).flat_map(|pair| {
            [Pile::Row(pair[..10_000].into()), Pile::Stack(pair[10_000..].into())]
        }))
    };
    let others = [
        race("piles, 1000000 in 100".into(), "fusion", piles::fusion, hundred_piles),
        race("circle, 100000".into(), "halving", circle::halving, || {
            Circle::new(random_coins(100_000))
        }),
    ];
    lines.into_iter().chain(others).collect()
}
