//! What Grundy values demand of a game, and how each follows from those after its moves.

use crate::of_game::shown;
use crate::{Error, Game, Outcome, Value};

pub(super) const CYCLE: &str =
    "play can return to it, and Grundy values and splitting need every game to end";
pub(super) const KEPT_TURN: &str =
    "a move keeps the turn, and Grundy values and splitting need alternating turns";

/// Fails unless a player who has no move in `position` loses.
pub(super) fn require_loss<G: Game>(game: &G, position: &G::Position) -> Result<(), Error> {
    match game.end(position).outcome() {
        Outcome::Loss => Ok(()),
        end => Err(Error::broken(
            &shown(game, position),
            format!("the end is a {end}, and Grundy values and splitting need a loss"),
        )),
    }
}

/// The least number that is not among the `values`.
pub(super) fn mex(values: &[u32]) -> u32 {
    // It is at most their count, and most positions have few moves.
    let (mut few, mut many) = ([0_u64; 4], Vec::new());
    let words = values.len() / 64 + 1;
    let seen = if words <= few.len() {
        &mut few[..]
    } else {
        many.resize(words, 0);
        &mut many[..]
    };
    for &value in values {
        if let Some(word) = seen.get_mut(value as usize / 64) {
            *word |= 1 << (value % 64);
        }
    }
    let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
    64 * full as u32 + seen[full].trailing_ones()
}

#[test]
fn the_mex_is_found_at_the_edges_of_words() {
    for count in [0, 1, 63, 64, 65, 255, 256, 257, 320, 1000] {
        let mut values: Vec<_> = (0..count).rev().collect();
        assert_eq!(mex(&values), count);
        values.retain(|&value| value != count / 2);
        values.push(u32::MAX / 2);
        assert_eq!(mex(&values), count / 2);
    }
}
