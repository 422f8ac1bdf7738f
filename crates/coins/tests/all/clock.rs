//! Every hand-written solver looks at its clock while it works.
//!
//! A solver's meter reads the clock once before the solver starts, so a limit of no time would
//! stop even one that never looks. Here the limit passes only after that.

use std::fmt::Debug;
use std::time::Duration;

use coins::circle::{self, Circle};
use coins::cooperative::{self, Cooperative};
use coins::line::{self, Bound, Ends, Line, Rules, Takes};
use coins::piles::{self, Pile, Piles};
use coins::take_ends::{self, TakeEnds};
use coins::take_left::{self, TakeLeft};
use game_core::{Error, Game, Limits};

use crate::common::Solve;

/// Each job takes tens of milliseconds or more, if it is not stopped.
fn assert_stopped<G: Game + Debug>(game: Result<G, Error>, solvers: &[Solve<G>]) {
    let game = game.unwrap();
    let limits = Limits::new().time(Duration::from_millis(1));
    for (index, solve) in solvers.iter().enumerate() {
        assert_eq!(solve(&game, &limits).err(), Some(Error::TimeLimit), "solver {index}");
    }
}

fn coins(len: i64) -> Vec<i64> {
    (0..len).collect()
}

#[test]
fn quadratic_solvers() {
    use take_ends::{dp_lookahead, dp_margin, dp_row, dp_simd, dp_sums};

    assert_stopped(TakeEnds::new(coins(5000)), &[dp_sums, dp_lookahead, dp_margin]);
    assert_stopped(
        TakeEnds::new(coins(30_000)),
        &[dp_row, dp_simd, take_ends::sweep, take_ends::tabulate],
    );
    assert_stopped(Cooperative::new(coins(30_000)), &[cooperative::dp, cooperative::sweep]);
    assert_stopped(Circle::new(coins(20_000)), &[circle::dp, circle::halving]);

    let recalled = |low, high| Rules::new(Takes::recalled(low, high).unwrap());
    let doubling = recalled(Bound::new(0, 1), Bound::new(2, 0));
    assert_stopped(Line::new(coins(6000), doubling), &[line::dp_doubling, line::sweep]);
    let own = recalled(Bound::new(1, 0), Bound::new(1, 1)).ends(Ends::Own);
    assert_stopped(Line::new(coins(3000), own), &[line::dp_own]);
    let any = Rules::new(Takes::any()).ends(Ends::Either);
    assert_stopped(Line::new(coins(5000), any), &[line::dp_any]);
}

#[test]
fn linear_solvers() {
    let long = || coins(20_000_000);
    assert_stopped(TakeEnds::new(long()), &[take_ends::linear]);
    assert_stopped(TakeLeft::new(long()), &[take_left::dp_margin, take_left::dp_lookahead]);
    assert_stopped(Line::new(long(), Rules::new(Takes::any())), &[line::dp_window]);
    assert_stopped(Piles::new([Pile::Row(long())]), &[piles::fusion]);
}
