//! Replaces a loop over moves by a few ranges, each of which a table answers in one step.
//!
//! A *range* is a stretch of cells along a line, in which a move gains a *term* of the position plus
//! a term of its target. The best of its moves is then a maximum over that stretch, and neighbouring
//! positions share nearly all of the work. Compilers call this simplifying a reduction.
//!
//! | Module | Holds |
//! |---|---|
//! | `linear` | numbers as sums of multiples of opaque parts |
//! | `carried` | the variables of a loop as functions of the iteration |
//! | `paths` | one iteration on symbols, cut wherever a linear test changes |
//! | `split` | a move's gain as its two terms |
//! | `write` | the statements that stand for the loop |
//! | `verdict` | whether that pays |
//!
//! Whatever the new code cannot be sure of is a fault of the cell, which the original rules then decide.

mod carried;
mod linear;
mod paths;
mod split;
mod verdict;
mod write;

use std::sync::Arc;

use linear::Algebra;
use paths::Loop;
pub(crate) use verdict::Verdict;
use write::Writer;

use crate::code::Code;
use crate::passes::{Target, simplified};
use crate::tree::{has, walk};
use crate::witnesses::Witnesses;
use crate::{Atom, Cell, Emit, Region, Statement, Tree};

/// Why a loop stays a loop, as the end of a sentence.
pub(crate) type Obstacle = &'static str;

/// The most kinds of ranges in one game.
const MOST_KINDS: usize = 32;

/// What all ranges that one place in the rules lists have in common.
#[derive(Debug)]
pub(crate) struct Kind {
    /// From the target of one move to that of the next.
    pub(crate) step: Cell,
    /// A cell's *place* on its line is its coordinate on this axis, in whole steps.
    pub(crate) axis: usize,
    pub(crate) again: bool,
    /// The term of the target is this for each place, and what its `table` gives.
    pub(crate) slope: i64,
    pub(crate) table: Option<TermTable>,
}

/// A function of a few weighted sums of a cell's coordinates. It emits the term as a gain, or nothing
/// where no move may lead to the cell.
#[derive(Debug)]
pub(crate) struct TermTable {
    pub(crate) sums: Vec<Cell>,
    pub(crate) code: Arc<Code>,
}

impl Kind {
    pub(crate) fn place(&self, cell: &Cell) -> i64 {
        place(cell, (self.step, self.axis))
    }
}

/// That of a `cell`, for a kind with this step and axis.
#[inline]
pub(crate) fn place(cell: &Cell, (step, axis): (Cell, usize)) -> i64 {
    let steps =
        if step[axis].abs() == 1 { cell[axis] } else { cell[axis].div_euclid(step[axis].abs()) };
    steps * step[axis].signum()
}

/// One range, as the new code emits it. Its gain is the term of the position.
#[derive(Clone, Copy)]
pub(crate) struct Emitted<'a, N> {
    pub(crate) first: &'a [N],
    /// At least 1. The place of the first target follows it.
    pub(crate) count: &'a N,
    pub(crate) kind: &'a N,
}

impl<'a, N> Emitted<'a, N> {
    /// The range that a move with these numbers stands for. It is marked as keeping the turn, and has
    /// more numbers than there are `axes`.
    #[inline]
    pub(crate) fn of(to: &'a [N], again: bool, axes: usize) -> Option<Self> {
        let [first @ .., count, _, kind] = to else { return None };
        (again && first.len() == axes).then_some(Self { first, count, kind })
    }
}

/// What the positions of the rules are.
#[derive(Clone, Copy)]
pub(crate) enum Domain<'a> {
    /// The cells of a region. No move of the new code leaves it.
    Table(&'a Region),
    /// Any coordinates.
    Points,
    /// Heaps, of which a move may leave several.
    Heaps,
}

/// Rules whose loops are ranges wherever that is possible.
#[derive(Debug)]
pub(crate) struct Ranged {
    pub(crate) tree: Tree,
    pub(crate) kinds: Vec<Kind>,
    /// Why the first innermost loop that stays does so.
    pub(crate) obstacle: Option<Obstacle>,
}

