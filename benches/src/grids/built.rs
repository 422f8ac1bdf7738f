//! The same games in the builder of `game-rules`, with no grid given.

use game_core::{Error, Outcome};
use game_rules::{Number, Numbers, Rules};

use super::any_take::AnyTake;
use super::listed_takes::ListedTakes;
use super::stone_game_2::StoneGame2;
use super::three_stacks::ThreeStacks;
use super::token::Token;
use super::two_heaps::{TAKES, TwoHeaps};
use super::two_stacks::TwoStacks;

pub(super) fn two_stacks(TwoStacks(first, second): &TwoStacks) -> Result<Rules<2>, Error> {
    let (first, second) = (Numbers::new(first), Numbers::new(second));
    Rules::scored([first.len(), second.len()], |[a, b], moves| {
        moves.when(a.gt(0), |moves| {
            moves.add("first", [a - 1, b]).gain(first.at(a - 1));
        });
        moves.when(b.gt(0), |moves| {
            moves.add("second", [a, b - 1]).gain(second.at(b - 1));
        });
    })
}

pub(super) fn three_stacks(ThreeStacks(stacks): &ThreeStacks) -> Result<Rules<3>, Error> {
    Rules::scored(stacks.each_ref().map(Vec::len), |heights, moves| {
        for (stack, coins) in stacks.iter().enumerate() {
            moves.when(heights[stack].gt(0), |moves| {
                let mut next = heights;
                next[stack] = heights[stack] - 1;
                moves.add("stack", next).number(stack).gain(Numbers::new(coins).at(next[stack]));
            });
        }
    })
}

pub(super) fn token(Token(rows): &Token) -> Result<Rules<2>, Error> {
    let (board, height, width) = (Numbers::of_rows(rows), rows.len(), rows[0].len());
    Rules::scored([0, 0], |[row, column], moves| {
        for (down, right) in [(0, 1), (1, 0), (1, 1)] {
            let (row, column) = (row + down, column + right);
            moves.when(row.lt(height) & column.lt(width), |moves| {
                moves.add("step", [row, column]).gain(board.at(row * width + column));
            });
        }
    })
}

fn either_end(
    sums: &Numbers,
    [i, j]: [Number; 2],
    take: Number,
    moves: &mut game_rules::Moves<2, i64>,
) {
    moves.add("left", [i + take, j]).number(take).gain(sums.at(i + take) - sums.at(i));
    moves.add("right", [i, j - take]).number(take).gain(sums.at(j) - sums.at(j - take));
}

pub(super) fn listed_takes(ListedTakes { sums, takes }: &ListedTakes) -> Result<Rules<2>, Error> {
    let sums = Numbers::new(sums);
    Rules::scored([0, sums.len() - 1], |[i, j], moves| {
        for &take in takes {
            moves.when((i + take).le(j), |moves| either_end(&sums, [i, j], take.into(), moves));
        }
    })
}

pub(super) fn any_take(AnyTake { sums }: &AnyTake) -> Result<Rules<2>, Error> {
    let sums = Numbers::new(sums);
    Rules::scored([0, sums.len() - 1], |[i, j], moves| {
        moves.for_range(1, j - i, |take, moves| either_end(&sums, [i, j], take, moves));
    })
}

pub(super) fn stone_game_2(StoneGame2 { sums }: &StoneGame2) -> Result<Rules<2>, Error> {
    let (n, sums) = (sums.len() as i64 - 1, Numbers::new(sums));
    Rules::scored([0, 1], |[i, m], moves| {
        moves.for_range(1, (2 * m).min(n - i), |take, moves| {
            moves
                .add("take", [i + take, m.max(take)])
                .number(take)
                .gain(sums.at(i + take) - sums.at(i));
        });
    })
}

pub(super) fn two_heaps(&TwoHeaps(first, second): &TwoHeaps) -> Result<Rules<2, Outcome>, Error> {
    Rules::win_lose([first, second], |[a, b], moves| {
        for (x, y) in TAKES {
            moves.when(a.ge(x) & b.ge(y), |moves| {
                moves.add("take", [a - x, b - y]).number(x).number(y);
            });
        }
    })
}
