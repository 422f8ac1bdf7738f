//! The published results that are too slow for the tests: records among the first 2^21 heaps.
//!
//! The largest values are from github.com/tczajka/octal-games, and the 42 losing heaps of Grundy's
//! game, the last of them 1,222, from OEIS A036685.

use game_core::{Error, Limits};
use heap_games::grundys_game::GrundysGame;
use heap_games::octal::Octal;
use heap_games::{Rule, Sequence};

fn check_record(name: &str, rule: &impl Rule, published: (u32, u64)) -> Result<Sequence, Error> {
    let mut sequence = Sequence::new(rule, &Limits::new());
    sequence.compute((1 << 21) - 1)?;
    assert_eq!(sequence.record(), Some(published), "{name}");
    println!(
        "{name}: the largest value is {}, first at heap {}, as published.",
        published.0, published.1
    );
    Ok(sequence)
}

fn main() -> Result<(), Error> {
    check_record("0.6", &"0.6".parse::<Octal>()?, (319, 1_274_955))?;
    let sequence = check_record("Grundy's game", &GrundysGame, (231, 763_622))?;
    assert_eq!((sequence.losing().count(), sequence.losing().last()), (42, Some(1222)));
    println!("Grundy's game has no losing heap after 1222, as published.");
    Ok(())
}