impl Ranged {
    /// It has no kinds if no loop is a range.
    pub(crate) fn new(tree: &Tree, domain: Domain<'_>) -> Self {
        let mut tree = tree.clone();
        forget_tests(&mut tree.moves);
        if let crate::Ending::Function(end) = &mut tree.ending {
            forget_tests(end);
        }
        if tree.memory > 0 {
            return Self { tree, kinds: Vec::new(), obstacle: Some("the rules build lists") };
        }
        let region = if let Domain::Table(region) = domain { Some(region) } else { None };
        let (mut tree, facts) =
            simplified(&tree, region.map_or(Target::Search, Target::Table), &Witnesses::default());
        let mut labels = 1;
        let mut count =
            |own: &Statement| labels = labels.max(own.body().map_or(0, |own| own.0 + 1));
        walk(&tree.moves, &mut count);
        let mut pass = Pass {
            writer: Writer::new(facts.len(), labels),
            algebra: Algebra::new(tree.coordinates, region.map(Region::lens), facts, tree.columns),
            is_of_heaps: matches!(domain, Domain::Heaps),
            kinds: Vec::new(),
            obstacle: None,
        };
        tree.moves = pass.body(tree.moves);
        tree.columns = pass.algebra.columns;
        debug_assert_eq!(tree.verify(), Ok(()), "{tree}");
        if tree.verify().is_err() {
            pass.kinds.clear();
        }
        Self { tree, kinds: pass.kinds, obstacle: pass.obstacle }
    }

    /// The tree ready to run. It notes witnesses of its own.
    pub(crate) fn code(&self) -> Code {
        let (mut tree, mut witnesses) = (self.tree.clone(), Witnesses::default());
        witnesses.number(&mut tree.moves);
        if let crate::Ending::Function(end) = &mut tree.ending {
            witnesses.number(end);
        }
        let steps = self.kinds.iter().map(|kind| kind.step).collect();
        Code::new(&tree, Target::Search, witnesses.into()).with_steps(steps)
    }
}

fn forget_tests(body: &mut [Statement]) {
    for statement in body {
        if let Statement::Exit { test, .. } = statement {
            *test = None;
        }
        if let Some((_, inner)) = statement.body_mut() {
            forget_tests(inner);
        }
    }
}

pub(crate) fn is_loop(statement: &Statement) -> bool {
    matches!(statement, Statement::Loop(..) | Statement::Each(_))
}

struct Pass {
    algebra: Algebra,
    writer: Writer,
    is_of_heaps: bool,
    kinds: Vec<Kind>,
    obstacle: Option<Obstacle>,
}

impl Pass {
    fn body(&mut self, old: Vec<Statement>) -> Vec<Statement> {
        let mut new = Vec::new();
        for mut statement in old {
            self.algebra.define(&statement);
            let inner = statement.body().map_or(&[][..], |(_, inner)| inner);
            let has_moves = has(inner, |own| matches!(own, Statement::Emit(_)));
            if is_loop(&statement) && has_moves && !has(inner, is_loop) {
                match self.without_loop(&statement) {
                    Ok(ranges) => {
                        new.extend(ranges);
                        continue;
                    }
                    Err(obstacle) => _ = self.obstacle.get_or_insert(obstacle),
                }
            }
            if let Some((_, inner)) = statement.body_mut() {
                *inner = self.body(std::mem::take(inner));
            }
            if let Statement::Emit(emit) = &mut statement {
                new.extend(self.keep_inside(emit));
            }
            new.push(statement);
        }
        new
    }

    /// Cuts off the numbers of a move's name, and gives the statements that fault if it leaves a table.
    fn keep_inside(&mut self, emit: &mut Emit) -> Vec<Statement> {
        if !self.is_of_heaps {
            emit.to.truncate(self.algebra.axes);
        }
        let lens = self.algebra.lens.into_iter().flatten();
        let places: Vec<(Atom, i64)> = (emit.to.iter().copied().zip(lens).enumerate())
            .filter_map(|(axis, own)| (emit.inside >> axis & 1 == 0).then_some(own))
            .collect();
        self.writer.require_within(&places)
    }

    fn without_loop(&mut self, statement: &Statement) -> Result<Vec<Statement>, Obstacle> {
        let read = Loop::read(statement, self.is_of_heaps, &mut self.algebra)?;
        let (statements, kinds) = self.writer.ranges(&read, self.kinds.len(), &mut self.algebra)?;
        if self.kinds.len() + kinds.len() > MOST_KINDS {
            return Err("the rules have too many ranges");
        }
        self.kinds.extend(kinds);
        Ok(statements)
    }
}
