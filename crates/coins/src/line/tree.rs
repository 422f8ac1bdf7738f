//! The rules of a [`Line`] as a tree, which runs on many positions at a time.

use std::sync::Arc;

use game_core::Error;
use game_rules::{Atom, Builder, Column, Ending, Op};

use super::rules::Kind;
use super::{Bound, Ends, Line, Pay, Recall};

/// The columns that the tree reads.
const SUMS: usize = 0;
const TAKES: usize = 1;
const COINS: usize = 2;
/// A list of more takes than this is looped over, and not written out.
const MOST_WRITTEN_OUT: usize = 8;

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
    pub(super) fn in_use<T>(&self, all: [T; 4]) -> Vec<T> {
        let ends = self.rules.ends;
        let uses = [true, ends != Ends::Left, self.rules.takes.recalls(), ends == Ends::Own];
        all.into_iter().zip(uses).filter_map(|(each, is_used)| is_used.then_some(each)).collect()
    }

    pub(super) fn tree(&self) -> Result<game_rules::Rules, Error> {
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
        let columns =
            [&self.sums, &listed, &self.coins].map(|numbers| Column::of(numbers).map(Arc::new));
        let columns = columns.into_iter().collect::<Result<_, _>>()?;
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
        let between = |tree: &mut Builder, low: Atom, count: Atom| {
            if count == Atom::Constant(1) {
                return tree.load(COINS, low);
            }
            let high = tree.apply(Op::Add, low, count);
            let [before, after] = [low, high].map(|edge| tree.load(SUMS, edge));
            tree.apply(Op::Sub, after, before)
        };
        let gain = match self.rules.pay {
            Pay::Taken => {
                let first = if is_left { place.start } else { tree.apply(Op::Add, start, len) };
                between(tree, first, take)
            }
            Pay::Remaining => between(tree, start, len),
            Pay::Removed => {
                let remaining = between(tree, start, len);
                tree.apply(Op::Sub, self.sums[self.coins.len()], remaining)
            }
        };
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
