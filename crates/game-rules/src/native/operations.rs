//! Python's operations in Cranelift's instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, Signature, Value};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, Variable};

use crate::Op;
use crate::passes::{Fact, Interval};

/// What a helper returns for a fault. Where that is the true result, the interpreter finds it.
const NO_RESULT: i64 = i64::MIN;

extern "C" fn apply(op: usize, a: i64, b: i64, _: i64) -> i64 {
    Op::ALL.get(op).and_then(|op| op.apply(a, b)).unwrap_or(NO_RESULT)
}

extern "C" fn apply_wide(op: usize, a: i64, b: i64, c: i64) -> i64 {
    Op::ALL.get(op).and_then(|op| op.apply_wide([a, b, c])).unwrap_or(NO_RESULT)
}

/// A function under construction, with the cold block that all faults lead to.
pub(super) struct Assembler<'a, 'b> {
    pub(super) builder: &'a mut FunctionBuilder<'b>,
    pub(super) fault: Block,
}

impl<'a, 'b> Assembler<'a, 'b> {
    pub(super) fn new(builder: &'a mut FunctionBuilder<'b>) -> Self {
        let fault = builder.create_block();
        builder.set_cold_block(fault);
        Self { builder, fault }
    }

    pub(super) fn ins(&mut self) -> FuncInstBuilder<'_, 'b> {
        self.builder.ins()
    }

    pub(super) fn constant(&mut self, number: i64) -> Value {
        self.ins().iconst(I64, number)
    }

    pub(super) fn set(&mut self, variable: Variable, number: i64) {
        let value = self.constant(number);
        self.builder.def_var(variable, value);
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Goes to `target` unless `when` is 0.
    pub(super) fn leave_if(&mut self, when: Value, target: Block) {
        let rest = self.builder.create_block();
        self.ins().brif(when, target, &[], rest, &[]);
        self.builder.seal_block(rest);
        self.builder.switch_to_block(rest);
    }

    pub(super) fn leave_when(&mut self, a: Value, test: IntCC, b: i64, target: Block) {
        let holds = self.ins().icmp_imm_s(test, a, b);
        self.leave_if(holds, target);
    }

    /// Ends this block with a jump to `target`, and goes on in `next`.
    pub(super) fn jump_and_begin(&mut self, target: Block, next: Block) {
        self.ins().jump(target, &[]);
        self.builder.switch_to_block(next);
    }

    /// Calls a function of the C convention, on 64-bit numbers.
    pub(super) fn call(&mut self, function: Value, arguments: &[Value]) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        (signature.params, signature.returns) =
            (vec![AbiParam::new(I64); arguments.len()], vec![AbiParam::new(I64)]);
        let signature = self.builder.import_signature(signature);
        let call = self.ins().call_indirect(signature, function, arguments);
        self.builder.inst_results(call)[0]
    }

    fn by_helper(
        &mut self,
        helper: extern "C" fn(usize, i64, i64, i64) -> i64,
        op: Op,
        [a, b, c]: [Value; 3],
    ) -> Value {
        let [helper, op] = [helper as usize as i64, op as i64].map(|number| self.constant(number));
        let result = self.call(helper, &[op, a, b, c]);
        self.leave_when(result, IntCC::Equal, NO_RESULT, self.fault);
        result
    }

    pub(super) fn apply(&mut self, op: Op, a: Value, b: Value, fact: &Fact) -> Value {
        let [of_a, of_b] = fact.operands;
        let (result, overflows) = match op {
            Op::Add if !fact.is_safe => self.ins().sadd_overflow(a, b),
            Op::Sub if !fact.is_safe => self.ins().ssub_overflow(a, b),
            Op::Mul if !fact.is_safe => self.ins().smul_overflow(a, b),
            Op::Shl if !fact.is_safe => {
                self.leave_when(b, IntCC::UnsignedGreaterThan, 63, self.fault);
                let shifted = self.ins().ishl(a, b);
                let back = self.ins().sshr(shifted, b);
                (shifted, self.ins().icmp(IntCC::NotEqual, back, a))
            }
            Op::FloorDiv | Op::Mod => return self.divide(op, a, b, fact.operands),
            Op::Shr => return self.shift_right(a, b, of_b),
            Op::Index => return self.index(a, b, fact),
            Op::Clip if of_a.low >= 0 => return self.ins().smin(a, b),
            Op::Pow | Op::Gcd | Op::Isqrt => return self.by_helper(apply, op, [a, b, b]),
            _ => return self.without_fault(op, a, b),
        };
        self.leave_if(overflows, self.fault);
        result
    }

    pub(super) fn apply_wide(&mut self, op: Op, [a, b, c]: [Value; 3], of_c: Interval) -> Value {
        if op == Op::Pow {
            return self.by_helper(apply_wide, op, [a, b, c]);
        }
        let (large, done) = (self.builder.create_block(), self.builder.create_block());
        let (product, overflows) = self.ins().smul_overflow(a, b);
        self.leave_if(overflows, large);
        let fact = Fact { range: Interval::ANY, operands: [Interval::ANY, of_c], is_safe: false };
        let small = self.apply(op, product, c, &fact);
        self.ins().jump(done, &[small.into()]);
        self.builder.seal_block(large);
        self.builder.switch_to_block(large);
        let result = self.by_helper(apply_wide, op, [a, b, c]);
        self.ins().jump(done, &[result.into()]);
        let result = self.builder.append_block_param(done, I64);
        self.builder.seal_block(done);
        self.builder.switch_to_block(done);
        result
    }

