//! Some of the games again, as closures.

use game_core::{Step, scored, win_lose};

use super::games::{EitherEnd, Squares};
use super::solve;
use crate::grids::any_take::AnyTake;
use crate::grids::listed_takes::ListedTakes;

pub(super) fn either_end(EitherEnd(coins): &EitherEnd) -> i64 {
    solve(&scored!((0, coins.len()), |&(i, j), moves| {
        if i < j {
            moves.add("left", Step::to((i + 1, j)).gain(coins[i]));
            moves.add("right", Step::to((i, j - 1)).gain(coins[j - 1]));
        }
    }))
}

pub(super) fn listed_takes(ListedTakes { sums, takes }: &ListedTakes) -> i64 {
    solve(&scored!((0, sums.len() - 1), |&(i, j), moves| {
        for &take in takes {
            if i + take <= j {
                moves.add(("left", take), Step::to((i + take, j)).gain(sums[i + take] - sums[i]));
                moves.add(("right", take), Step::to((i, j - take)).gain(sums[j] - sums[j - take]));
            }
        }
    }))
}

pub(super) fn any_take(AnyTake { sums }: &AnyTake) -> i64 {
    solve(&scored!((0, sums.len() - 1), |&(i, j), moves| {
        for take in 1..=j - i {
            moves.add(("left", take), Step::to((i + take, j)).gain(sums[i + take] - sums[i]));
            moves.add(("right", take), Step::to((i, j - take)).gain(sums[j] - sums[j - take]));
        }
    }))
}

pub(super) fn squares(&Squares(heap): &Squares) -> i64 {
    solve(&win_lose!((heap, heap), |&(a, b), moves| {
        for root in 1..=a.isqrt() {
            moves.add(("first", root), Step::to((a - root * root, b)));
        }
        for root in 1..=b.isqrt() {
            moves.add(("second", root), Step::to((a, b - root * root)));
        }
        if a > 0 && b < heap {
            moves.add(("move", 1), Step::to((a - 1, b + 1)));
        }
    }))
}
