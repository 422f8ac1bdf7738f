//! The function that lists the moves of a position.
//!
//! Its arguments are the coordinates, the memory, a sink, and the sink's function. It calls that
//! with each batch of moves, and now and then as a pause, so that limits reach into its loops. A move
//! is the length of its `to`, its gain, whether it keeps the turn, and its `to`. Unless the call
//! returns 0, it stops.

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

/// A move may point into the memory, which the next one overwrites.
#[inline]
pub(super) fn longest_batch(code: &Code) -> u64 {
    if code.memory == 0 && code.widest <= 16 { 32 } else { 1 }
}

/// The numbers of one move.
#[inline]
pub(super) fn stride(code: &Code) -> usize {
    3 + code.widest
}

struct Lister<'a> {
    code: &'a Code,
    sink: Value,
    function: Value,
    numbers: StackSlot,
    /// The numbers in the batch, and how many make it full.
    filled: Variable,
    full: Variable,
    /// The iterations until the next pause.
    iterations_left: Variable,
    stopped: Block,
}

impl Lister<'_> {
    fn hand_over(&self, assembler: &mut Assembler<'_, '_>, is_pause: bool) {
        let (numbers, filled) = (
            assembler.ins().stack_addr(I64, self.numbers, 0),
            assembler.builder.use_var(self.filled),
        );
        let is_pause = assembler.constant(is_pause.into());
        let stops = assembler.call(self.function, &[self.sink, numbers, filled, is_pause]);
        assembler.leave_if(stops, self.stopped);
        assembler.set(self.filled, 0);
        assembler.set(self.full, longest_batch(self.code) as i64 * stride(self.code) as i64);
    }

    /// Hands the batch over unless it holds fewer numbers than `least`.
    fn hand_over_from(&self, least: Value, assembler: &mut Assembler<'_, '_>) {
        let (filled, rest) =
            (assembler.builder.use_var(self.filled), assembler.builder.create_block());
        let waits = assembler.ins().icmp(IntCC::UnsignedLessThan, filled, least);
        assembler.leave_if(waits, rest);
        self.hand_over(assembler, false);
        assembler.jump_and_begin(rest, rest);
        assembler.builder.seal_block(rest);
    }
}

impl Host for Lister<'_> {
    fn emit(&mut self, rules: &mut Translator<'_, '_>, emit: &Emit) {
        let numbers = rules.assembler.ins().stack_addr(I64, self.numbers, 0);
        let filled = rules.assembler.builder.use_var(self.filled);
        let address = rules.address(I64, numbers, filled);
        let head = [(emit.to.len() as i64).into(), emit.gain, emit.again];
        let padded = head.iter().chain(&emit.to).copied().chain(std::iter::repeat(0.into()));
        for (index, atom) in padded.take(stride(self.code)).enumerate() {
            let number = rules.value(atom);
            rules.assembler.ins().store(MemFlagsData::trusted(), number, address, 8 * index as i32);
        }
        let assembler = &mut rules.assembler;
        let filled = assembler.ins().iadd_imm_s(filled, stride(self.code) as i64);
        assembler.builder.def_var(self.filled, filled);
        let full = assembler.builder.use_var(self.full);
        self.hand_over_from(full, assembler);
    }

    fn undecided(&self, rules: &Translator<'_, '_>) -> Block {
        rules.assembler.fault
    }

    fn iterate(&mut self, assembler: &mut Assembler<'_, '_>) {
        let (pause, rest) = (assembler.cold_block(), assembler.builder.create_block());
        let iterations_left = assembler.builder.use_var(self.iterations_left);
        let iterations_left = assembler.ins().iadd_imm_s(iterations_left, -1);
        assembler.builder.def_var(self.iterations_left, iterations_left);
        assembler.leave_when(iterations_left, IntCC::Equal, 0, pause);
        assembler.jump_and_begin(rest, pause);
        assembler.builder.seal_block(pause);
        self.hand_over(assembler, true);
        assembler.builder.set_cold_block(assembler.builder.current_block().unwrap_or(pause));
        assembler.set(self.iterations_left, ITERATIONS_A_PAUSE as i64);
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
    let bytes = 8 * longest_batch(code) as u32 * stride(code) as u32;
    let numbers =
        builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, 3));
    let ([filled, full, iterations_left], stopped) =
        ([(); 3].map(|()| builder.declare_var(I64)), builder.create_block());
    let mut lister =
        Lister { code, sink, function, numbers, filled, full, iterations_left, stopped };
    let first_batch = builder.ins().load(I64, MemFlagsData::trusted(), sink, 0);
    let first_full = builder.ins().imul_imm_s(first_batch, stride(code) as i64);
    builder.def_var(full, first_full);
    let mut rules = Translator::new(Assembler::new(builder), code, memory);
    rules.assembler.set(filled, 0);
    rules.assembler.set(iterations_left, ITERATIONS_A_PAUSE as i64);
    let read =
        |axis| rules.assembler.ins().load(I64, MemFlagsData::trusted(), position, 8 * axis as i32);
    let coordinates: Vec<_> = (0..code.coordinates).map(read).collect();
    rules.function(&code.moves, &coordinates, &mut lister);
    let assembler = &mut rules.assembler;
    for (block, status) in
        [(None, FINISHED), (Some(assembler.fault), FAULTED), (Some(stopped), STOPPED)]
    {
        if let Some(block) = block {
            assembler.builder.switch_to_block(block);
        }
        if status != STOPPED {
            let one = assembler.constant(1);
            lister.hand_over_from(one, assembler);
        }
        let status = assembler.constant(status);
        assembler.ins().return_(&[status]);
    }
}
