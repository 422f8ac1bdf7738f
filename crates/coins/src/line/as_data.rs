//! The rules of a [`Line`] as data, which run on many positions at a time.

use game_core::{Error, Player};
use game_rules::{Moves, Number, Numbers, Rules};

use super::game::{Line, State};
use super::rules::{Bound, Ends, Kind, Pay, Recall};

/// A list of more takes than this is looped over, and not written out.
const MOST_WRITTEN_OUT: usize = 8;

/// A position's coordinates: the coins left, the first of them, m and the mover. One that the rules
/// do not depend on is 0.
pub(super) fn coordinates(game: &Line, state: &State) -> [i64; 4] {
    let start = if game.rules.ends == Ends::Left { 0 } else { state.span.start };
    let is_second = state.mover == Some(Player::Second);
    [state.span.len as i64, start as i64, state.m.into(), is_second.into()]
}

pub(super) fn rules(game: &Line) -> Result<Rules<4>, Error> {
    let (n, ends, recalls) = (game.coins.len() as i64, game.rules.ends, game.rules.takes.recalls());
    let rules = Rules::scored([n, 0, recalls.into(), 0], |[len, start, m, mover], moves| {
        let gone = n - len;
        let start = if ends == Ends::Left { gone } else { start };
        let row = Row { game, coins: Numbers::new(&game.coins), len, start, m, mover };
        // The grid has other cells too, which get no moves.
        moves.when(start.le(gone) & m.le(gone.max(1)), |moves| row.add_takes(moves));
    })?;
    rules.grid([
        0..=n,
        0..=if ends == Ends::Left { 0 } else { n },
        if recalls { 1..=n.max(1) } else { 0..=0 },
        0..=(ends == Ends::Own).into(),
    ])
}

/// The game in any position.
struct Row<'g> {
    game: &'g Line,
    coins: Numbers,
    len: Number,
    start: Number,
    m: Number,
    mover: Number,
}

impl Row<'_> {
    fn add_takes(&self, moves: &mut Moves<4, i64>) {
        let n = self.game.coins.len();
        let between = |moves: &mut Moves<4, i64>, low: Number, high: Number| {
            moves.for_range(low, high.min(self.len), |take, moves| self.add_take(take, moves));
        };
        let mut singles = Vec::new();
        match &self.game.rules.takes.0 {
            Kind::Ranges(ranges) => {
                for &(low, high) in ranges.iter().filter(|range| range.0 <= n) {
                    let (low, high) = (low as i64, high.min(n) as i64);
                    if high - low < 4 {
                        singles.extend(low..=high);
                    } else {
                        between(moves, low.into(), high.into());
                    }
                }
            }
            Kind::Squares => {
                moves.for_range(1, self.len.isqrt(), |root, moves| {
                    self.add_take(root * root, moves)
                });
            }
            Kind::Recalled(low, high) => {
                let [low, high] =
                    [low, high].map(|&Bound { factor, offset }| self.m * factor + offset);
                between(moves, low.max(1), high);
            }
        }
        let if_it_fits = |take: Number, moves: &mut Moves<4, i64>| {
            moves.when(take.le(self.len), |moves| self.add_take(take, moves));
        };
        if singles.len() <= MOST_WRITTEN_OUT {
            for take in singles {
                if_it_fits(take.into(), moves);
            }
        } else {
            moves.for_each(&Numbers::new(&singles), if_it_fits);
        }
    }

    fn add_take(&self, take: Number, moves: &mut Moves<4, i64>) {
        let [from_left, from_right] = [true, false]
            .map(|is_left| move |moves: &mut Moves<4, i64>| self.add_move(take, is_left, moves));
        match self.game.rules.ends {
            Ends::Left => from_left(moves),
            Ends::Either => {
                from_left(moves);
                from_right(moves);
            }
            Ends::Own => {
                moves.when(self.mover.eq(0), from_left);
                moves.when(self.mover.ne(0), from_right);
            }
        }
    }

    fn add_move(&self, take: Number, is_left: bool, moves: &mut Moves<4, i64>) {
        let rules = &self.game.rules;
        let (len, start) = (self.len - take, if is_left { self.start + take } else { self.start });
        let gain = match rules.pay {
            Pay::Taken => self.coins.sum_of(if is_left { self.start } else { start + len }, take),
            Pay::Remaining => self.coins.sum_of(start, len),
            Pay::Removed => self.game.sums[self.game.coins.len()] - self.coins.sum_of(start, len),
        };
        let m = match rules.recall {
            _ if !rules.takes.recalls() => 0.into(),
            Recall::Last => take,
            Recall::Largest => take.max(self.m),
        };
        let start = if rules.ends == Ends::Left { 0.into() } else { start };
        let side = if rules.ends == Ends::Own { 1 - self.mover } else { 0.into() };
        moves.add(if is_left { "left" } else { "right" }, [len, start, m, side]).gain(gain);
    }
}
