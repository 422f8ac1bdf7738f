//! From rules to forms, and to the winner of a sum.
//!
//! `parts` lists the parts that play reaches, and finds their forms. `search` plays a sum in which small
//! parts stand as their forms, and `test` compares the rules' `split` with a plain search.

mod parts;
mod search;
mod test;

pub(crate) use search::{Analysed, BySearch};
