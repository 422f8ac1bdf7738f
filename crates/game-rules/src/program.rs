//! Rules that run on any position.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use game_core::solving::check_limits;
use game_core::{Error, raise};

use crate::code::Code;
use crate::interpreter::{Interpreter, Visitor};
use crate::native::NativeMoves;
use crate::passes::Target;
use crate::ranges::{Domain, Ranged};
use crate::stop::Stop;
use crate::tree::has;
use crate::witnesses::Witnesses;
use crate::{Backend, Edge, Ending, Fault, Statement, Tree, Visit, Witness};

/// Making native code takes about as long as the interpreter does for this many moves.
const MOVES_BEFORE_NATIVE: u64 = 4000;
/// A search often stops at an early move.
const FIRST_BATCH: u64 = 8;
const ITERATIONS_A_CHECK: u64 = 1 << 14;

/// A verified tree, which is interpreted until it has run long enough for native code to pay.
#[derive(Debug)]
pub struct Program {
    pub(crate) tree: Tree,
    pub(crate) code: Arc<Code>,
    pub(crate) backend: Backend,
    interpreted: AtomicU64,
    native: OnceLock<Option<NativeMoves>>,
    for_samples: OnceLock<Option<Code>>,
}

thread_local! {
    /// Room to work in. A search runs the rules while it visits a move, and so needs several.
    static ROOMS: RefCell<Vec<Vec<i64>>> = const { RefCell::new(Vec::new()) };
}

struct Listing<'a> {
    visit: Visit<'a>,
    /// The moves that have been visited already.
    skipped: u64,
    iterations: u64,
    most_iterations: u64,
    work: &'a AtomicU64,
}

impl Listing<'_> {
    fn count_work(&self) {
        // It only needs to be about right, so threads may overwrite each other.
        self.work.store(self.work.load(Relaxed).saturating_add(1), Relaxed);
    }
}

impl Visitor for Listing<'_> {
    #[inline]
    fn emit(&mut self, edge: Edge<'_>) -> Result<(), Stop> {
        self.count_work();
        if self.skipped > 0 {
            self.skipped -= 1;
            return Ok(());
        }
        if (self.visit)(edge).is_break() { Err(Stop::Enough) } else { Ok(()) }
    }

    #[inline]
    fn iteration(&mut self) -> Result<(), Stop> {
        self.count_work();
        self.iterations += 1;
        if self.iterations.is_multiple_of(ITERATIONS_A_CHECK) {
            check_limits()?;
        }
        if self.iterations > self.most_iterations { Err(Fault::Long.into()) } else { Ok(()) }
    }
}

/// A position: its coordinates, and the numbers that the memory starts with.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// As many as the tree has.
    pub coordinates: &'a [i64],
    /// The items of the position's sequences.
    pub items: &'a [i64],
}

impl<'a> From<&'a [i64]> for Input<'a> {
    fn from(coordinates: &'a [i64]) -> Self {
        Self { coordinates, items: &[] }
    }
}

impl Program {
    /// It is an error if the tree does not [verify](Tree::verify).
    pub fn new(tree: Tree, backend: Backend) -> Result<Self, Error> {
        Self::with(tree, backend, Witnesses::default())
    }

    /// Like `new`, but it notes a [`Witness`] for each way that each test goes, however it is run.
    /// The first so many `items` of the memory belong to the position.
    pub fn noting_witnesses(mut tree: Tree, backend: Backend, items: usize) -> Result<Self, Error> {
        let mut witnesses = Witnesses::new(items);
        witnesses.number(&mut tree.moves);
        if let Ending::Function(end) = &mut tree.ending {
            witnesses.number(end);
        }
        Self::with(tree, backend, witnesses)
    }

    fn with(tree: Tree, backend: Backend, witnesses: Witnesses) -> Result<Self, Error> {
        tree.verify()?;
        let code = Code::new(&tree, Target::Search, witnesses.into()).into();
        Ok(Self::of_code(tree, code, backend))
    }

    pub(crate) fn of_code(tree: Tree, code: Arc<Code>, backend: Backend) -> Self {
        let (interpreted, native, for_samples) = Default::default();
        Self { tree, code, backend, interpreted, native, for_samples }
    }

    /// A sample cuts off a loop that must run in order. As a range, its far end shows too.
    pub(crate) fn code_for_samples(&self, domain: Domain<'_>) -> &Code {
        let in_order = |tree: &Tree| has(&tree.moves, |own| matches!(own, Statement::Loop(..)));
        let ranged = self.for_samples.get_or_init(|| {
            let ranged = in_order(&self.tree).then(|| Ranged::new(&self.tree, domain))?;
            (!ranged.kinds.is_empty() && !in_order(&ranged.tree)).then(|| ranged.code())
        });
        ranged.as_ref().unwrap_or(&self.code)
    }

