//! Writes the statements that stand for a loop: where it stops, its checks, its ranges, and its exit.

use std::mem;

use foldhash::HashMap;

use super::linear::{Algebra, ITERATION, Linear, Part, PartId};
use super::paths::{Bounds, Check, Leaving, Loop, Moves, Test};
use super::split::{Terms, terms};
use super::{Kind, Obstacle, TermTable};
use crate::code::Code;
use crate::passes::Target;
use crate::{Atom, Emit, Ending, Label, Op, Slot, Statement, Tree};

/// No loop that ends runs as long.
const NEVER: i64 = 1 << 59;
/// A range of more moves than this gets a witness of its own, on which more of the loop's tests run.
const LONG: i64 = 16;

pub(super) struct Writer {
    body: Vec<Statement>,
    slots: Slot,
    labels: Label,
    /// The parts that have been worked out on the way here.
    written: HashMap<PartId, Atom>,
    has_large_number: bool,
}

/// The first and the last of some iterations.
#[derive(Clone, Copy)]
struct Iterations {
    first: Atom,
    last: Atom,
}

impl Writer {
    /// It uses the slots and labels from these on.
    pub(super) fn new(slots: Slot, labels: Label) -> Self {
        Self {
            body: Vec::new(),
            slots,
            labels,
            written: HashMap::default(),
            has_large_number: false,
        }
    }

    /// Statements that fault unless each number lies from 0 up to its end.
    pub(super) fn require_within(&mut self, places: &[(Atom, i64)]) -> Vec<Statement> {
        for &(place, end) in places {
            self.give_up_if(Op::Lt, place, 0.into());
            self.give_up_if(Op::Le, end.into(), place);
        }
        mem::take(&mut self.body)
    }

    /// The statements for a loop, and the kinds of its ranges, which come after so many `earlier` ones.
    pub(super) fn ranges(
        &mut self,
        read: &Loop,
        earlier: usize,
        algebra: &mut Algebra,
    ) -> Result<(Vec<Statement>, Vec<Kind>), Obstacle> {
        let split =
            read.moves.iter().map(|moves| terms(moves, algebra)).collect::<Result<Vec<_>, _>>()?;
        let is_plain = |moves: &Moves| moves.tests.is_empty() && algebra.is_straight(&moves.gain);
        if read.moves.iter().zip(&split).any(|(moves, terms)| terms.is_none() && !is_plain(moves)) {
            return Err("moves to one position differ in more than a price for each step");
        }
        self.written.clear();
        let firsts: Vec<_> =
            read.leavings.iter().map(|own| self.first_or_never(&own.bounds, algebra)).collect();
        let stop = match &read.last {
            Some(last) => self.number(last, algebra),
            None => firsts.iter().fold(NEVER.into(), |stop, &first| self.op(Op::Min, stop, first)),
        };
        self.give_up_if(Op::Le, NEVER.into(), stop);
        // A fault hides the moves after it, so all faults come first.
        for checks in read.checks.chunk_by(|a, b| a.0 == b.0) {
            self.within(&checks[0].0, stop, algebra, |own, iterations, _| {
                for (_, check) in checks {
                    own.check(check, iterations, algebra);
                }
            });
        }
        let mut kinds = Vec::new();
        for (moves, terms) in read.moves.iter().zip(split) {
            self.within(&moves.bounds, stop, algebra, |own, iterations, label| match &terms {
                Some(terms) => {
                    own.range(moves, terms, (iterations, label), earlier + kinds.len(), algebra)
                }
                None => own.best_end(moves, iterations, algebra),
            });
            kinds.extend(terms.map(|terms| self.kind(terms, moves.again, algebra)));
        }
        if read.last.is_none() {
            self.leave(&read.leavings, &firsts, stop, algebra);
        }
        let body = mem::take(&mut self.body);
        if mem::take(&mut self.has_large_number) {
            Err("it has numbers that pass 64 bits")
        } else {
            Ok((body, kinds))
        }
    }

    fn op(&mut self, op: Op, a: Atom, b: Atom) -> Atom {
        self.result(|slot| Statement::Let(slot, op, a, b))
    }

