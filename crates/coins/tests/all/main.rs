//! The crate's tests are one program, so that each engine is compiled and linked once.

mod circle_and_piles;
mod clock;
mod common;
mod line;
mod take_ends;
mod take_left;
