//! The totals that every optimal line of play gives the players.

use std::collections::{HashMap, VecDeque};

use game_core::{Error, Game, Limits, Meter, Player, Solution, Value};

use crate::{Description, Totals};

/// The totals from `position` on, unless two optimal lines differ in them.
///
/// Lines that meet in a position go on alike, so they must have the same totals there.
pub(super) fn unique_totals<G: Game>(
    description: &Description<G>,
    game: &G,
    solution: &mut Solution<'_, G>,
    position: &G::Position,
    limits: &Limits,
) -> Result<Totals, Error> {
    if *position == game.start()
        && let Some((sum, margin)) = (description.total)(game).zip(solution.value().margin())
    {
        return Ok(Totals::sharing(sum, margin));
    }
    let mut meter = Meter::new(limits);
    let credited = |mut totals: Totals, position: &G::Position, mover: Player, gain: G::Value| {
        let (player, gain) = description.credit(game, position, mover, gain);
        totals.credit(player, gain.margin());
        totals
    };
    let mut waiting = VecDeque::from([(position.clone(), Player::First, Totals::default())]);
    let (mut seen, mut bytes, mut at_the_end) = (HashMap::new(), 0, None);
    while let Some((position, mover, totals)) = waiting.pop_front() {
        let best = solution.best_moves_of(&position, usize::MAX)?;
        if best.is_empty() {
            let totals = credited(totals, &position, mover, game.end(&position));
            if *at_the_end.get_or_insert(totals) != totals {
                return Err(differing());
            }
        }
        for mv in best {
            let step = game.play(&position, &mv);
            let totals = credited(totals, &position, mover, step.points());
            let mover = if step.is_again() { mover } else { !mover };
            match seen.insert((game.canonical(step.next().clone()), mover), totals) {
                Some(other) if other != totals => return Err(differing()),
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
    Ok(at_the_end.unwrap_or_default())
}

fn differing() -> Error {
    Error::invalid_input(
        "optimal lines of play differ in their totals here, and only their margin is the same; ask for the margin, or for one line",
    )
}
