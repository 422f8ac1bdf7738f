//! The function that fills a table's cells, in the order of their ordinals.
//!
//! Its arguments are where to start, the memory, the ring, and the mask of an ordinal's place in that.
//! It returns the first ordinal that it has not filled or, if it is stuck there, the complement of that.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Type, Value};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::operations::Assembler;
use super::translate::{Host, Translator};
use crate::table::layout::Layout;
use crate::table::ring::Marks;
use crate::table::task::{Scoring, Task};
use crate::tree::has;
use crate::vector::Word;
use crate::{AXES, Atom, Cell, Emit, Ending, Statement};

/// It returns once its loops have run this often, so that limits reach into them.
const ITERATIONS_A_CALL: i64 = 1 << 22;
/// The best of no moves.
const EMPTY: i64 = i64::MIN;

/// Its first argument.
#[repr(C)]
pub(super) struct Start {
    pub(super) ordinal: i64,
    /// The first ordinal not to fill.
    pub(super) end: i64,
    pub(super) level: i64,
    pub(super) point: Cell,
}

/// The blocks that end the work on a cell.
#[derive(Clone, Copy)]
struct Ends {
    /// It stores `best`, which is a value.
    valued: Block,
    no_value: Block,
    /// It leaves the cell to the interpreter.
    stuck: Block,
}

struct Filler<'a> {
    task: &'a Task,
    layout: &'a Layout,
    kind: Type,
    /// Values lie within this of 0, and a cell without one holds `none`.
    limit: i64,
    none: i64,
    ring: Value,
    mask: Value,
    ordinal: Value,
    cell: Vec<Value>,
    best: Variable,
    /// The iterations that the call has left, and how few it may have left in this cell.
    fuel: Variable,
    least_fuel: Value,
    ends: Ends,
}

impl Filler<'_> {
    fn require_small(&self, assembler: &mut Assembler<'_, '_>, number: Value, otherwise: Block) {
        let shifted = assembler.ins().iadd_imm_s(number, self.limit);
        assembler.leave_when(shifted, IntCC::UnsignedGreaterThanOrEqual, 2 * self.limit, otherwise);
    }

    /// The value that a move leads to.
    fn next_value(&self, rules: &mut Translator<'_, '_>, emit: &Emit) -> Value {
        let (mut constant_back, mut varying_ahead) = (0_i64, None);
        for (axis, &atom) in emit.to.iter().enumerate() {
            let (place, weight, len) =
                (rules.value(atom), self.layout.weights[axis], self.task.lens[axis]);
            if emit.inside >> axis & 1 == 0 {
                rules.assembler.leave_when(
                    place,
                    IntCC::UnsignedGreaterThanOrEqual,
                    len,
                    self.ends.no_value,
                );
            }
            if let Some(change) =
                rules.offset(atom, axis).filter(|change| (-len..len).contains(change))
            {
                constant_back -= weight * change;
                continue;
            }
            let change = rules.assembler.ins().isub(place, self.cell[axis]);
            let ahead = rules.assembler.ins().imul_imm_s(change, weight);
            varying_ahead =
                Some(varying_ahead.map_or(ahead, |sum| rules.assembler.ins().iadd(sum, ahead)));
        }
        let assembler = &mut rules.assembler;
        let mut back = assembler.constant(constant_back);
        if varying_ahead.is_some() || !(1..=self.layout.reach).contains(&constant_back) {
            back = varying_ahead.map_or(back, |ahead| assembler.ins().isub(back, ahead));
            let beyond_first = assembler.ins().iadd_imm_s(back, -1);
            assembler.leave_when(
                beyond_first,
                IntCC::UnsignedGreaterThanOrEqual,
                self.layout.reach,
                self.ends.stuck,
            );
        }
        let ordinal = assembler.ins().isub(self.ordinal, back);
        let place = assembler.ins().band(ordinal, self.mask);
        rules.item(self.kind, self.ring, place, MemFlagsData::trusted())
    }

    fn burn(&self, assembler: &mut Assembler<'_, '_>, iterations: Value) {
        let fuel = assembler.builder.use_var(self.fuel);
        let fuel = assembler.ins().isub(fuel, iterations);
        assembler.builder.def_var(self.fuel, fuel);
        let is_long = assembler.ins().icmp(IntCC::SignedLessThan, fuel, self.least_fuel);
        assembler.leave_if(is_long, self.ends.stuck);
    }

    /// Runs the rules on the cell, and leaves for one of the `ends`.
    fn solve_cell(&mut self, rules: &mut Translator<'_, '_>) {
        let (code, cell, ends) = (rules.code, self.cell.clone(), self.ends);
        let empty = rules.assembler.constant(EMPTY);
        rules.assembler.builder.def_var(self.best, empty);
        rules.function(&code.moves, &cell, self);

        let (ended, unusual) =
            (rules.assembler.builder.create_block(), rules.assembler.cold_block());
        let best = rules.assembler.builder.use_var(self.best);
        rules.assembler.leave_when(best, IntCC::Equal, EMPTY, ended);
        if self.task.scoring == Scoring::Points {
            self.require_small(&mut rules.assembler, best, unusual);
        }
        rules.assembler.jump_and_begin(ends.valued, unusual);
        rules.assembler.leave_when(best, IntCC::SignedGreaterThan, 2 * self.limit, ends.no_value);
        rules.assembler.jump_and_begin(ends.stuck, ended);
        match &code.ending {
            Ending::Constant(value) => {
                self.emit(rules, &Emit::new(Vec::new(), (*value).into(), 0.into()))
            }
            Ending::Function(end) => rules.function(end, &cell, self),
        }
        rules.assembler.ins().jump(ends.valued, &[]);
    }
}

