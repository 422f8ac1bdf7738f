//! Winning moves that bring the win nearer.
//!
//! In a game with cycles a move can keep the win and lead back, so that whoever plays the first
//! winning move never wins. There the fastest win comes first.

use std::collections::HashSet;
use std::ops::ControlFlow;

use game_core::{
    Abilities, Attempt, Error, Game, Limits, Meter, Outcome, Planner, Solution, Value,
};

/// A search that prunes may never meet a game's cycles, so this many moves are searched for one.
const MOVES_SEARCHED: usize = 1 << 15;
/// A position that owns this many bytes counts as one more move.
const BYTES_A_MOVE: usize = 256;

/// What is known of a game's cycles.
pub(super) enum Cycles<'g, G: Game> {
    NotSought,
    Absent,
    /// None is near the start, and the game is too large to search whole. From these positions,
    /// the first winning moves are known to end the game.
    Unknown(HashSet<G::Position>),
    /// With a solution that measures distances.
    Present(Box<Solution<'g, G>>),
}

impl<'g, G: Game> Cycles<'g, G> {
    /// The first `most` moves that keep the value of `position`, in the order in which to play them.
    pub(super) fn best_moves(
        &mut self,
        (game, limits): (&'g G, &Limits),
        solution: &mut Solution<'_, G>,
        position: &G::Position,
        most: usize,
    ) -> Result<Vec<G::Move>, Error> {
        let mut best = solution.best_moves_of(position, most.max(2))?;
        if best.len() > 1 && solution.value_of(position)?.outcome() == Outcome::Win {
            if self.finds_cycle((game, limits), solution, position)? {
                let planner = Planner::new(game).limits(limits).needs(Abilities::CYCLES);
                *self = Self::Present(Box::new(planner.solve()?));
            }
            if let Self::Present(distances) = self {
                best = fastest_first(game, distances, position)?;
            }
        }
        best.truncate(most);
        Ok(best)
    }

    /// Whether the game proves now to have a cycle.
    fn finds_cycle(
        &mut self,
        (game, limits): (&G, &Limits),
        solution: &mut Solution<'_, G>,
        position: &G::Position,
    ) -> Result<bool, Error> {
        if matches!(self, Self::NotSought) {
            let mut budget = MOVES_SEARCHED;
            let follow = |position: &G::Position| Ok(next_positions(game, position, &mut budget));
            if leads_back(game, &game.start(), &mut HashSet::new(), limits, follow)? {
                return Ok(true);
            }
            *self = if budget > 0 { Self::Absent } else { Self::Unknown(HashSet::new()) };
        }
        let Self::Unknown(ending) = self else { return Ok(false) };
        // A table values a position by its first winning move, which is therefore nearer the end.
        let is_table = |attempt: &Attempt| {
            attempt.has_answered() && attempt.abilities().contains(Abilities::KNOWN_SIZE)
        };
        if solution.attempts().iter().any(is_table) {
            return Ok(false);
        }
        leads_back(game, position, ending, limits, |position| {
            Ok(match solution.best_moves_of(position, 1)?.first() {
                Some(winning) => vec![game.play(position, winning).into_next()],
                None => next_positions(game, position, &mut { usize::MAX }),
            })
        })
    }
}

fn fastest_first<G: Game>(
    game: &G,
    distances: &mut Solution<'_, G>,
    position: &G::Position,
) -> Result<Vec<G::Move>, Error> {
    let mut timed = Vec::new();
    for mv in distances.best_moves_of(position, usize::MAX)? {
        timed.push((distances.distance_of(game.play(position, &mv).next())?, mv));
    }
    timed.sort_by_cached_key(|&(plies, _)| plies);
    Ok(timed.into_iter().map(|(_, mv)| mv).collect())
}

/// Where the moves of `position` lead, for as long as the `budget` of moves lasts.
fn next_positions<G: Game>(
    game: &G,
    position: &G::Position,
    budget: &mut usize,
) -> Vec<G::Position> {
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
    limits: &Limits,
    mut follow: impl FnMut(&G::Position) -> Result<Vec<G::Position>, Error>,
) -> Result<bool, Error> {
    let mut meter = Meter::new(limits);
    let entry_bytes = 2 * size_of::<G::Position>() + game.allocated_bytes(root);
    let (mut on_path, mut path) = (HashSet::new(), vec![(None, vec![root.clone()])]);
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
        path.push((Some(class), follow(&next)?));
    }
    Ok(false)
}
