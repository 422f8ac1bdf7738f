//! Runs one iteration of a loop on symbols, along each way that its tests can go.

use foldhash::HashMap;

use super::Obstacle;
use super::carried::{Guess, guesses};
use super::linear::{Algebra, ITERATION, Linear, Part};
use crate::{Atom, Emit, Label, Op, Slot, Statement};

const MOST_FORKS: usize = 200;
const CARRIED: Obstacle =
    "a variable other than a counter or a running sum passes from one iteration to the next";
const LARGE: Obstacle = "it has numbers that may pass 64 bits";
const NOT_LINEAR: Obstacle = "a test that is not linear ends it, or raises";

/// Some iterations: those in which every bound is at least 0. Each bound is straight.
pub(super) type Bounds = Vec<Linear>;

/// What an iteration does that is not linear in it, in order. It must be a function of the target.
#[derive(Clone, PartialEq)]
pub(super) enum Test {
    /// Works out a number, which may fault.
    Evaluate(Linear),
    /// Goes on only where a number is other than 0.
    Require(Linear),
}

/// The moves that one `Emit` lists along one way.
pub(super) struct Moves {
    pub(super) bounds: Bounds,
    pub(super) tests: Vec<Test>,
    pub(super) to: Vec<Linear>,
    pub(super) gain: Linear,
    pub(super) again: bool,
}

/// What must be so if there is any iteration within some bounds.
#[derive(PartialEq)]
pub(super) enum Check {
    /// This straight number is at least 0 in all of them.
    Natural(Linear),
    /// This number, which is the same in all, does not fault.
    Defined(Linear),
}

/// An exit from the loop, in the first iteration within its bounds.
pub(super) struct Leaving {
    pub(super) bounds: Bounds,
    pub(super) label: Label,
    pub(super) values: Vec<(Slot, Linear)>,
}

/// All that a loop does.
#[derive(Default)]
pub(super) struct Loop {
    pub(super) moves: Vec<Moves>,
    pub(super) checks: Vec<(Bounds, Check)>,
    /// The last iteration, if they are counted. Otherwise it ends only by its `leavings`.
    pub(super) last: Option<Linear>,
    pub(super) leavings: Vec<Leaving>,
}

/// One way through the statements so far.
#[derive(Clone, Default)]
struct Path {
    bounds: Bounds,
    tests: Vec<Test>,
    /// Further numbers that are at least 0, since the count or a check says so.
    checked: Vec<Linear>,
    /// `None` for a variable of the loop that has no guess.
    values: HashMap<Slot, Option<Linear>>,
    /// The label that it is on its way to.
    exit: Option<Label>,
}

struct Reader<'a> {
    algebra: &'a mut Algebra,
    is_of_heaps: bool,
    read: Loop,
    /// The numbers that may fault and are not straight, each as the last of the tests so far.
    risks: Vec<(Bounds, Vec<Test>)>,
    /// The slots that the exits to each label fill.
    filled: HashMap<Label, Vec<Slot>>,
    forks: usize,
}

impl Loop {
    pub(super) fn read(
        statement: &Statement,
        is_of_heaps: bool,
        algebra: &mut Algebra,
    ) -> Result<Self, Obstacle> {
        let (mut path, mut guessed, mut read) = (Path::default(), Vec::new(), Self::default());
        match statement {
            Statement::Each(each) => {
                let last = read.last.insert(algebra.outer(each.count).shifted(-1));
                path.checked.push(last.plus(-1, &Linear::of(ITERATION)));
                path.values.insert(each.index, Some(Linear::of(ITERATION)));
            }
            Statement::Loop(_, carried, body) => {
                guessed = guesses(carried, body, algebra);
                path.values.extend(carried.iter().map(|own| (own.slot, None)));
                path.values
                    .extend(guessed.iter().map(|own| (own.carried.slot, Some(own.now.clone()))));
            }
            _ => {}
        }
        let (label, body) = statement.body().unwrap_or_default();
        let (risks, filled) = Default::default();
        let mut reader = Reader { algebra, is_of_heaps, read, risks, filled, forks: 0 };
        for path in reader.body(body, path)? {
            reader.finish(path, label, &guessed)?;
        }
        let is_met = |(bounds, tests): &(Bounds, Vec<Test>)| {
            reader
                .read
                .moves
                .iter()
                .any(|own| own.bounds == *bounds && own.tests.starts_with(tests))
        };
        if !reader.risks.iter().all(is_met) {
            return Err("it may raise in an iteration that lists no move");
        }
        if reader.read.last.is_none() && reader.read.leavings.is_empty() {
            return Err(NOT_LINEAR);
        }
        Ok(reader.read)
    }
}

