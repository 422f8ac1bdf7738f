//! A function's statements as blocks of instructions.

use std::sync::atomic::AtomicBool;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, MemFlagsData, Type, Value};

use super::operations::Assembler;
use crate::code::Code;
use crate::passes::Interval;
use crate::vector::Items;
use crate::{Atom, Carried, Each, Emit, Label, Op, Slot, Statement};

/// What the function around the rules does with their moves and their loops.
pub(super) trait Host {
    fn emit(&mut self, rules: &mut Translator<'_, '_>, emit: &Emit);

    /// The block that leaves the position to the interpreter, which notes witnesses.
    fn undecided(&self, rules: &Translator<'_, '_>) -> Block;

    /// Comes at the start of each iteration that is not paid for.
    fn iterate(&mut self, assembler: &mut Assembler<'_, '_>);

    /// Comes before a loop of `count` iterations, and says whether it has paid for them.
    fn pay_for(&mut self, assembler: &mut Assembler<'_, '_>, count: Value) -> bool;
}

/// The end of a body. Exits pass their values as its parameters.
#[derive(Clone)]
struct Join {
    block: Block,
    /// The slots that they fill, in order, once an exit has said so.
    slots: Option<Vec<Slot>>,
}

pub(super) struct Translator<'a, 'b> {
    pub(super) assembler: Assembler<'a, 'b>,
    pub(super) code: &'a Code,
    memory: Value,
    values: Vec<Option<Value>>,
    /// For each slot, another and the constant that it lies above that.
    sums: Vec<(Slot, i64)>,
    joins: Vec<Option<Join>>,
}

impl<'a, 'b> Translator<'a, 'b> {
    pub(super) fn new(assembler: Assembler<'a, 'b>, code: &'a Code, memory: Value) -> Self {
        let slots = code.facts.len();
        let sums = (0..slots).map(|slot| (slot, 0)).collect();
        Self {
            assembler,
            code,
            memory,
            values: vec![None; slots],
            sums,
            joins: vec![None; code.labels],
        }
    }

    /// Translates a whole function on these coordinates, and goes on after it.
    pub(super) fn function(
        &mut self,
        body: &[Statement],
        coordinates: &[Value],
        host: &mut dyn Host,
    ) {
        self.values.iter_mut().zip(coordinates).for_each(|(own, &value)| *own = Some(value));
        self.block(0, body, host);
    }

    pub(super) fn value(&mut self, atom: Atom) -> Value {
        match atom {
            Atom::Slot(slot) if let Some(value) = self.values[slot] => value,
            Atom::Slot(_) => unreachable!("the tree is verified"),
            Atom::Constant(number) => self.assembler.constant(number),
        }
    }

    pub(super) fn range(&self, atom: Atom) -> Interval {
        match atom {
            Atom::Slot(slot) => self.code.facts[slot].range,
            Atom::Constant(number) => Interval::new(number, number),
        }
    }

    /// How far `atom` lies above the slot `base`, if that is a constant.
    pub(super) fn offset(&self, atom: Atom, base: Slot) -> Option<i64> {
        let Atom::Slot(slot) = atom else { return None };
        (self.sums[slot].0 == base).then_some(self.sums[slot].1)
    }

    /// Reads the item at `index` of an array of `kind`, as 64 bits.
    pub(super) fn item(
        &mut self,
        kind: Type,
        array: Value,
        index: Value,
        flags: MemFlagsData,
    ) -> Value {
        let address = self.address(kind, array, index);
        let item = self.assembler.ins().load(kind, flags, address, 0);
        if kind == I64 { item } else { self.assembler.ins().sextend(I64, item) }
    }

    pub(super) fn address(&mut self, kind: Type, array: Value, index: Value) -> Value {
        let offset = self.assembler.ins().ishl_imm_u(index, i64::from(kind.bytes().ilog2()));
        self.assembler.ins().iadd(array, offset)
    }

