//! Whether every optimal line of play gives the players the same totals.

use std::collections::{HashMap, VecDeque};

use game_core::{Error, Game, Limits, Meter, Player, Solution, Value};

use crate::{Description, Totals};

/// Whether two optimal lines differ in their totals.
///
/// Lines that meet in a position go on alike, so they must have the same totals there.
pub(super) fn totals_differ<G: Game>(
    description: &Description<G>,
    game: &G,
    solution: &mut Solution<'_, G>,
    limits: &Limits,
) -> Result<bool, Error> {
    let mut meter = Meter::new(limits);
    let credited = |mut totals: Totals, position: &G::Position, mover: Player, gain: G::Value| {
        let (player, gain) = description.credit(game, position, mover, gain);
        totals.credit(player, gain.margin());
        totals
    };
    let mut waiting = VecDeque::from([(game.start(), Player::First, Totals::default())]);
    let (mut seen, mut bytes, mut at_the_end) = (HashMap::new(), 0, None);
    while let Some((position, mover, totals)) = waiting.pop_front() {
        let best = solution.best_moves_of(&position, usize::MAX)?;
        if best.is_empty() {
            let totals = credited(totals, &position, mover, game.end(&position));
            if *at_the_end.get_or_insert(totals) != totals {
                return Ok(true);
            }
        }
        for mv in best {
            let step = game.play(&position, &mv);
            let totals = credited(totals, &position, mover, step.points());
            let mover = if step.is_again() { mover } else { !mover };
            match seen.insert((game.canonical(step.next().clone()), mover), totals) {
                Some(other) if other != totals => return Ok(true),
                Some(_) => continue,
                None => {}
            }
            // A map has up to twice the room that it needs, and the queue a copy.
            bytes += 3
                * (size_of::<(G::Position, Player, Totals)>() + game.allocated_bytes(step.next()));
            meter.require(bytes as u64).and_then(|()| meter.tick(1))?;
            waiting.push_back((step.into_next(), mover, totals));
        }
    }
    Ok(false)
}
