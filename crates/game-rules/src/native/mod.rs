//! Machine code, by Cranelift. It is two functions: the `moves` of a position, and a `fill` of a
//! table's cells. Both `translate` a function's statements and its `operations`.
//!
//! Generated code checks every index that is not proved safe, and branches before anything could
//! trap. Wherever it cannot go on it returns, and the interpreter finds out why. Only `call` runs it.

mod call;
mod fill;
mod module;
mod moves;
mod operations;
mod translate;

pub(crate) use call::{NativeFill, NativeMoves};

/// A host that Cranelift lacks shows only when code is to be made.
pub(crate) const IS_AVAILABLE: bool = true;
