//! `line`, whose rules come from flags, against the same games written by hand.

use coins::line::{self, Ends, Line, Pay, Rules, Takes};
use coins::take_ends::{self, TakeEnds};
use game_core::{Game, Limits};

use crate::grids::listed_takes::{self, ListedTakes};
use crate::grids::sums;
use crate::workload::{Field, Solve};
use crate::{Workload, random_coins};

fn value<G: Game<Value = i64>>(solve: Solve<G>, game: &G) -> i64 {
    solve(game, &Limits::new()).expect("there are no limits").value()
}

/// `line --ends either` with these takes and this pay, beside the `other` form of the same game.
fn either_end<G: 'static>(
    flags: &str,
    (coins, takes, pay): (usize, &'static [u64], Pay),
    other: fn(usize) -> G,
) -> Field<(Line, G)> {
    let build = move || {
        let takes = Takes::ranges(takes.iter().map(|&take| take..=take)).expect("no take is 0");
        let rules = Rules::new(takes).ends(Ends::Either).pay(pay);
        (Line::new(random_coins(coins), rules).expect("the coins are small"), other(coins))
    };
    Field::new("line", format!("--ends either{flags} {coins}"), build)
        .run("sweep", |(game, _)| value(line::sweep, game))
}

/// Stone Game VII: a take scores what remains.
fn remaining_dp(sums: &[i64]) -> i64 {
    let n = sums.len() - 1;
    let mut margins = vec![0; n + 1];
    for len in 1..=n {
        for i in 0..=n - len {
            let left = sums[i + len] - sums[i + 1] - margins[i + 1];
            margins[i] = left.max(sums[i + len - 1] - sums[i] - margins[i]);
        }
    }
    margins[0]
}

pub(crate) fn races() -> Vec<Workload> {
    let take_ends = |coins| TakeEnds::new(random_coins(coins)).expect("the coins are small");
    let listed = |coins| ListedTakes { sums: sums(coins), takes: vec![1, 3, 4] };
    vec![
        either_end("", (25_000, &[1], Pay::Taken), take_ends)
            .run("take-ends, sweep", |(_, game)| value(take_ends::sweep, game))
            .finish(),
        either_end(" --pay remaining", (20_000, &[1], Pay::Remaining), sums)
            .run("dp", |(_, sums)| remaining_dp(sums))
            .finish(),
        either_end(" --take 1,3,4", (12_000, &[1, 3, 4], Pay::Taken), listed)
            .run("dp", |(_, game)| listed_takes::dp(game))
            .finish(),
    ]
}