    fn checked(&mut self, index: Atom, len: usize, is_safe: bool) -> Value {
        let value = self.value(index);
        if !is_safe {
            self.assembler.leave_when(
                value,
                IntCC::UnsignedGreaterThanOrEqual,
                len as i64,
                self.assembler.fault,
            );
        }
        value
    }

    fn memory_address(&mut self, address: Atom) -> Value {
        let is_safe = self.range(address).within(0, self.code.memory as i64 - 1);
        let index = self.checked(address, self.code.memory, is_safe);
        self.address(I64, self.memory, index)
    }

    fn statement(&mut self, statement: &Statement, host: &mut dyn Host) {
        let (slot, value) = match *statement {
            Statement::Let(slot, op, a, b) => {
                if let (Op::Add, Atom::Slot(base), Atom::Constant(offset)) = (op, a, b) {
                    self.sums[slot] = (base, offset);
                }
                let [a, b] = [a, b].map(|atom| self.value(atom));
                (slot, self.assembler.apply(op, a, b, &self.code.facts[slot]))
            }
            Statement::Wide(slot, op, operands) => {
                let (values, of_last) =
                    (operands.map(|atom| self.value(atom)), self.range(operands[2]));
                (slot, self.assembler.apply_wide(op, values, of_last))
            }
            Statement::Load(slot, column, index) => {
                let column = &self.code.columns[column];
                let (kind, items) = match &column.items {
                    Items::Tiny(items) => (I8, items.as_ptr() as i64),
                    Items::Narrow(items) => (I32, items.as_ptr() as i64),
                    Items::Wide(items) => (I64, items.as_ptr() as i64),
                };
                let (index, items) = (
                    self.checked(index, column.len(), self.code.facts[slot].is_safe),
                    self.assembler.constant(items),
                );
                (slot, self.item(kind, items, index, MemFlagsData::trusted()))
            }
            Statement::Read(slot, address) => {
                let address = self.memory_address(address);
                (slot, self.assembler.ins().load(I64, MemFlagsData::trusted(), address, 0))
            }
            _ => return self.effect(statement, host),
        };
        self.values[slot] = Some(value);
    }

    fn effect(&mut self, statement: &Statement, host: &mut dyn Host) {
        match statement {
            Statement::Write(address, number) => {
                let (address, number) = (self.memory_address(*address), self.value(*number));
                self.assembler.ins().store(MemFlagsData::trusted(), number, address, 0);
            }
            Statement::Block(label, body) => self.block(*label, body, host),
            Statement::Loop(label, carried, body) => self.repeat(*label, carried, body, host),
            Statement::Each(each) => self.each(each, host),
            Statement::Exit { when, label, values, test } => {
                let (target, arguments) = self.way_to(*label, values);
                let rest = self.assembler.builder.create_block();
                let (code, condition) = (self.code, self.value(*when));
                if let Some(flag) = code.witnesses.sought(*test, true) {
                    let taken = self.assembler.cold_block();
                    self.assembler.ins().brif(condition, taken, &[], rest, &[]);
                    self.begin(taken);
                    let (has_witness, undecided) = (self.flag(flag), host.undecided(self));
                    self.assembler.ins().brif(has_witness, target, &arguments, undecided, &[]);
                } else if matches!(when, Atom::Constant(_)) {
                    self.assembler.ins().jump(target, &arguments);
                } else {
                    self.assembler.ins().brif(condition, target, &arguments, rest, &[]);
                }
                self.begin(rest);
                if let Some(flag) = code.witnesses.sought(*test, false) {
                    let (has_witness, undecided) = (self.flag(flag), host.undecided(self));
                    self.assembler.leave_when(has_witness, IntCC::Equal, 0, undecided);
                }
            }
            Statement::Raise(when) | Statement::GiveUp(when) => {
                let when = self.value(*when);
                self.assembler.leave_if(when, self.assembler.fault);
            }
            Statement::Emit(emit) => host.emit(self, emit),
            _ => {}
        }
    }

