//! Writes a tree anew, without what its constants and the bounds of its slots make needless.

use std::mem;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::algebra::Writer;
use super::interval::Interval;
use super::knowledge::{Fact, Formula, Mark};
use super::prune::pruned;
use crate::tree::has;
use crate::witnesses::Witnesses;
use crate::{
    Atom, Carried, Column, Each, Emit, Ending, Label, Op, Region, Slot, Statement, Test, Tree,
};

/// What a tree is simplified for.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    /// Running it on any position.
    Search,
    /// Running it on the cells of a region. Its coordinates become places on the region's axes.
    Table(&'a Region),
}

/// The ways to the end of a body that have been written so far.
struct Join {
    start: Mark,
    ways: usize,
    /// What the first of them knows.
    narrowed: Vec<(Slot, Interval)>,
}

struct Simplifier<'a> {
    tree: &'a Tree,
    region: Option<&'a Region>,
    witnesses: &'a Witnesses,
    /// The tree's, and those that are worked out from them.
    columns: Vec<Arc<Column>>,
    writer: Writer,
    /// What each slot of the old function has become.
    renamed: HashMap<Slot, Atom>,
    joins: HashMap<Label, Join>,
}

/// The simpler tree, and a fact for each of its slots.
pub(crate) fn simplified(
    tree: &Tree,
    target: Target<'_>,
    witnesses: &Witnesses,
) -> (Tree, Vec<Fact>) {
    let region = if let Target::Table(region) = target { Some(region) } else { None };
    let mut writer = Writer::default();
    let coordinates = region.map_or(tree.coordinates, |region| region.varying().len());
    for axis in 0..coordinates {
        let range =
            region.map_or(Interval::ANY, |region| Interval::new(0, region.lens()[axis] - 1));
        writer.known.new_slot(Fact::within(range), None);
    }
    let mut simplifier = Simplifier {
        tree,
        region,
        witnesses,
        columns: tree.columns.clone(),
        writer,
        renamed: HashMap::new(),
        joins: HashMap::new(),
    };
    let moves = simplifier.function(&tree.moves);
    let ending = match &tree.ending {
        Ending::Function(end) => Ending::Function(simplifier.function(end)),
        constant @ Ending::Constant(_) => constant.clone(),
    };
    let simpler =
        Tree { coordinates, moves, ending, columns: simplifier.columns, memory: tree.memory };
    debug_assert_eq!(simpler.verify(), Ok(()), "{tree}\nbecame\n{simpler}");
    (simpler, simplifier.writer.known.facts)
}