impl Host for Filler<'_> {
    fn emit(&mut self, rules: &mut Translator<'_, '_>, emit: &Emit) {
        let gain = rules.value(emit.gain);
        if !rules.range(emit.gain).within(-self.limit, self.limit - 1) {
            self.require_small(&mut rules.assembler, gain, self.ends.stuck);
        }
        if emit.to.is_empty() {
            return rules.assembler.builder.def_var(self.best, gain);
        }
        let (next, again) = (self.next_value(rules, emit), rules.value(emit.again));
        let assembler = &mut rules.assembler;
        let mut worth = assembler.ins().isub(gain, next);
        // Otherwise a cell without a value is worth more than any other, and so is kept as the best.
        if emit.again != Atom::Constant(0) {
            assembler.leave_when(next, IntCC::Equal, self.none, self.ends.no_value);
            let kept = assembler.ins().iadd(gain, next);
            worth = assembler.ins().select(again, kept, worth);
        }
        if self.task.scoring == Scoring::Outcomes {
            let decided = assembler.builder.create_block();
            let rest = assembler.builder.create_block();
            assembler.leave_when(worth, IntCC::SignedGreaterThan, 0, decided);
            assembler.jump_and_begin(rest, decided);
            assembler.builder.seal_block(decided);
            assembler.builder.def_var(self.best, worth);
            let has_none = assembler.ins().icmp_imm_s(IntCC::SignedGreaterThan, worth, 1);
            assembler.ins().brif(has_none, self.ends.no_value, &[], self.ends.valued, &[]);
            assembler.builder.seal_block(rest);
            assembler.builder.switch_to_block(rest);
        }
        let best = assembler.builder.use_var(self.best);
        let best = assembler.ins().smax(best, worth);
        assembler.builder.def_var(self.best, best);
    }

    fn undecided(&self, _: &Translator<'_, '_>) -> Block {
        self.ends.stuck
    }

    fn iterate(&mut self, assembler: &mut Assembler<'_, '_>) {
        let one = assembler.constant(1);
        self.burn(assembler, one);
    }

    fn pay_for(&mut self, assembler: &mut Assembler<'_, '_>, count: Value) -> bool {
        let is_huge = assembler.ins().icmp_imm_s(IntCC::SignedGreaterThan, count, 1 << 40);
        assembler.leave_if(is_huge, self.ends.stuck);
        self.burn(assembler, count);
        true
    }
}

/// Where the loops over the cells have got to.
struct Odometer<'a> {
    layout: &'a Layout,
    ordinal: Variable,
    level: Variable,
    /// The pivot's is not used, since it follows from the others.
    places: [Variable; AXES],
}

