//! Runs generated code. Nothing else in this crate is `unsafe`.

#![expect(unsafe_code, reason = "machine code can only be called, and freed, on trust")]

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};
use std::{fmt, mem, ptr, slice};

use cranelift_codegen::ir::Value;
use cranelift_frontend::FunctionBuilder;
use cranelift_jit::JITModule;
use game_core::raise;
use game_core::solving::check_limits;

use super::{fill, module, moves};
use crate::code::Code;
use crate::table::layout::Layout;
use crate::table::task::Task;
use crate::vector::Word;
use crate::{Edge, Fault};

/// A call fills at most this many ordinals, so that limits are checked.
const ORDINALS_A_CALL: i64 = 1 << 18;

type Entry = unsafe extern "C" fn(*const i64, *mut i64, *mut (), usize) -> i64;

struct Function {
    entry: Entry,
    module: Mutex<Option<JITModule>>,
    /// The machine code points into its columns, and at the flags of its witnesses.
    code: Arc<Code>,
}

impl Function {
    fn new(
        code: &Arc<Code>,
        write: impl FnOnce(&mut FunctionBuilder<'_>, [Value; 4]),
    ) -> Option<Self> {
        let (module, function) = module::compile(write)?;
        // SAFETY: `compile` gave the function this signature, in the host's C convention.
        let entry =
            unsafe { mem::transmute::<*const u8, Entry>(module.get_finalized_function(function)) };
        Some(Self { entry, module: Mutex::new(Some(module)), code: Arc::clone(code) })
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: a call borrows `self`, so none is under way, and `entry` goes with it.
            unsafe { module.free_memory() }
        }
    }
}

/// Takes the moves of one call.
#[repr(C)]
struct Sink<'a, F> {
    /// How many moves it wants first. Generated code reads this.
    first_batch: u64,
    /// The numbers of one move.
    stride: usize,
    visit: &'a mut F,
    memory: *const [i64],
    visited: u64,
    iterations_left: u64,
    is_long: bool,
    /// An unwinding must not pass through generated code, so it waits here until that has returned.
    unwinding: Option<Box<dyn Any + Send>>,
}

unsafe extern "C" fn take<F: FnMut(Edge<'_>) -> ControlFlow<()>>(
    sink: *mut Sink<'_, F>,
    numbers: *const i64,
    count: usize,
    is_pause: usize,
) -> i64 {
    // SAFETY: these are `run`'s sink and memory, and numbers on the stack of the generated code,
    // which has written all of them, and touches none until this returns.
    let (sink, mut numbers, memory) =
        unsafe { (&mut *sink, slice::from_raw_parts(numbers, count), &*(*sink).memory) };
    let stops = catch_unwind(AssertUnwindSafe(|| {
        let (stride, visit) = (sink.stride, &mut *sink.visit);
        while let Some([len, gain, again, to @ ..]) = numbers.split_off(..stride) {
            sink.visited += 1;
            if visit(Edge { to: &to[..*len as usize], gain: *gain, again: *again != 0, memory })
                .is_break()
            {
                return true;
            }
        }
        if is_pause != 0 {
            check_limits().unwrap_or_else(|error| raise(error));
            sink.iterations_left = sink.iterations_left.saturating_sub(moves::ITERATIONS_A_PAUSE);
            sink.is_long = sink.iterations_left == 0;
        }
        sink.is_long
    }));
    stops.unwrap_or_else(|payload| sink.unwinding.replace(payload).is_none()).into()
}

/// The moves of any position.
pub(crate) struct NativeMoves(Function);

impl NativeMoves {
    pub(crate) fn new(code: &Arc<Code>) -> Option<Self> {
        Function::new(code, |builder, arguments| moves::write(code, builder, arguments)).map(Self)
    }

    /// As [`Program::moves`](crate::Program::moves). At any other fault than long loops, it fails
    /// with the number of moves that it has visited.
    #[inline]
    pub(crate) fn run<F: FnMut(Edge<'_>) -> ControlFlow<()>>(
        &self,
        position: &[i64],
        memory: &mut [i64],
        (first_batch, most_iterations): (u64, u64),
        visit: &mut F,
    ) -> Result<Result<ControlFlow<()>, Fault>, u64> {
        let Function { entry, code, .. } = &self.0;
        let (position, memory) =
            (&position[..code.coordinates], ptr::from_mut(&mut memory[..code.memory]));
        let mut sink = Sink {
            first_batch: first_batch.clamp(1, moves::longest_batch(code)),
            stride: moves::stride(code),
            visit,
            memory,
            visited: 0,
            iterations_left: most_iterations,
            is_long: false,
            unwinding: None,
        };
        // SAFETY: the code reads this many coordinates, checks each address against the memory's
        // length, has room for the first batch, and calls `take` only with this sink.
        let status = unsafe {
            entry(
                position.as_ptr(),
                memory.cast(),
                (&raw mut sink).cast(),
                take::<F> as *const () as usize,
            )
        };
        match (sink.unwinding, status) {
            (Some(payload), _) => resume_unwind(payload),
            (_, moves::FINISHED) => Ok(Ok(ControlFlow::Continue(()))),
            (_, moves::STOPPED) => {
                Ok(if sink.is_long { Err(Fault::Long) } else { Ok(ControlFlow::Break(())) })
            }
            _ => Err(sink.visited),
        }
    }
}

impl fmt::Debug for NativeMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NativeMoves").finish_non_exhaustive()
    }
}

/// The cells of one table, in one layout.
pub(crate) struct NativeFill<T> {
    function: Function,
    layout: Layout,
    memory: Vec<i64>,
    word: PhantomData<T>,
}

impl<T: Word> NativeFill<T> {
    pub(crate) fn new(task: &Task, layout: &Layout) -> Option<Self> {
        assert!(T::BITS >= 32 && task.lens == layout.lens);
        let function = Function::new(&task.code, |builder, arguments| {
            fill::write::<T>(task, layout, builder, arguments)
        })?;
        Some(Self {
            function,
            layout: layout.clone(),
            memory: vec![0; task.code.memory],
            word: PhantomData,
        })
    }

    /// Fills the first of the `ordinals`, in a ring that wraps at a power of two. Returns the first
    /// ordinal that is left, and whether it is stuck there.
    pub(crate) fn run(&mut self, ordinals: Range<i64>, ring: &mut [T], wrap: i64) -> (i64, bool) {
        let end = ordinals.end.min(ordinals.start + ORDINALS_A_CALL);
        assert!(0 <= ordinals.start && ordinals.start < end && end <= self.layout.ordinals);
        assert!(wrap > 0 && end.min(wrap) as usize <= ring.len());
        let (point, level) = self.layout.point(ordinals.start);
        let start = fill::Start { ordinal: ordinals.start, end, level, point };
        // SAFETY: the code runs only on cells of the region, for which its facts hold. It touches
        // the ring at the masked ordinals of such cells below `end`, all of which are asserted to lie
        // within it; and it checks each address against the memory's length.
        let reached = unsafe {
            (self.function.entry)(
                (&raw const start).cast(),
                self.memory.as_mut_ptr(),
                ring.as_mut_ptr().cast(),
                wrap as usize - 1,
            )
        };
        if reached < 0 { (!reached, true) } else { (reached, false) }
    }
}
