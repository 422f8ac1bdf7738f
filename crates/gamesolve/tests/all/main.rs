//! The crate's tests are one program, so that each engine is compiled and linked once.

mod batch;
mod check;
mod cluster;
mod common;
mod generate;
mod greedy_dp;
mod limits;
mod manual;
mod outputs;
mod patterns;
mod play_and_graph;
mod plugged_in;
mod positions;
mod sequences;
mod solve;
mod tables;
mod why;
mod wrong_programs;
