//! The rules of a [`Line`] as a tree, which runs on many positions at a time.

use std::sync::Arc;

use game_core::{Error, Limits, Meter, Player, Solution, Solver};
use game_rules::{Answer, Atom, Builder, Column, Ending, Op, Scoring, Table};

use super::rules::Kind;
use super::{Bound, Ends, Line, Pay, Recall, State, sweep};

/// The columns that the tree reads.
const SUMS: usize = 0;
const TAKES: usize = 1;
/// A list of more takes than this is looped over, and not written out.
const MOST_WRITTEN_OUT: usize = 8;

/// Solves all positions with as many coins left in vector passes, and keeps only those in reach.
///
/// It is [`Error::NotApplicable`] where [`sweep`] is. That one takes over if a margin passes 2⁶⁰,
/// or if memory runs short, since it can do with less.
pub fn compiled<'g>(game: &'g Line, limits: &Limits) -> Result<Solution<'g, Line>, Error> {
    game.require_dense()?;
    Solution::new(game, limits, |meter| {
        let n = game.coins.len() as i64;
        let lens = game.in_use([n + 1, n + 1, n.max(1), 2]);
        let has_room = meter.require(size_of_val(&game.sums[..]) as u64).is_ok();
        let tree = has_room.then(|| game.tree()).transpose()?;
        let table = tree.map(|tree| Table::new(Arc::new(tree), &lens, Scoring::Points, None));
        Ok(Compiled { game, limits: limits.clone(), table, swept: None })
    })
}

struct Compiled<'g> {
    game: &'g Line,
    limits: Limits,
    table: Option<Table<'static>>,
    swept: Option<Solution<'g, Line>>,
}

impl Solver<Line> for Compiled<'_> {
    fn value_of(&mut self, game: &Line, state: &State, meter: &mut Meter) -> Result<i64, Error> {
        let (span, is_second) = (state.span, state.mover == Some(Player::Second));
        let cell = [span.len as i64, span.start as i64, i64::from(state.m) - 1, is_second.into()];
        match self.table.as_mut().map(|table| table.value(&game.in_use(cell), meter)) {
            Some(Ok(Answer::Value(margin))) => return Ok(margin),
            None | Some(Ok(_) | Err(Error::MemoryLimit { .. })) => self.table = None,
            Some(Err(error)) => return Err(error),
        }
        meter.check()?;
        let swept = match self.swept.take() {
            Some(swept) => swept,
            None => sweep(self.game, &self.limits)?,
        };
        self.swept.insert(swept).value_of(state)
    }
}

/// A position, as the tree has it.
#[derive(Clone, Copy)]
struct Place {
    len: Atom,
    start: Atom,
    m: Atom,
    mover: Atom,
}

impl Line {
    /// Those of the coins left, the start, m less 1 and the mover, that the rules depend on.
    fn in_use<T>(&self, all: [T; 4]) -> Vec<T> {
        let ends = self.rules.ends;
        let uses = [true, ends != Ends::Left, self.rules.takes.recalls(), ends == Ends::Own];
        all.into_iter().zip(uses).filter_map(|(each, is_used)| is_used.then_some(each)).collect()
    }

    fn tree(&self) -> Result<game_rules::Rules, Error> {
        let (mut tree, slots) = Builder::new::<4>();
        let mut coordinates = [Atom::Constant(0); 4];
        self.in_use([0, 1, 2, 3])
            .into_iter()
            .zip(slots)
            .for_each(|(axis, slot)| coordinates[axis] = slot);
        let [len, start, m, mover] = coordinates;
        let gone = tree.apply(Op::Sub, self.coins.len() as i64, len);
        let start = if self.rules.ends == Ends::Left { gone } else { start };
        let mut listed = Vec::new();
        // The grid has other cells too, which get no moves.
        tree.when(Op::Le, start, gone, |tree| {
            if self.rules.takes.recalls() {
                let (m, most) = (tree.apply(Op::Add, m, 1), tree.apply(Op::Max, gone, 1));
                tree.when(Op::Le, m, most, |tree| {
                    listed = self.takes(tree, Place { len, start, m, mover })
                });
            } else {
                listed = self.takes(tree, Place { len, start, m, mover });
            }
        });
        let columns = vec![Column::of(&self.sums)?.into(), Column::of(&listed)?.into()];
        game_rules::Rules::new(tree.finish(), Ending::Constant(0), columns)
    }

