//! What a Rust programmer writes by hand: recursion, and an `FxHashMap`. It needs a large stack.

use std::ops::ControlFlow;

use game_core::{Game, Outcome};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) fn margin<G: Game<Value = i64>>(game: &G) -> i64 {
    fn search<G: Game<Value = i64>>(
        game: &G,
        position: G::Position,
        memo: &mut FxHashMap<G::Position, i64>,
    ) -> i64 {
        if let Some(&known) = memo.get(&position) {
            return known;
        }
        let mut best = None;
        let _ = game.moves(&position, |mv| {
            let step = game.play(&position, &mv);
            best = best
                .max(Some(step.points() - search(game, game.canonical(step.into_next()), memo)));
            ControlFlow::Continue(())
        });
        let value = best.unwrap_or_else(|| game.end(&position));
        memo.insert(position, value);
        value
    }
    // `Negamax` sizes its table by the same hint.
    let positions = game.estimated_positions().unwrap_or(0) as usize;
    search(game, game.start(), &mut FxHashMap::with_capacity_and_hasher(positions, FxBuildHasher))
}

/// It stops at the first winning move. Like `Negamax` in such a game, it gets no hint of its size.
pub(crate) fn outcome<G: Game<Value = Outcome>>(game: &G) -> i64 {
    fn wins<G: Game<Value = Outcome>>(
        game: &G,
        position: G::Position,
        memo: &mut FxHashMap<G::Position, bool>,
    ) -> bool {
        if let Some(&known) = memo.get(&position) {
            return known;
        }
        let mut has_ended = true;
        let found = game.moves(&position, |mv| {
            has_ended = false;
            if wins(game, game.canonical(game.play(&position, &mv).into_next()), memo) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        let is_won = found.is_break() || has_ended && game.end(&position) == Outcome::Win;
        memo.insert(position, is_won);
        is_won
    }
    Outcome::win_if(wins(game, game.canonical(game.start()), &mut FxHashMap::default())) as i64
}