impl Reader<'_> {
    /// Takes a `path` that has come to the end of an iteration of the loop with this label.
    fn finish(&mut self, path: Path, own: Label, guessed: &[Guess]) -> Result<(), Obstacle> {
        let value = |slot: Slot| path.values.get(&slot).cloned().flatten();
        let Some(label) = path.exit.filter(|&label| label != own) else {
            let holds = |guess: &Guess| value(guess.carried.next).as_ref() == Some(&guess.next);
            return guessed.iter().all(holds).then_some(()).ok_or(CARRIED);
        };
        if path.tests.iter().any(|test| matches!(test, Test::Require(_))) {
            return Err(NOT_LINEAR);
        }
        let values = self.filled[&label].iter().map(|&slot| Some((slot, value(slot)?)));
        let values = values.collect::<Option<_>>().ok_or(CARRIED)?;
        self.read.leavings.push(Leaving { bounds: path.bounds, label, values });
        Ok(())
    }

    fn body(&mut self, body: &[Statement], path: Path) -> Result<Vec<Path>, Obstacle> {
        let mut paths = vec![path];
        for statement in body {
            for path in std::mem::take(&mut paths) {
                paths.extend(if path.exit.is_some() {
                    vec![path]
                } else {
                    self.statement(statement, path)?
                });
            }
        }
        Ok(paths)
    }

    fn get(&mut self, atom: Atom, path: &Path) -> Result<Linear, Obstacle> {
        match atom {
            Atom::Slot(slot) if let Some(value) = path.values.get(&slot) => {
                value.clone().ok_or(CARRIED)
            }
            _ => Ok(self.algebra.outer(atom)),
        }
    }

    fn statement(&mut self, statement: &Statement, mut path: Path) -> Result<Vec<Path>, Obstacle> {
        let (slot, results) = match *statement {
            Statement::Let(slot, op, a, b) => {
                let operands = [self.get(a, &path)?, self.get(b, &path)?];
                let may_fault = !op.is_total() && !self.algebra.facts[slot].is_safe;
                (slot, self.apply(op, operands, may_fault, path)?)
            }
            Statement::Load(slot, column, index) => {
                let index = self.get(index, &path)?;
                let item = self.load(column, index, self.algebra.facts[slot].is_safe, &mut path);
                (slot, vec![(path, item)])
            }
            Statement::Block(label, ref body) => return self.block(label, body, path),
            Statement::Exit { when, label, ref values, .. } => {
                self.filled.insert(label, statement.results());
                let values: Vec<_> =
                    values.iter().map(|&(slot, atom)| (slot, self.get(atom, &path).ok())).collect();
                let leave = |(mut path, is_taken): (Path, bool)| {
                    if is_taken {
                        path.values.extend(values.iter().cloned());
                        path.exit = Some(label);
                    }
                    path
                };
                return Ok(self.test(when, path)?.into_iter().map(leave).collect());
            }
            Statement::Raise(when) | Statement::GiveUp(when) => return self.fault(when, path),
            Statement::Emit(ref emit) => return self.emit(emit, &path).map(|()| vec![path]),
            _ => return Err(LARGE),
        };
        let note = |(mut path, result): (Path, Linear)| {
            result.is_small().then(|| path.values.insert(slot, Some(result))).ok_or(LARGE)?;
            Ok(path)
        };
        results.into_iter().map(note).collect()
    }

    fn block(
        &mut self,
        label: Label,
        body: &[Statement],
        before: Path,
    ) -> Result<Vec<Path>, Obstacle> {
        let mut paths = self.body(body, before.clone())?;
        for path in &mut paths {
            path.exit.take_if(|exit| *exit == label);
        }
        // Then what follows is not cut by the tests of this block.
        let has_no_trace = paths.iter().all(|path| path.exit.is_none())
            && self.filled.get(&label).is_none_or(Vec::is_empty);
        Ok(if has_no_trace { vec![before] } else { paths })
    }

    fn fault(&mut self, when: Atom, path: Path) -> Result<Vec<Path>, Obstacle> {
        let mut others = Vec::new();
        for (mut path, faults) in self.test(when, path)? {
            if !faults {
                others.push(path);
            } else if path.tests.iter().any(|test| matches!(test, Test::Require(_))) {
                return Err(NOT_LINEAR);
            } else {
                self.check(Check::Natural((-1).into()), &mut path);
            }
        }
        Ok(others)
    }

    fn emit(&mut self, emit: &Emit, path: &Path) -> Result<(), Obstacle> {
        let width = if self.is_of_heaps { emit.to.len() } else { self.algebra.axes };
        let to = emit.to[..width]
            .iter()
            .map(|&atom| self.get(atom, path))
            .collect::<Result<Vec<_>, _>>()?;
        if to.len() != self.algebra.axes {
            return Err("a move leaves several heaps, or none");
        }
        if !to.iter().all(|own| self.algebra.is_straight(own)) {
            return Err("its moves do not lead along a line, in equal steps");
        }
        let (gain, mut inside) = (self.get(emit.gain, path)?, path.clone());
        for (place, len) in to.iter().zip(self.algebra.lens.into_iter().flatten()) {
            self.require_below(place, &i128::from(len).into(), &mut inside);
        }
        for (Path { bounds, tests, .. }, again) in self.test(emit.again, path.clone())? {
            self.read.moves.push(Moves {
                bounds,
                tests,
                to: to.clone(),
                gain: gain.clone(),
                again,
            });
        }
        Ok(())
    }

    fn is_natural(&self, number: &Linear, path: &Path) -> bool {
        let is_plain = |number: &Linear| self.algebra.least(number).is_some_and(|least| least >= 0);
        is_plain(number)
            || path
                .bounds
                .iter()
                .chain(&path.checked)
                .any(|known| is_plain(&number.plus(-1, known)))
    }

    fn check(&mut self, check: Check, path: &mut Path) {
        if let Check::Natural(number) = &check {
            if self.is_natural(number, path) {
                return;
            }
            path.checked.push(number.clone());
        }
        let check = (path.bounds.clone(), check);
        if !self.read.checks.contains(&check) {
            self.read.checks.push(check);
        }
    }

    /// Has the cell fault unless a straight `number` lies from 0 up to `end`.
    fn require_below(&mut self, number: &Linear, end: &Linear, path: &mut Path) {
        self.check(Check::Natural(number.clone()), path);
        self.check(Check::Natural(end.plus(-1, number).shifted(-1)), path);
    }

    /// Cuts the path by whether a straight `number` is at least 0.
    fn fork(&mut self, number: &Linear, path: Path) -> Result<Vec<(Path, bool)>, Obstacle> {
        let ways = [(number.clone(), true), (number.opposite(), false)];
        if let Some(&(_, holds)) = ways.iter().find(|(bound, _)| self.is_natural(bound, &path)) {
            return Ok(vec![(path, holds)]);
        }
        self.count_fork()?;
        let within = |(bound, holds)| {
            (Path { bounds: [&path.bounds[..], &[bound]].concat(), ..path.clone() }, holds)
        };
        Ok(ways.map(within).into())
    }

    fn count_fork(&mut self) -> Result<(), Obstacle> {
        self.forks += 1;
        (self.forks <= MOST_FORKS).then_some(()).ok_or("it has too many tests")
    }

    /// Cuts the path by whether `when` is other than 0.
    fn test(&mut self, when: Atom, path: Path) -> Result<Vec<(Path, bool)>, Obstacle> {
        let number = self.get(when, &path)?;
        if self.algebra.is_straight(&number) && number.factor(ITERATION) != 0 {
            return self.differs_from_zero(&number, path);
        }
        let [holds, fails] =
            [Op::Ne, Op::Eq].map(|op| self.algebra.apply(op, number.clone(), 0.into()));
        if !self.algebra.varies(&number) {
            return self.fork(&holds.shifted(-1), path);
        }
        self.count_fork()?;
        let with = |(test, holds)| {
            (
                Path { tests: [&path.tests[..], &[Test::Require(test)]].concat(), ..path.clone() },
                holds,
            )
        };
        Ok([(holds, true), (fails, false)].map(with).into())
    }

    fn differs_from_zero(
        &mut self,
        number: &Linear,
        path: Path,
    ) -> Result<Vec<(Path, bool)>, Obstacle> {
        let mut ways = Vec::new();
        for (path, is_natural) in self.fork(number, path)? {
            ways.extend(if is_natural {
                self.fork(&number.shifted(-1), path)?
            } else {
                vec![(path, true)]
            });
        }
        Ok(ways)
    }

    fn apply(
        &mut self,
        op: Op,
        [a, b]: [Linear; 2],
        may_fault: bool,
        mut path: Path,
    ) -> Result<Vec<(Path, Linear)>, Obstacle> {
        let gap = b.plus(-1, &a);
        let is_straight = self.algebra.is_straight(&a) && self.algebra.is_straight(&b);
        let moves = is_straight && gap.factor(ITERATION) != 0;
        let (ways, results) = match op {
            Op::Le | Op::Lt if moves => (
                self.fork(&gap.shifted(-i128::from(op == Op::Lt)), path)?,
                [0, 1].map(Linear::from),
            ),
            Op::Le | Op::Lt if let Some(bound) = self.bound_of_square(op, [&a, &b]) => {
                (self.fork(&bound, path)?, [0, 1].map(Linear::from))
            }
            Op::Ne if moves => (self.differs_from_zero(&gap, path)?, [0, 1].map(Linear::from)),
            Op::Eq if moves => (self.differs_from_zero(&gap, path)?, [1, 0].map(Linear::from)),
            Op::Min if moves => (self.fork(&gap, path)?, [b, a]),
            Op::Max if moves => (self.fork(&gap.times(-1), path)?, [b, a]),
            Op::Min | Op::Max if is_straight => {
                let rest = self.algebra.apply(op, 0.into(), gap);
                return Ok(vec![(path, a.plus(1, &rest))]);
            }
            _ if is_straight && op.is_comparison() => {
                return Ok(vec![(path, self.algebra.apply(op, 0.into(), gap))]);
            }
            // An index mostly lies within its list, and counts from the end only where that is plain.
            Op::Index | Op::Clip if moves && !self.algebra.varies(&b) => {
                let place = if self.is_natural(&a.opposite(), &path) { a.plus(1, &b) } else { a };
                if op == Op::Clip {
                    self.check(Check::Natural(place.clone()), &mut path);
                    return self.apply(Op::Min, [place, b], false, path);
                }
                self.require_below(&place, &b, &mut path);
                return Ok(vec![(path, place)]);
            }
            _ => {
                let result = self.algebra.apply(op, a, b);
                if may_fault {
                    self.risk(&result, &mut path);
                }
                return Ok(vec![(path, result)]);
            }
        };
        Ok(ways
            .into_iter()
            .map(|(path, holds)| (path, results[usize::from(holds)].clone()))
            .collect())
    }

    /// A bound for a test that compares the square of a counter with a fixed number, as `k * k <= n` does.
    fn bound_of_square(&mut self, op: Op, [a, b]: [&Linear; 2]) -> Option<Linear> {
        let is_above = self.algebra.varies(b);
        let (square, fixed) = if is_above { (b, a) } else { (a, b) };
        let (&part, _) =
            square.factors.first_key_value().filter(|own| *square == Linear::of(*own.0))?;
        let Part::Op(Op::Mul, root, other) = self.algebra.part(part).clone() else { return None };
        let is_counter =
            root == other && self.algebra.is_straight(&root) && self.algebra.least(&root)? >= 0;
        if !is_counter || !self.algebra.varies(&root) || self.algebra.varies(fixed) {
            return None;
        }
        let most = fixed.shifted(-i128::from((op == Op::Lt) != is_above));
        let natural = self.algebra.apply(Op::Max, most.clone(), 0.into());
        // Below 0, no root is small enough.
        let deficit = self.algebra.apply(Op::Min, most, 0.into());
        let bound =
            self.algebra.apply(Op::Isqrt, natural, 0.into()).plus(1, &deficit).plus(-1, &root);
        Some(if is_above { bound.opposite() } else { bound })
    }

    fn load(&mut self, column: usize, index: Linear, is_safe: bool, path: &mut Path) -> Linear {
        let moves = self.algebra.is_straight(&index) && self.algebra.varies(&index);
        if moves {
            self.require_below(&index, &(self.algebra.columns[column].len() as i128).into(), path);
        }
        if let Some(&sums) = self.algebra.sums.get(&column).filter(|_| moves) {
            let [after, before] =
                [index.shifted(1), index].map(|edge| self.algebra.intern(Part::Load(sums, edge)));
            return after.plus(-1, &before);
        }
        let item = self.algebra.intern(Part::Load(column, index));
        if !moves && !is_safe {
            self.risk(&item, path);
        }
        item
    }

    /// Takes note of a number that may fault, whether or not a move depends on it.
    fn risk(&mut self, number: &Linear, path: &mut Path) {
        if self.algebra.is_straight(number) {
            return self.check(Check::Defined(number.at(&0.into())), path);
        }
        path.tests.push(Test::Evaluate(number.clone()));
        self.risks.push((path.bounds.clone(), path.tests.clone()));
    }
}
