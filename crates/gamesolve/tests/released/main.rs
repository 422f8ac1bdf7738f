//! Holds the libraries and the command line to the release at commit `a4b7f3b`.
//!
//! These files only grow. If one fails to compile or to pass, a user's program would too.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod engines;
mod games;
mod plugging_in;
