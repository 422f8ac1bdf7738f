//! Games in the builder, each with its plain DP, on which nothing was tuned.

use game_core::{Error, Outcome};
use game_rules::{Numbers, Rules};

pub(crate) const TOLL: i64 = 7;

/// Take either end, and pay a toll for using the same end as the last move did.
pub(super) fn toll(row: &[i64]) -> Result<Rules<3>, Error> {
    let coins = Numbers::new(row);
    Rules::scored([0, row.len(), 0], |[i, j, last], moves| {
        moves.when(i.lt(j), |moves| {
            moves.add("left", [i + 1, j, 1.into()]).gain(coins.at(i) - last.eq(1).select(TOLL, 0));
            moves
                .add("right", [i, j - 1, 2.into()])
                .gain(coins.at(j - 1) - last.eq(2).select(TOLL, 0));
        });
    })
}

pub(crate) fn toll_dp(row: &[i64]) -> i64 {
    let mut margins = vec![[0; 3]; row.len() + 1];
    for len in 1..=row.len() {
        for i in 0..=row.len() - len {
            let (left, right) = (row[i] - margins[i + 1][1], row[i + len - 1] - margins[i][2]);
            margins[i] = [left.max(right), (left - TOLL).max(right), left.max(right - TOLL)];
        }
    }
    margins[0][0]
}

/// A token goes right or down by one or two, and each step costs the difference of the heights.
pub(super) fn ridge([down, right]: &[Vec<i64>; 2]) -> Result<Rules<2>, Error> {
    let heights = [Numbers::new(down), Numbers::new(right)];
    Rules::scored([0, 0], |[row, column], moves| {
        let height = |row, column| heights[0].at(row) ^ heights[1].at(column);
        for (down, right) in [(1, 0), (2, 0), (0, 1), (0, 2)] {
            let to = [row + down, column + right];
            moves.when(to[0].lt(heights[0].len()) & to[1].lt(heights[1].len()), |moves| {
                moves.add("step", to).gain(-(height(to[0], to[1]) - height(row, column)).abs());
            });
        }
    })
}

pub(crate) fn ridge_dp([down, right]: &[Vec<i64>; 2]) -> i64 {
    let mut margins = vec![vec![0; right.len()]; 4];
    for row in (0..down.len()).rev() {
        for column in (0..right.len()).rev() {
            let mut best = None;
            for (to_row, to_column) in
                [(row + 1, column), (row + 2, column), (row, column + 1), (row, column + 2)]
            {
                if to_row < down.len() && to_column < right.len() {
                    let cost =
                        ((down[to_row] ^ right[to_column]) - (down[row] ^ right[column])).abs();
                    best = best.max(Some(-cost - margins[to_row % 4][to_column]));
                }
            }
            margins[row % 4][column] = best.unwrap_or(0);
        }
    }
    margins[0][0]
}

/// Take a square number from one of two heaps, or move one counter from the first to the second.
#[expect(clippy::trivially_copy_pass_by_ref, reason = "a race lends each input")]
pub(super) fn squares(&heap: &usize) -> Result<Rules<2, Outcome>, Error> {
    Rules::win_lose([heap, heap], |[a, b], moves| {
        moves.for_range(1, a.isqrt(), |root, moves| {
            moves.add("first", [a - root * root, b]).number(root);
        });
        moves.for_range(1, b.isqrt(), |root, moves| {
            moves.add("second", [a, b - root * root]).number(root);
        });
        moves.when(a.gt(0) & b.lt(heap), |moves| {
            moves.add("move", [a - 1, b + 1]);
        });
    })
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "a race lends each input")]
pub(crate) fn squares_dp(&heap: &usize) -> i64 {
    let mut wins = vec![vec![false; heap + 1]; heap + 1];
    for a in 0..=heap {
        for b in 0..=heap {
            wins[a][b] = (1..=a.isqrt()).any(|root| !wins[a - root * root][b])
                || (1..=b.isqrt()).any(|root| !wins[a][b - root * root])
                || (a > 0 && b < heap && !wins[a - 1][b + 1]);
        }
    }
    Outcome::win_if(wins[heap][heap]) as i64
}
