//! The engine for plain rules whose position is a few numbers. Read its parts in this order:
//!
//! | Module | Holds |
//! |---|---|
//! | `layout` | an order of the cells, and the index that it gives each cell of a box |
//! | `kernel` | the loops that run the rules; nothing else is compiled for each game |
//! | `sample` | a few random games, and the orders that their moves allow |
//! | `spans`, `survey` | the pass forward, which finds the cells that play reaches |
//! | `window`, `fill` | the pass back, which values them and keeps only those that moves still reach |
//! | `values` | questions: checkpoints, and threads |
//! | `driver` | the choice of an order, and a new attempt when a move does not fit it |
//! | `solver` | the table as a candidate of the planner |
//!
//! The rules run only on cells to which a move has been seen to lead, and every read is checked.

mod driver;
mod fill;
mod kernel;
mod layout;
mod sample;
mod solver;
mod spans;
mod survey;
#[cfg(test)]
mod tests;
mod values;
mod window;

pub(crate) use solver::{Table, Tabled};