    fn result(&mut self, statement: impl FnOnce(Slot) -> Statement) -> Atom {
        self.body.push(statement(self.slots));
        self.slots += 1;
        Atom::Slot(self.slots - 1)
    }

    fn give_up_if(&mut self, op: Op, a: Atom, b: Atom) {
        let holds = self.op(op, a, b);
        self.body.push(Statement::GiveUp(holds));
    }

    fn exit_if(&mut self, (op, a, b): (Op, Atom, Atom), label: Label) {
        let when = self.op(op, a, b);
        self.body.push(Statement::Exit { when, label, values: Vec::new(), test: None });
    }

    fn block(&mut self, write: impl FnOnce(&mut Self, Label)) {
        let (outer, written, label) =
            (mem::take(&mut self.body), self.written.clone(), self.labels);
        self.labels += 1;
        write(self, label);
        let inner = mem::replace(&mut self.body, outer);
        self.body.push(Statement::Block(label, inner));
        self.written = written;
    }

    fn constant(&mut self, number: i128) -> Atom {
        self.has_large_number |= i64::try_from(number).is_err();
        (number as i64).into()
    }

    /// The `number` in one `iteration`.
    fn at(&mut self, number: &Linear, iteration: Atom, algebra: &Algebra) -> Atom {
        if self.written.insert(ITERATION, iteration) != Some(iteration) {
            self.written.retain(|&part, _| part == ITERATION || !algebra.part_varies(part));
        }
        self.number(number, algebra)
    }

    fn number(&mut self, number: &Linear, algebra: &Algebra) -> Atom {
        let mut sum = 0.into();
        for (&part, &factor) in &number.factors {
            let (part, size) = (self.part(part, algebra), self.constant(factor.abs()));
            let multiple = self.op(Op::Mul, part, size);
            sum = self.op(if factor > 0 { Op::Add } else { Op::Sub }, sum, multiple);
        }
        let constant = self.constant(number.constant);
        self.op(Op::Add, sum, constant)
    }

    fn part(&mut self, id: PartId, algebra: &Algebra) -> Atom {
        let atom = match algebra.part(id) {
            _ if let Some(&atom) = self.written.get(&id) => return atom,
            Part::Iteration => unreachable!("`at` has given it"),
            &Part::Slot(slot) => Atom::Slot(slot),
            Part::Op(op, a, b) => {
                let [a, b] = [a, b].map(|operand| self.number(operand, algebra));
                self.op(*op, a, b)
            }
            Part::Load(column, index) => {
                let index = self.number(index, algebra);
                self.result(|slot| Statement::Load(slot, *column, index))
            }
        };
        *self.written.entry(id).or_insert(atom)
    }

    /// Those of the `iterations` that are also within a `bound`.
    fn narrowed(
        &mut self,
        mut iterations: Iterations,
        bound: &Linear,
        algebra: &Algebra,
    ) -> Iterations {
        let (step, rest) = (bound.factor(ITERATION), self.at(bound, 0.into(), algebra));
        let size = self.constant(step.abs().max(1));
        let steps = self.op(Op::FloorDiv, rest, size);
        if step < 0 {
            iterations.last = self.op(Op::Min, iterations.last, steps);
        } else {
            let least = if step > 0 {
                self.op(Op::Sub, 0.into(), steps)
            } else {
                self.never_if(Op::Lt, rest, 0.into())
            };
            iterations.first = self.op(Op::Max, iterations.first, least);
        }
        iterations
    }

    /// `NEVER` where a comparison holds, and else 0. A branch would make a list of an arithmetic sequence.
    fn never_if(&mut self, op: Op, a: Atom, b: Atom) -> Atom {
        let holds = self.op(op, a, b);
        self.op(Op::Mul, holds, NEVER.into())
    }

    /// Has `write` deal with the iterations within `bounds` and up to `stop`, where there are any.
    fn within(
        &mut self,
        bounds: &Bounds,
        stop: Atom,
        algebra: &Algebra,
        write: impl FnOnce(&mut Self, Iterations, Label),
    ) {
        self.block(|own, label| {
            let mut iterations = Iterations { first: 0.into(), last: stop };
            own.exit_if((Op::Lt, stop, 0.into()), label);
            for bound in bounds {
                iterations = own.narrowed(iterations, bound, algebra);
                own.exit_if((Op::Lt, iterations.last, iterations.first), label);
            }
            write(own, iterations, label);
        });
    }

