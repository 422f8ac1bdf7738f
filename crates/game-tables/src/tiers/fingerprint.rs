//! A number that changes, very likely, if the rules do.

use game_core::internal::{checked_place, each_step_down};
use game_core::{Error, Meter, Tiered, Value};

use super::preference::number;
use crate::store::mix;

const WALKS: u64 = 64;
/// No position is sampled once this many moves and positions have been.
const MOST_STEPS: usize = 8192;

fn absorb(hash: u64, words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(hash, |hash, word| mix(hash ^ word).wrapping_add(1))
}

fn words(tier: u64, key: u128) -> [u64; 3] {
    [tier, key as u64, (key >> 64) as u64]
}

/// Of all that happens on some walks from the start. Moves are summed, and the next one is chosen
/// by where it leads, so neither their order nor their names matter.
pub(super) fn of<G: Tiered>(game: &G, meter: &mut Meter) -> Result<u64, Error> {
    let start = checked_place(game, &game.canonical(game.start()))?;
    let (mut hash, mut steps) = (absorb(0, words(start.0, start.1.into())), 0);
    for walk in 0..WALKS {
        let mut place = Some(start);
        while let Some((tier, key)) = place.filter(|_| steps < MOST_STEPS) {
            let (position, mut sum, mut next) = (game.position(key), 0_u64, None);
            let has_moves = each_step_down::<G, true>(game, &position, tier, |step| {
                let &(tier, key) = step.next();
                let target = absorb(0, words(tier, key.into()));
                let gain = number(step.points()) as u64;
                sum = sum.wrapping_add(absorb(target, [gain, step.is_again().into()]));
                next = next.max(Some((absorb(target, [walk]), (tier, key))));
                steps += 1;
                meter.tick(1)
            })?;
            if !has_moves {
                let end = game.end(&position);
                sum = absorb(0, [number(end) as u64, end.margin().is_some().into()]);
            }
            (hash, place, steps) = (absorb(hash, [sum]), next.map(|(_, place)| place), steps + 1);
        }
    }
    Ok(hash)
}
