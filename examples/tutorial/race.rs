//! The tutorial's race, and its tests.

#![allow(unreachable_pub, reason = "the tutorial keeps to plain `pub`")]

mod dp;
mod rules;

use game_core::{Error, Race};

fn main() -> Result<(), Error> {
    let coins = |size| (0..size as i64).map(|place| place * 37 % 101).collect::<Vec<_>>();
    let race = Race::new(|size| dp::deal(&coins(size))).sizes([100, 1000]);
    println!("{}", race.solver("dp", dp::dp).engines().run()?);
    Ok(())
}

#[test]
fn the_rules_are_sound() {
    game_core::check_rules(&dp::deal(&[4, -9, 1, 2, 2, 6, 3])).unwrap();
}

#[test]
fn the_dp_is_right() {
    let rows = game_core::Rows::new(0..=40, -9..=9).unwrap();
    game_core::Differential::new(rows).run(|coins| dp::deal(coins), dp::dp).unwrap();
}