    /// Reads a flag of the code's witnesses, as 64 bits.
    fn flag(&mut self, flag: &AtomicBool) -> Value {
        let address = self.assembler.constant(flag.as_ptr() as i64);
        let byte = self.assembler.ins().atomic_load(I8, MemFlagsData::trusted(), address);
        self.assembler.ins().uextend(I64, byte)
    }

    fn begin(&mut self, block: Block) {
        self.assembler.builder.seal_block(block);
        self.assembler.builder.switch_to_block(block);
    }

    /// The block of a label, and the arguments that give it these values.
    fn way_to(&mut self, label: Label, values: &[(Slot, Atom)]) -> (Block, Vec<BlockArg>) {
        let Join { block, slots } = self.joins[label].as_mut().expect("the tree is verified");
        let slots = slots.get_or_insert_with(|| {
            for &(slot, _) in values {
                self.values[slot] = Some(self.assembler.builder.append_block_param(*block, I64));
            }
            values.iter().map(|value| value.0).collect()
        });
        let given = |slot: &Slot| {
            values.iter().find(|value| value.0 == *slot).map_or(0.into(), |value| value.1)
        };
        let (block, atoms) = (*block, slots.iter().map(given).collect::<Vec<_>>());
        (block, atoms.into_iter().map(|atom| self.value(atom).into()).collect())
    }

    /// Runs `body` into its join. Where its exits have values, nothing comes to its end.
    fn body(&mut self, label: Label, join: Join, body: &[Statement], host: &mut dyn Host) {
        self.joins[label] = Some(join);
        for statement in body {
            self.statement(statement, host);
        }
        let (target, arguments) = self.way_to(label, &[]);
        self.assembler.ins().jump(target, &arguments);
    }

    fn block(&mut self, label: Label, body: &[Statement], host: &mut dyn Host) {
        let block = self.assembler.builder.create_block();
        self.body(label, Join { block, slots: None }, body, host);
        self.begin(block);
    }

    fn repeat(
        &mut self,
        label: Label,
        carried: &[Carried],
        body: &[Statement],
        host: &mut dyn Host,
    ) {
        let (head, after) =
            (self.assembler.builder.create_block(), self.assembler.builder.create_block());
        let first: Vec<_> = carried.iter().map(|each| self.value(each.first).into()).collect();
        for each in carried {
            self.values[each.slot] = Some(self.assembler.builder.append_block_param(head, I64));
        }
        self.assembler.ins().jump(head, &first);
        self.assembler.builder.switch_to_block(head);
        host.iterate(&mut self.assembler);
        let slots = Some(carried.iter().map(|each| each.next).collect());
        self.body(label, Join { block: head, slots }, body, host);
        self.assembler.builder.seal_block(head);
        self.begin(after);
    }

    fn each(&mut self, each: &Each, host: &mut dyn Host) {
        let [head, after] = [(); 2].map(|()| self.assembler.builder.create_block());
        let (count, zero) = (self.value(each.count), self.assembler.constant(0));
        self.assembler.leave_when(count, IntCC::SignedLessThanOrEqual, 0, after);
        let is_paid = host.pay_for(&mut self.assembler, count);
        let index = self.assembler.builder.append_block_param(head, I64);
        self.assembler.ins().jump(head, &[zero.into()]);
        self.assembler.builder.switch_to_block(head);
        self.values[each.index] = Some(index);
        if !is_paid {
            host.iterate(&mut self.assembler);
        }
        self.block(each.label, &each.body, host);
        let next = self.assembler.ins().iadd_imm_s(index, 1);
        let goes_on = self.assembler.ins().icmp(IntCC::SignedLessThan, next, count);
        self.assembler.ins().brif(goes_on, head, &[next.into()], after, &[]);
        self.assembler.builder.seal_block(head);
        self.begin(after);
    }
}