    /// Whether there is a witness to take.
    #[inline]
    pub fn has_witness(&self) -> bool {
        self.code.witnesses.has_new()
    }

    /// A witness that has not been taken yet.
    pub fn take_witness(&self) -> Option<Witness> {
        self.code.witnesses.take_new()
    }

    /// The tree as it was written, which holds on integers of any size.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Whether native code has been made for [`moves`](Self::moves).
    pub fn is_native(&self) -> bool {
        self.native.get().is_some_and(Option::is_some)
    }

    /// Visits the moves of a position until `visit` breaks, or its loops have run `most_iterations`.
    ///
    /// If the current question is out of time meanwhile, it [`raise`]s that.
    #[inline]
    pub fn moves(
        &self,
        position: Input<'_>,
        most_iterations: u64,
        visit: impl FnMut(Edge<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Fault> {
        self.list(position, (FIRST_BATCH, most_iterations), visit)
    }

    /// The number of moves of a position, up to `most`.
    #[inline]
    pub fn count_moves(&self, position: Input<'_>, most: u32) -> Result<u32, Fault> {
        let mut count = 0;
        let _ = self.list(position, (most.into(), u64::MAX), |_| {
            count += 1;
            if count < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(count.min(most))
    }

    /// Native code may list a `first_batch` of moves before the first is visited.
    #[inline]
    fn list(
        &self,
        position: Input<'_>,
        (first_batch, most_iterations): (u64, u64),
        mut visit: impl FnMut(Edge<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Fault> {
        let mut skipped = 0;
        if let Some(native) = self.native() {
            let mut run = |memory: &mut [i64]| {
                native.run(position.coordinates, memory, (first_batch, most_iterations), &mut visit)
            };
            let ended =
                if self.code.memory == 0 { run(&mut []) } else { self.in_room(position, run) };
            match ended {
                Ok(ended) => return ended,
                // The interpreter finds out why.
                Err(visited) => skipped = visited,
            }
        }
        self.interpret(position, (skipped, most_iterations), &mut visit, false)
    }

    /// The value of a position for a player who has no move in it.
    pub fn end(&self, position: Input<'_>, most_iterations: u64) -> Result<i64, Fault> {
        if let Ending::Constant(value) = self.code.ending {
            return Ok(value);
        }
        let mut value = Err(Fault::Inexact);
        let mut keep = |edge: Edge<'_>| {
            value = Ok(edge.gain);
            ControlFlow::Break(())
        };
        self.interpret(position, (0, most_iterations), &mut keep, true).and(value)
    }

    #[inline]
    fn native(&self) -> Option<&NativeMoves> {
        if let Some(native) = self.native.get() {
            return native.as_ref();
        }
        let is_due = match self.backend {
            Backend::Fastest | Backend::Ranges => {
                self.interpreted.load(Relaxed) >= MOVES_BEFORE_NATIVE
            }
            backend => backend == Backend::Native,
        };
        is_due.then(|| self.native.get_or_init(|| NativeMoves::new(&self.code)).as_ref())?
    }

    fn interpret(
        &self,
        position: Input<'_>,
        (skipped, most_iterations): (u64, u64),
        visit: Visit<'_>,
        is_end: bool,
    ) -> Result<ControlFlow<()>, Fault> {
        let listing = &mut Listing {
            visit,
            skipped,
            iterations: 0,
            most_iterations,
            work: &self.interpreted,
        };
        let result = self.in_room(position, |room| {
            let mut interpreter = Interpreter::new(&self.code, position.coordinates, room);
            if is_end { interpreter.end(listing) } else { interpreter.moves(listing) }
        });
        match result {
            Ok(()) => Ok(ControlFlow::Continue(())),
            Err(Stop::Fault(fault)) => Err(*fault),
            Err(Stop::Failed(error)) => raise(*error),
            Err(_) => Ok(ControlFlow::Break(())),
        }
    }

    #[inline(always)]
    fn in_room<T>(&self, position: Input<'_>, work: impl FnOnce(&mut [i64]) -> T) -> T {
        let mut room = ROOMS.with_borrow_mut(Vec::pop).unwrap_or_default();
        room.resize(room.len().max(Interpreter::room_for(&self.code)).max(position.items.len()), 0);
        room[..position.items.len()].copy_from_slice(position.items);
        let result = work(&mut room);
        ROOMS.with_borrow_mut(|rooms| rooms.push(room));
        result
    }
}