impl Simplifier<'_> {
    fn function(&mut self, function: &[Statement]) -> Vec<Statement> {
        let (body, _) = self.nested(0, |own| {
            own.renamed =
                (0..own.tree.coordinates).map(|axis| (axis, own.coordinate(axis))).collect();
            own.statements(function)
        });
        pruned(body, &self.writer.known.facts)
    }

    fn coordinate(&mut self, axis: usize) -> Atom {
        let Some(region) = self.region else { return Atom::Slot(axis) };
        let place =
            region.varying().iter().position(|&own| own == axis).map_or(0.into(), Atom::Slot);
        let offset = self.writer.apply(Op::Mul, place, region.axes()[axis].step);
        self.writer.apply(Op::Add, offset, region.axes()[axis].first)
    }

    fn atom(&self, old: Atom) -> Atom {
        let Atom::Slot(slot) = old else { return old };
        self.writer.settled(self.renamed[&slot])
    }

    fn define(&mut self, old: Slot, range: Interval) -> Slot {
        let slot = self.writer.known.new_slot(Fact::within(range), None);
        self.renamed.insert(old, Atom::Slot(slot));
        slot
    }

    /// The body that `write` leaves, which says whether it runs to its end; and the ways there.
    fn nested(
        &mut self,
        label: Label,
        write: impl FnOnce(&mut Self) -> bool,
    ) -> (Vec<Statement>, Join) {
        let (start, outer) = (self.writer.known.mark(), mem::take(&mut self.writer.body));
        self.joins.insert(label, Join { start, ways: 0, narrowed: Vec::new() });
        if write(self) {
            self.arrive(label);
        }
        self.writer.known.forget_since(start);
        let join = self.joins.remove(&label).expect("it was put there above");
        (mem::replace(&mut self.writer.body, outer), join)
    }

    fn arrive(&mut self, label: Label) {
        let join = self.joins.get_mut(&label).expect("the tree is verified");
        if join.ways == 0 {
            join.narrowed = self.writer.known.narrowed_since(join.start);
        }
        join.ways += 1;
    }

    /// Whether anything runs after the statements.
    fn statements(&mut self, body: &[Statement]) -> bool {
        body.iter().all(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        let (slot, result) = match statement {
            Statement::Let(slot, op @ (Op::FloorDiv | Op::Mod), a, b)
                if let Some(item) = self.divided_item(*op, self.atom(*a), self.atom(*b)) =>
            {
                (slot, item)
            }
            Statement::Let(slot, op, a, b) => {
                (slot, self.writer.apply(*op, self.atom(*a), self.atom(*b)))
            }
            Statement::Wide(slot, op, operands) => {
                (slot, self.writer.wide(*op, operands.map(|atom| self.atom(atom))))
            }
            Statement::Load(slot, column, index) => (slot, self.load(*column, self.atom(*index))),
            Statement::Block(label, body) => return self.block(*label, body),
            Statement::Loop(label, carried, body) => {
                self.repeat(*label, carried, body);
                return false;
            }
            Statement::Exit { when, label, values, test } => {
                return self.exit(self.atom(*when), *label, values, *test);
            }
            Statement::Raise(when) => return self.stop(self.atom(*when), Statement::Raise),
            Statement::GiveUp(when) => return self.stop(self.atom(*when), Statement::GiveUp),
            Statement::Emit(emit) => return self.emit(emit),
            _ => {
                self.effect(statement);
                return true;
            }
        };
        self.renamed.insert(*slot, result);
        true
    }

    fn effect(&mut self, statement: &Statement) {
        let written = match statement {
            Statement::Read(slot, address) => {
                Statement::Read(self.define(*slot, Interval::ANY), self.atom(*address))
            }
            Statement::Write(address, number) => {
                Statement::Write(self.atom(*address), self.atom(*number))
            }
            Statement::Fits(number)
                if !self.writer.known.range(self.atom(*number)).fits_a_word() =>
            {
                Statement::Fits(self.atom(*number))
            }
            Statement::Each(each) if self.writer.known.range(self.atom(each.count)).high > 0 => {
                let count = self.atom(each.count);
                let index = self
                    .define(each.index, Interval::new(0, self.writer.known.range(count).high - 1));
                let (body, _) = self.nested(each.label, |own| {
                    own.writer.known.narrow(count, Interval::at_least(1));
                    own.statements(&each.body)
                });
                Statement::Each(Each { label: each.label, index, count, body })
            }
            _ => return,
        };
        self.writer.body.push(written);
    }

    /// A column's item divided by a constant, from a new column, where far more cells than items read it.
    fn divided_item(&mut self, op: Op, item: Atom, divisor: Atom) -> Option<Atom> {
        let (Formula::Load(column, index), Atom::Constant(divisor)) =
            (self.writer.known.formula(item)?, divisor)
        else {
            return None;
        };
        let items = Some(&self.columns[column]).filter(|own| {
            self.region.is_some_and(|region| region.cells() > 16.0 * own.len() as f64)
        })?;
        let results: Option<Vec<_>> =
            (0..items.len() as i64).map(|place| op.apply(items.get(place)?, divisor)).collect();
        self.columns.push(Column::of(&results?).ok()?.into());
        Some(self.load(self.columns.len() - 1, index))
    }

    fn load(&mut self, column: usize, index: Atom) -> Atom {
        let numbers = &self.columns[column];
        if let Atom::Constant(index) = index
            && let Some(item) = numbers.get(index)
        {
            return item.into();
        }
        let is_safe = self.writer.known.range(index).within(0, numbers.len() as i64 - 1);
        // Were it taken for a constant, its index would go unchecked.
        let range = Interval::new(numbers.bounds.low, numbers.bounds.high.max(i64::from(!is_safe)));
        self.writer.write(Formula::Load(column, index), Fact { is_safe, ..Fact::within(range) })
    }

    fn block(&mut self, label: Label, body: &[Statement]) -> bool {
        let (mut body, Join { ways, narrowed, .. }) =
            self.nested(label, |own| own.statements(body));
        // If its last statement is the only way to its end, it is no block.
        let is_last_way = |last: &mut Statement| matches!(last, Statement::Exit { when: Atom::Constant(_), label: own, .. } if *own == label && ways == 1);
        if let Some(Statement::Exit { values, .. }) = body.pop_if(is_last_way) {
            for renamed in self.renamed.values_mut().filter(|_| !values.is_empty()) {
                *renamed = values
                    .iter()
                    .find(|value| Atom::Slot(value.0) == *renamed)
                    .map_or(*renamed, |value| value.1);
            }
        }
        if has(&body, |inner| matches!(inner, Statement::Exit { label: own, .. } if *own == label))
        {
            self.writer.body.push(Statement::Block(label, body));
        } else {
            self.writer.body.extend(body);
        }
        for (slot, range) in narrowed.into_iter().filter(|_| ways == 1) {
            self.writer.known.narrow(Atom::Slot(slot), range);
        }
        ways > 0
    }

    fn repeat(&mut self, label: Label, old: &[Carried], body: &[Statement]) {
        let mut carried = Vec::new();
        for each in old {
            let first = self.atom(each.first);
            let of_first = self.writer.known.range(first);
            let range = if always_steps(each, body, |op, by| op == Op::Add && by > 0) {
                Interval::at_least(of_first.low)
            } else if always_steps(each, body, |op, by| {
                matches!(op, Op::FloorDiv | Op::Shr) && by > 0
            }) {
                Interval::new(of_first.low.min(0), of_first.high.max(0))
            } else {
                Interval::ANY
            };
            carried.push(Carried {
                slot: self.define(each.slot, range),
                first,
                next: self.define(each.next, Interval::ANY),
            });
        }
        let (body, _) = self.nested(label, |own| own.statements(body));
        self.writer.body.push(Statement::Loop(label, carried, body));
    }

    /// `when` as a constant 0 or 1 if that is known, and whether it may be 0.
    fn test(&self, when: Atom) -> (Atom, bool) {
        if self.writer.known.range(when).excludes(0) { (1.into(), false) } else { (when, true) }
    }

    fn exit(&mut self, when: Atom, label: Label, old: &[(Slot, Atom)], test: Option<Test>) -> bool {
        let (when, may_stay) = self.test(when);
        if when == 0.into() {
            return true;
        }
        let before = self.writer.known.mark();
        self.writer.known.assume(when, true);
        self.arrive(label);
        let values: Vec<_> = old.iter().map(|&(_, atom)| self.atom(atom)).collect();
        let ranges: Vec<_> = values.iter().map(|&atom| self.writer.known.range(atom)).collect();
        self.writer.known.forget_since(before);
        let slots = old.iter().zip(ranges).map(|(&(old, _), range)| match self.renamed.get(&old) {
            Some(&Atom::Slot(slot)) => {
                self.writer.known.widen(slot, range);
                slot
            }
            _ => self.define(old, range),
        });
        let values = slots.zip(values).collect();
        let test = self.witnesses.open(test).filter(|_| may_stay);
        self.writer.body.push(Statement::Exit { when, label, values, test });
        self.writer.known.assume(when, false);
        may_stay
    }

    fn stop(&mut self, when: Atom, statement: fn(Atom) -> Statement) -> bool {
        let (when, may_go_on) = self.test(when);
        self.writer.body.extend((when != 0.into()).then(|| statement(when)));
        self.writer.known.assume(when, false);
        may_go_on
    }

    fn emit(&mut self, old: &Emit) -> bool {
        let to: Vec<_> = old.to.iter().map(|&atom| self.atom(atom)).collect();
        let mut emit =
            Emit::new(Vec::new(), self.atom(old.gain), self.test(self.atom(old.again)).0);
        let Some(region) = self.region.filter(|_| !to.is_empty()) else {
            self.writer.body.push(Statement::Emit(Emit { to, ..emit }));
            return true;
        };
        for (index, (axis, &number)) in region.axes().iter().zip(&to).enumerate() {
            let offset = self.writer.apply(Op::Sub, number, axis.first);
            let varies = region.varying().contains(&index);
            // A position between the cells has no value in this table.
            let rest =
                if varies { self.writer.apply(Op::Mod, offset, axis.step.abs()) } else { offset };
            if !self.stop(self.writer.settled(rest), Statement::GiveUp) {
                return false;
            }
            if varies {
                let place = self.writer.apply(Op::FloorDiv, offset, axis.step);
                emit.inside |= u8::from(self.writer.known.range(place).within(0, axis.len - 1))
                    << emit.to.len();
                emit.to.push(place);
            }
        }
        self.writer.body.push(Statement::Emit(emit));
        true
    }
}

/// Whether each iteration applies such an operation and constant to the variable, as to a counter.
fn always_steps(carried: &Carried, body: &[Statement], is_step: fn(Op, i64) -> bool) -> bool {
    let is_stepped = |atom: Atom| {
        has(body, |statement| {
            matches!(*statement, Statement::Let(slot, op, base, Atom::Constant(by))
                if is_step(op, by) && Atom::Slot(slot) == atom && base == Atom::Slot(carried.slot))
        })
    };
    !has(body, |statement| {
        matches!(statement, Statement::Exit { values, .. }
            if values.iter().any(|&(slot, atom)| slot == carried.next && !is_stepped(atom)))
    })
}
