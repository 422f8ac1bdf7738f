//! Finds out whether a game has cycles, which a search that prunes may never meet.

use std::ops::ControlFlow;

use foldhash::HashSet;

use crate::solving::catch;
use crate::{Error, Game, Meter, Position};

/// So many moves from the start are searched for a cycle.
const MOVES_SEARCHED: usize = 1 << 15;
/// A position that owns this many bytes counts as one more move.
const BYTES_A_MOVE: usize = 256;

/// What is known of a game's cycles.
#[derive(Default)]
pub(super) enum Cycles<P> {
    #[default]
    NotSought,
    Absent,
    /// None is near the start, and the game is too large to search whole. From these positions,
    /// the first winning moves are known to end the game.
    Unknown(HashSet<P>),
    Present,
}

type Ask<'a, G, T> = &'a mut dyn FnMut(&<G as Game>::Position, &mut Meter) -> Result<T, Error>;

impl<P: Position> Cycles<P> {
    /// Whether one is known, after a brief search from the start.
    pub(super) fn are_near<G: Game<Position = P>>(
        &mut self,
        game: &G,
        start: &P,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        if matches!(self, Self::NotSought) {
            let mut budget = MOVES_SEARCHED;
            let mut follow =
                |position: &P, _: &mut Meter| Ok(after_moves(game, position, &mut budget));
            let ending = &mut HashSet::default();
            *self = match catch(|| leads_back(game, start, ending, &mut follow, meter)) {
                Ok(true) => Self::Present,
                Ok(false) if budget > 0 => Self::Absent,
                // The answer may not need the position at fault.
                Err(error) if !error.is_of_rules() => return Err(error),
                _ => Self::Unknown(HashSet::default()),
            };
        }
        Ok(matches!(self, Self::Present))
    }

    /// Whether play from `position` can return, if the winner always plays the `first_win`.
    pub(super) fn lie_ahead<G: Game<Position = P>>(
        &mut self,
        game: &G,
        position: &P,
        first_win: Ask<'_, G, Option<G::Move>>,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        let mut follow = |position: &P, meter: &mut Meter| {
            Ok(match first_win(position, meter)? {
                Some(winning) => vec![game.play(position, &winning).into_next()],
                None => after_moves(game, position, &mut { usize::MAX }),
            })
        };
        if let Self::Unknown(ending) = self
            && leads_back(game, position, ending, &mut follow, meter)?
        {
            *self = Self::Present;
        }
        Ok(matches!(self, Self::Present))
    }
}

/// Where the moves of `position` lead, for as long as the `budget` of moves lasts.
fn after_moves<G: Game>(game: &G, position: &G::Position, budget: &mut usize) -> Vec<G::Position> {
    let mut all = Vec::new();
    if *budget > 0 {
        let _ = game.moves(position, |mv| {
            let next = game.play(position, &mv).into_next();
            *budget = budget.saturating_sub(1 + game.allocated_bytes(&next) / BYTES_A_MOVE);
            all.push(next);
            if *budget > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    all
}

/// Whether going on from `root` as `follow` says can repeat a position. Those from which it cannot
/// are added to `ending`.
fn leads_back<G: Game>(
    game: &G,
    root: &G::Position,
    ending: &mut HashSet<G::Position>,
    follow: Ask<'_, G, Vec<G::Position>>,
    meter: &mut Meter,
) -> Result<bool, Error> {
    let entry_bytes = 2 * size_of::<G::Position>() + game.allocated_bytes(root);
    let (mut on_path, mut path) = (HashSet::default(), vec![(None, vec![root.clone()])]);
    while let Some((_, waiting)) = path.last_mut() {
        let Some(next) = waiting.pop() else {
            let finished = path.pop().and_then(|(class, _)| on_path.take(&class?));
            ending.extend(finished);
            continue;
        };
        meter.tick(1)?;
        let class = game.canonical(next.clone());
        if ending.contains(&class) {
            continue;
        }
        if !on_path.insert(class.clone()) {
            return Ok(true);
        }
        meter.require(((ending.len() + 2 * path.len()) * entry_bytes) as u64)?;
        path.push((Some(class), follow(&next, meter)?));
    }
    Ok(false)
}
