//! The table for rules that it cannot read, whose position is a few numbers. Read its parts in this order:
//!
//! | Module | Holds |
//! |---|---|
//! | `layout` | an order of the cells, and the index that it gives each cell of a box |
//! | `kernel` | the loops that run the rules; little else is compiled for each game |
//! | `sample` | some of the moves, and the plans that they allow |
//! | `spans`, `reached` | the cells that are to be valued |
//! | `survey` | the pass forward, which finds the cells that play reaches |
//! | `window`, `fill`, `threads` | the pass back, which values them and keeps only those that moves still reach |
//! | `values` | questions |
//! | `contest`, `attempt` | which plan is quicker, and a survey under that |
//! | `pages` | a search in an array, where no plan fits |
//! | `driver`, `solver` | the engine `table`: both passes, in turns with a search |
//! | `grid` | the loops of `Tabulate`, for which a grid stands in for the pass forward |
//!
//! The rules run only on cells to which a move has been seen to lead, or which a grid calls
//! positions. Every read is checked.

mod attempt;
mod contest;
mod driver;
mod fill;
mod grid;
mod kernel;
mod layout;
mod pages;
mod reached;
mod sample;
mod solver;
mod spans;
mod survey;
#[cfg(test)]
mod tests;
mod threads;
mod values;
mod window;

pub(crate) use grid::Loops;
pub(crate) use solver::{Table, Tabled, of_grid};
