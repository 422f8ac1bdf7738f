//! The tutorial's race under criterion.

#![allow(unreachable_pub, reason = "the tutorial keeps to plain `pub`")]

mod dp;
mod rules;

use criterion::Criterion;
use game_core::Race;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let coins = |size| (0..size as i64).map(|place| place * 37 % 101).collect::<Vec<_>>();
    let race = Race::new(|size| dp::deal(&coins(size))).sizes([100, 1000]);
    race.solver("dp", dp::dp).engines().bench(&mut criterion, "two stacks");
}
