//! The function that lists the moves of a position.
//!
//! Its arguments are the coordinates, the memory, a sink, and the sink's function. It calls that
//! with each move as its gain, whether it keeps the turn, and its `to`; and now and then with no
//! numbers, so that limits reach into its loops. Unless the call returns 0, it stops.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Block, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::operations::Assembler;
use super::translate::{Host, Translator};
use crate::Emit;
use crate::code::Code;

/// What it returns.
pub(super) const FINISHED: i64 = 0;
pub(super) const STOPPED: i64 = 1;
pub(super) const FAULTED: i64 = 2;

pub(super) const ITERATIONS_A_PAUSE: u64 = 1 << 16;

struct Lister {
    sink: Value,
    function: Value,
    numbers: StackSlot,
    /// The iterations until the next pause.
    fuel: Variable,
    stopped: Block,
}

impl Lister {
    fn hand_over(&self, assembler: &mut Assembler<'_, '_>, count: usize) {
        let (numbers, count) =
            (assembler.ins().stack_addr(I64, self.numbers, 0), assembler.constant(count as i64));
        let stops = assembler.call(self.function, &[self.sink, numbers, count]);
        assembler.leave_if(stops, self.stopped);
    }

    fn refuel(&self, assembler: &mut Assembler<'_, '_>) {
        let full = assembler.constant(ITERATIONS_A_PAUSE as i64);
        assembler.builder.def_var(self.fuel, full);
    }
}

impl Host for Lister {
    fn emit(&mut self, rules: &mut Translator<'_, '_>, emit: &Emit) {
        let numbers = rules.assembler.ins().stack_addr(I64, self.numbers, 0);
        for (index, &atom) in [emit.gain, emit.again].iter().chain(&emit.to).enumerate() {
            let number = rules.value(atom);
            rules.assembler.ins().store(MemFlagsData::trusted(), number, numbers, 8 * index as i32);
        }
        self.hand_over(&mut rules.assembler, 2 + emit.to.len());
    }

    fn undecided(&self, rules: &Translator<'_, '_>) -> Block {
        rules.assembler.fault
    }

    fn iterate(&mut self, assembler: &mut Assembler<'_, '_>) {
        let (pause, rest) = (assembler.cold_block(), assembler.builder.create_block());
        let fuel = assembler.builder.use_var(self.fuel);
        let fuel = assembler.ins().iadd_imm_s(fuel, -1);
        assembler.builder.def_var(self.fuel, fuel);
        assembler.leave_when(fuel, IntCC::Equal, 0, pause);
        assembler.jump_and_begin(rest, pause);
        assembler.builder.seal_block(pause);
        self.hand_over(assembler, 0);
        assembler.builder.set_cold_block(assembler.builder.current_block().unwrap_or(pause));
        self.refuel(assembler);
        assembler.jump_and_begin(rest, rest);
        assembler.builder.seal_block(rest);
    }

    fn pay_for(&mut self, _: &mut Assembler<'_, '_>, _: Value) -> bool {
        false
    }
}

pub(super) fn write(
    code: &Code,
    builder: &mut FunctionBuilder<'_>,
    [position, memory, sink, function]: [Value; 4],
) {
    let room = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * (2 + code.widest as u32), 3);
    let (numbers, fuel, stopped) =
        (builder.create_sized_stack_slot(room), builder.declare_var(I64), builder.create_block());
    let mut lister = Lister { sink, function, numbers, fuel, stopped };
    let mut rules = Translator::new(Assembler::new(builder), code, memory);
    lister.refuel(&mut rules.assembler);
    let read =
        |axis| rules.assembler.ins().load(I64, MemFlagsData::trusted(), position, 8 * axis as i32);
    let coordinates: Vec<_> = (0..code.coordinates).map(read).collect();
    rules.function(&code.moves, &coordinates, &mut lister);
    let assembler = &mut rules.assembler;
    for (block, status) in
        [(None, FINISHED), (Some(stopped), STOPPED), (Some(assembler.fault), FAULTED)]
    {
        if let Some(block) = block {
            assembler.builder.switch_to_block(block);
        }
        let status = assembler.constant(status);
        assembler.ins().return_(&[status]);
    }
}