    /// Writes the moves for each legal take, and returns the column of takes that they read.
    fn takes(&self, tree: &mut Builder, place: Place) -> Vec<i64> {
        let n = self.coins.len();
        let between = |tree: &mut Builder, low: Atom, high: Atom| {
            let (high, below) = (tree.apply(Op::Min, high, place.len), tree.apply(Op::Sub, low, 1));
            let count = tree.apply(Op::Sub, high, below);
            tree.each(count, |tree, lap| {
                let take = tree.apply(Op::Add, low, lap);
                self.write_moves(tree, place, take);
            });
        };
        let if_it_fits = |tree: &mut Builder, take: Atom| {
            tree.when(Op::Le, take, place.len, |tree| self.write_moves(tree, place, take))
        };
        let mut singles = Vec::new();
        match &self.rules.takes.0 {
            Kind::Ranges(ranges) => {
                for &(low, high) in ranges.iter().filter(|range| range.0 <= n) {
                    let (low, high) = (low as i64, high.min(n) as i64);
                    if high - low < 4 {
                        singles.extend(low..=high);
                    } else {
                        between(tree, low.into(), high.into());
                    }
                }
            }
            Kind::Squares => {
                let roots = tree.apply(Op::Isqrt, place.len, 0);
                tree.each(roots, |tree, lap| {
                    let root = tree.apply(Op::Add, lap, 1);
                    let take = tree.apply(Op::Mul, root, root);
                    self.write_moves(tree, place, take);
                });
            }
            Kind::Recalled(low, high) => {
                let [low, high] = [low, high].map(|&Bound { factor, offset }| {
                    let scaled = tree.apply(Op::Mul, place.m, i64::from(factor));
                    tree.apply(Op::Add, scaled, offset)
                });
                let low = tree.apply(Op::Max, low, 1);
                between(tree, low, high);
            }
        }
        if singles.len() <= MOST_WRITTEN_OUT {
            singles.drain(..).for_each(|take| if_it_fits(tree, take.into()));
        } else {
            tree.each((singles.len() as i64).into(), |tree, lap| {
                let take = tree.load(TAKES, lap);
                if_it_fits(tree, take);
            });
        }
        singles
    }

    fn write_moves(&self, tree: &mut Builder, place: Place, take: Atom) {
        let from_left = |tree: &mut Builder| self.write_move(tree, place, take, true);
        let from_right = |tree: &mut Builder| self.write_move(tree, place, take, false);
        match self.rules.ends {
            Ends::Left => from_left(tree),
            Ends::Either => {
                from_left(tree);
                from_right(tree);
            }
            Ends::Own => {
                tree.when(Op::Lt, place.mover, 1, from_left);
                tree.when(Op::Lt, 0, place.mover, from_right);
            }
        }
    }

    fn write_move(&self, tree: &mut Builder, place: Place, take: Atom, is_left: bool) {
        let len = tree.apply(Op::Sub, place.len, take);
        let start = if is_left { tree.apply(Op::Add, place.start, take) } else { place.start };
        let end = tree.apply(Op::Add, start, len);
        let scored = match self.rules.pay {
            Pay::Taken if is_left => [place.start, start],
            Pay::Taken => [end, tree.apply(Op::Add, end, take)],
            Pay::Remaining | Pay::Removed => [start, end],
        };
        let [before, after] = scored.map(|edge| tree.load(SUMS, edge));
        let mut gain = tree.apply(Op::Sub, after, before);
        if self.rules.pay == Pay::Removed {
            gain = tree.apply(Op::Sub, self.sums[self.coins.len()], gain);
        }
        let (mut m, mut mover) = (place.m, place.mover);
        if self.rules.takes.recalls() {
            let kept =
                if self.rules.recall == Recall::Last { take } else { tree.apply(Op::Max, take, m) };
            m = tree.apply(Op::Sub, kept, 1);
        }
        if self.rules.ends == Ends::Own {
            mover = tree.apply(Op::Sub, 1, mover);
        }
        tree.emit(self.in_use([len, start, m, mover]), gain);
    }
}