impl Odometer<'_> {
    /// The places of the ordinal's cell. If the ordinal has none, it leaves for `skipped`.
    fn cell(&self, assembler: &mut Assembler<'_, '_>, skipped: Block) -> Vec<Value> {
        let Layout { level: weights, pivot, lens, directions, .. } = self.layout;
        let mut cell: Vec<_> =
            self.places.iter().map(|&place| assembler.builder.use_var(place)).collect();
        let mut rest = assembler.builder.use_var(self.level);
        let slanting: Vec<_> = directions
            .iter()
            .map(|direction| direction.0)
            .filter(|&axis| weights[axis] != 0)
            .collect();
        for &axis in &slanting {
            let share = assembler.ins().imul_imm_s(cell[axis], weights[axis]);
            rest = assembler.ins().isub(rest, share);
        }
        cell[*pivot] = assembler.ins().imul_imm_s(rest, weights[*pivot]);
        if !slanting.is_empty() {
            assembler.leave_when(
                cell[*pivot],
                IntCC::UnsignedGreaterThanOrEqual,
                lens[*pivot],
                skipped,
            );
        }
        cell
    }

    /// Steps the innermost loop, and each one around a loop that has ended. Then it leaves for `head`.
    fn step(&self, assembler: &mut Assembler<'_, '_>, head: Block) {
        let add = |assembler: &mut Assembler<'_, '_>, variable, step| {
            let old = assembler.builder.use_var(variable);
            let new = assembler.ins().iadd_imm_s(old, step);
            assembler.builder.def_var(variable, new);
            new
        };
        for &(axis, way) in self.layout.directions.iter().rev() {
            let len = self.layout.lens[axis];
            let place = add(assembler, self.places[axis], way);
            assembler.leave_when(place, IntCC::UnsignedLessThan, len, head);
            let first = assembler.constant(if way > 0 { 0 } else { len - 1 });
            assembler.builder.def_var(self.places[axis], first);
        }
        add(assembler, self.level, 1);
        assembler.ins().jump(head, &[]);
    }
}

pub(super) fn write<T: Word>(
    task: &Task,
    layout: &Layout,
    builder: &mut FunctionBuilder<'_>,
    [start, memory, ring, mask]: [Value; 4],
) {
    let mut offset = 0;
    let mut field = |builder: &mut FunctionBuilder<'_>| {
        let (variable, value) = (
            builder.declare_var(I64),
            builder.ins().load(I64, MemFlagsData::trusted(), start, offset),
        );
        builder.def_var(variable, value);
        offset += 8;
        variable
    };
    let [ordinal, end, level] = [(); 3].map(|()| field(builder));
    let odometer =
        Odometer { layout, ordinal, level, places: std::array::from_fn(|_| field(builder)) };
    let [best, fuel] = [(); 2].map(|()| builder.declare_var(I64));
    let [head, valued, stored, done] = [(); 4].map(|()| builder.create_block());
    let mut rules = Translator::new(Assembler::new(builder), &task.code, memory);
    let assembler = &mut rules.assembler;
    let ends = Ends { valued, no_value: assembler.cold_block(), stuck: assembler.cold_block() };
    let (end, allowance) = (assembler.builder.use_var(end), assembler.constant(ITERATIONS_A_CALL));
    assembler.builder.def_var(fuel, allowance);

    assembler.jump_and_begin(head, head);
    let (ordinal, left) =
        (assembler.builder.use_var(odometer.ordinal), assembler.builder.use_var(fuel));
    let is_loop =
        |statement: &Statement| matches!(statement, Statement::Loop(..) | Statement::Each(_));
    if has(&task.code.moves, is_loop) || has(task.code.ending.body(), is_loop) {
        assembler.leave_when(left, IntCC::SignedLessThan, 0, done);
    }
    let is_through = assembler.ins().icmp(IntCC::Equal, ordinal, end);
    assembler.leave_if(is_through, done);
    let cell = odometer.cell(assembler, stored)[..task.axes].to_vec();
    let least_fuel = assembler
        .ins()
        .iadd_imm_s(left, -(task.most_iterations.min(16 * ITERATIONS_A_CALL as u64) as i64));
    let (kind, limit, none) = (if T::BITS == 32 { I32 } else { I64 }, T::LIMIT, T::NONE);
    Filler {
        task,
        layout,
        kind,
        limit,
        none,
        ring,
        mask,
        ordinal,
        cell,
        best,
        fuel,
        least_fuel,
        ends,
    }
    .solve_cell(&mut rules);

    let assembler = &mut rules.assembler;
    assembler.builder.switch_to_block(assembler.fault);
    assembler.jump_and_begin(if task.is_exact { ends.stuck } else { ends.no_value }, ends.no_value);
    let none = assembler.constant(none);
    assembler.builder.def_var(best, none);
    assembler.jump_and_begin(valued, valued);
    let (value, place) = (assembler.builder.use_var(best), assembler.ins().band(ordinal, mask));
    let value = if kind == I64 { value } else { assembler.ins().ireduce(kind, value) };
    let address = rules.address(kind, ring, place);
    let assembler = &mut rules.assembler;
    assembler.ins().store(MemFlagsData::trusted(), value, address, 0);
    assembler.jump_and_begin(stored, stored);
    let next = assembler.ins().iadd_imm_s(ordinal, 1);
    assembler.builder.def_var(odometer.ordinal, next);
    odometer.step(assembler, head);

    assembler.builder.switch_to_block(ends.stuck);
    let complement = assembler.ins().bnot(ordinal);
    assembler.ins().return_(&[complement]);
    assembler.builder.switch_to_block(done);
    assembler.ins().return_(&[ordinal]);
}