    fn without_fault(&mut self, op: Op, a: Value, b: Value) -> Value {
        let test = match op {
            Op::Add => return self.ins().iadd(a, b),
            Op::Sub => return self.ins().isub(a, b),
            Op::Mul => return self.ins().imul(a, b),
            Op::Shl => return self.ins().ishl(a, b),
            Op::And => return self.ins().band(a, b),
            Op::Or => return self.ins().bor(a, b),
            Op::Xor => return self.ins().bxor(a, b),
            Op::Min => return self.ins().smin(a, b),
            Op::Max => return self.ins().smax(a, b),
            Op::Clip => return self.clip(a, b),
            Op::BitCount | Op::BitLength => {
                let size = self.ins().iabs(a);
                if op == Op::BitCount {
                    return self.ins().popcnt(size);
                }
                let (bits, zeros) = (self.constant(64), self.ins().clz(size));
                return self.ins().isub(bits, zeros);
            }
            Op::Lt => IntCC::SignedLessThan,
            Op::Le => IntCC::SignedLessThanOrEqual,
            Op::Eq => IntCC::Equal,
            _ => IntCC::NotEqual,
        };
        let holds = self.ins().icmp(test, a, b);
        self.ins().uextend(I64, holds)
    }

    fn shift_right(&mut self, a: Value, mut b: Value, of_b: Interval) -> Value {
        if of_b.low < 0 {
            self.leave_when(b, IntCC::SignedLessThan, 0, self.fault);
        }
        // The machine's count wraps.
        if of_b.high > 63 {
            let most = self.constant(63);
            b = self.ins().smin(b, most);
        }
        self.ins().sshr(a, b)
    }

    fn index(&mut self, index: Value, len: Value, fact: &Fact) -> Value {
        let mut place = index;
        if fact.operands[0].low < 0 {
            let (is_negative, from_end) = (
                self.ins().icmp_imm_s(IntCC::SignedLessThan, index, 0),
                self.ins().iadd(index, len),
            );
            place = self.ins().select(is_negative, from_end, index);
        }
        if !fact.is_safe {
            if fact.operands[1].low < 0 {
                self.leave_when(len, IntCC::SignedLessThan, 0, self.fault);
            }
            let is_outside = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, place, len);
            self.leave_if(is_outside, self.fault);
        }
        place
    }

    fn clip(&mut self, end: Value, len: Value) -> Value {
        let zero = self.constant(0);
        let count = self.ins().smax(len, zero);
        let from_end = self.ins().iadd(end, count);
        let (backwards, forwards) = (self.ins().smax(from_end, zero), self.ins().smin(end, len));
        let is_negative = self.ins().icmp(IntCC::SignedLessThan, end, zero);
        self.ins().select(is_negative, backwards, forwards)
    }

    /// The machine's division truncates, and traps on 0 and on `MIN / -1`.
    fn divide(&mut self, op: Op, a: Value, b: Value, [of_a, of_b]: [Interval; 2]) -> Value {
        let is_mod = op == Op::Mod;
        if of_b.low == of_b.high && of_b.low > 0 && of_b.low.count_ones() == 1 {
            let mask =
                self.constant(if is_mod { of_b.low as i64 - 1 } else { of_b.low.ilog2().into() });
            return if is_mod { self.ins().band(a, mask) } else { self.ins().sshr(a, mask) };
        }
        if !of_b.excludes(0) {
            self.leave_when(b, IntCC::Equal, 0, self.fault);
        }
        if of_a.low >= 0 && of_b.low >= 0 {
            let is_short = of_a.within(0, u32::MAX) && of_b.within(0, u32::MAX);
            let [a, b] =
                [a, b].map(|own| if is_short { self.ins().ireduce(I32, own) } else { own });
            let result = if is_mod { self.ins().urem(a, b) } else { self.ins().udiv(a, b) };
            return if is_short { self.ins().uextend(I64, result) } else { result };
        }
        if !of_b.excludes(-1) {
            self.leave_when(a, IntCC::Equal, i64::MIN, self.fault);
        }
        let whole = self.ins().sdiv(a, b);
        let product = self.ins().imul(whole, b);
        let rest = self.ins().isub(a, product);
        // All ones where the rest is not 0 and its sign is not the divisor's.
        let (signs, zero) = (self.ins().bxor(rest, b), self.constant(0));
        let differ = if of_b.low >= 0 { rest } else { self.ins().select(rest, signs, zero) };
        let rounds_up = self.ins().sshr_imm_u(differ, 63);
        if is_mod {
            let correction = self.ins().band(rounds_up, b);
            self.ins().iadd(rest, correction)
        } else {
            self.ins().iadd(whole, rounds_up)
        }
    }
}
