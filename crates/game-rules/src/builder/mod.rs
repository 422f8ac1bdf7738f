//! Rules that are written in Rust and kept as data.
//!
//! A `number` is an expression, and `numbers` a list that expressions read. `function` writes
//! expressions out as statements, for the `moves` that make up the `rules`.

mod function;
mod moves;
mod number;
mod numbers;
mod rules;

pub use moves::{Moves, NewMove};
pub use number::{Condition, Number};
pub use numbers::Numbers;
pub use rules::{Move, Rules};
