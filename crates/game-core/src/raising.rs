//! How rules fail, although the methods of a game cannot return an error.
//!
//! They unwind, silently, to where the question was put. So no made-up value ever reaches a table,
//! and rules that cannot fail pay nothing.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::Error;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Ends the question that is running the rules, which then returns `error`.
///
/// ```
/// use game_core::{Error, Game, Outcome, Step};
/// use std::ops::ControlFlow;
///
/// struct Unfinished;
///
/// impl Game for Unfinished {
///     type Position = u32;
///     type Move = ();
///     type Value = Outcome;
///
///     fn start(&self) -> u32 {
///         7
///     }
///     fn moves(&self, heap: &u32, _: impl FnMut(()) -> ControlFlow<()>) -> ControlFlow<()> {
///         game_core::raise(Error::broken(heap, "the rules do not say"))
///     }
///     fn play(&self, heap: &u32, (): &()) -> Step<u32, Outcome> {
///         Step::to(heap - 1)
///     }
///     fn end(&self, _: &u32) -> Outcome {
///         Outcome::Loss
///     }
/// }
///
/// let error = game_core::solve(&Unfinished).unwrap_err();
/// assert_eq!(error.to_string(), "in position 7: the rules do not say");
/// ```
///
/// # Panics
///
/// If you call the rules yourself, outside [`catch`]. It needs a build that unwinds, as the default does.
#[cold]
pub fn raise(error: Error) -> ! {
    // Rayon takes an unwinding to the thread that waits for the work.
    assert!(IS_CATCHING.get() || rayon::current_thread_index().is_some(), "{error}");
    resume_unwind(Box::new(error))
}

/// Does `work`, and returns as an error what the rules [`raise`] meanwhile.
pub fn catch<T, E: From<Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    let (mut work, mut result) = (Some(work), None);
    run_catching(&mut || result = work.take().map(|work| work()))?;
    result.unwrap_or_else(|| unreachable!("the work has run"))
}

/// The part of [`catch`] that is compiled only once.
fn run_catching(work: &mut dyn FnMut()) -> Result<(), Error> {
    let was_catching = IS_CATCHING.replace(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}