    fn first_or_never(&mut self, bounds: &Bounds, algebra: &Algebra) -> Atom {
        let all = Iterations { first: 0.into(), last: NEVER.into() };
        let Iterations { first, last } =
            bounds.iter().fold(all, |own, bound| self.narrowed(own, bound, algebra));
        let never = self.never_if(Op::Lt, last, first);
        self.op(Op::Max, first, never)
    }

    fn check(&mut self, check: &Check, Iterations { first, last }: Iterations, algebra: &Algebra) {
        match check {
            Check::Natural(number) => {
                let least = self.at(
                    number,
                    if number.factor(ITERATION) < 0 { last } else { first },
                    algebra,
                );
                self.give_up_if(Op::Lt, least, 0.into());
            }
            Check::Defined(number) => _ = self.at(number, first, algebra),
        }
    }

    fn range(
        &mut self,
        moves: &Moves,
        terms: &Terms,
        (iterations, label): (Iterations, Label),
        kind: usize,
        algebra: &Algebra,
    ) {
        let Iterations { first, last } = iterations;
        let mut to: Vec<_> = moves.to.iter().map(|own| self.at(own, first, algebra)).collect();
        let gap = self.op(Op::Sub, last, first);
        let place = self.at(&terms.place.plus(1, &Linear::of(ITERATION)), first, algebra);
        to.extend([self.op(Op::Add, gap, 1.into()), place, (kind as i64).into()]);
        let gain = self.at(&terms.of_position, first, algebra);
        self.body.push(Statement::Emit(Emit::new(to, gain, 1.into())));
        self.exit_if((Op::Lt, gap, LONG.into()), label);
    }

    /// Of many moves to one position, the first or the last gains most.
    fn best_end(
        &mut self,
        moves: &Moves,
        Iterations { first, last }: Iterations,
        algebra: &Algebra,
    ) {
        let best = if moves.gain.factor(ITERATION) > 0 { last } else { first };
        let to = moves.to.iter().map(|own| self.at(own, best, algebra)).collect();
        let gain = self.at(&moves.gain, best, algebra);
        self.body.push(Statement::Emit(Emit::new(to, gain, i64::from(moves.again).into())));
    }

    fn leave(&mut self, leavings: &[Leaving], firsts: &[Atom], stop: Atom, algebra: &Algebra) {
        for (Leaving { label, values, .. }, &first) in leavings.iter().zip(firsts) {
            self.block(|own, other| {
                own.exit_if((Op::Ne, first, stop), other);
                let values = values
                    .iter()
                    .map(|(slot, value)| (*slot, own.at(value, stop, algebra)))
                    .collect();
                own.body.push(Statement::Exit {
                    when: 1.into(),
                    label: *label,
                    values,
                    test: None,
                });
            });
        }
        self.body.push(Statement::GiveUp(1.into()));
    }

    fn kind(&mut self, terms: Terms, again: bool, algebra: &Algebra) -> Kind {
        let Terms { step, axis, slope, sums, tests, of_target, .. } = terms;
        let mut writer = Self::new(sums.len(), 1);
        for test in &tests {
            let (Test::Evaluate(number) | Test::Require(number)) = test;
            let number = writer.number(number, algebra);
            if matches!(test, Test::Require(_)) {
                writer.exit_if((Op::Eq, number, 0.into()), 0);
            }
        }
        let gain = writer.number(&of_target, algebra);
        writer.body.push(Statement::Emit(Emit::new(Vec::new(), gain, 0.into())));
        self.has_large_number |= writer.has_large_number;
        let (ending, columns) = (Ending::Constant(0), algebra.columns.clone());
        let tree = Tree { coordinates: sums.len(), moves: writer.body, ending, columns, memory: 0 };
        let table = (!tests.is_empty() || of_target != 0.into()).then(|| TermTable {
            sums,
            code: Code::new(&tree, Target::Search, std::sync::Arc::default()).into(),
        });
        Kind { step, axis, again, slope, table }
    }
}
