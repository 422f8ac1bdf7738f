//! The searches that a programmer of board games writes by hand. They run the same rules as the
//! engine, so moves come in the same order and bounds are the same.

use std::hash::BuildHasher;
use std::ops::{ControlFlow, RangeInclusive};

use game_core::{Game, Outcome};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Alpha-beta on -1, 0 and 1, with both bounds of each position in a map.
pub(super) fn alpha_beta<G: Game<Value = Outcome>>(game: &G) -> i64 {
    fn search<G: Game<Value = Outcome>>(
        game: &G,
        position: G::Position,
        (alpha, beta): (i8, i8),
        memo: &mut FxHashMap<G::Position, (i8, i8)>,
    ) -> i8 {
        let (lower, upper) = memo.get(&position).copied().unwrap_or((-1, 1));
        if lower >= beta || lower == upper {
            return lower;
        }
        if upper <= alpha {
            return upper;
        }
        let (alpha, beta, mut best) = (alpha.max(lower), beta.min(upper), -2);
        let _ = game.moves(&position, |mv| {
            let next = game.canonical(game.play(&position, &mv).into_next());
            best = best.max(-search(game, next, (-beta, -alpha.max(best)), memo));
            if best >= beta { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if best == -2 {
            return game.end(&position) as i8;
        }
        let bounds =
            (if best > alpha { best } else { lower }, if best < beta { best } else { upper });
        memo.insert(position, bounds);
        best
    }
    search(game, game.start(), (-1, 1), &mut FxHashMap::default()).into()
}

#[derive(Clone, Copy, Default)]
struct Slot<P> {
    position: P,
    lower: i8,
    upper: i8,
    best_move: u8,
}

/// MTD(f): null windows, the best known move first, and `slots` slots that are always replaced.
pub(super) fn null_windows<G>(game: &G, slots: usize) -> i64
where
    G: Game<Value = i32, Move = usize, Position: Copy + Default>,
{
    let mut table = vec![Slot::default(); slots.next_power_of_two()];
    let (mut lower, mut upper, mut guess) = (-127, 127, 0);
    while lower < upper {
        let target = guess.max(lower + 1);
        guess = reaches(game, game.start(), target, &mut table);
        *(if guess >= target { &mut lower } else { &mut upper }) = guess;
    }
    guess.into()
}

fn reaches<G>(game: &G, position: G::Position, target: i32, table: &mut [Slot<G::Position>]) -> i32
where
    G: Game<Value = i32, Move = usize, Position: Copy + Default>,
{
    let (lower, upper) =
        game.value_bounds(&position).map_or((-127, 127), RangeInclusive::into_inner);
    if lower >= target || upper < target {
        return if lower >= target { lower } else { upper };
    }
    let index = FxBuildHasher.hash_one(position) as usize & (table.len() - 1);
    let mut slot = table[index];
    if slot.position != position {
        slot = Slot { position, lower: lower as i8, upper: upper as i8, best_move: u8::MAX };
    } else if i32::from(slot.lower) >= target {
        return slot.lower.into();
    } else if i32::from(slot.upper) < target {
        return slot.upper.into();
    }
    let (first, mut best) = (usize::from(slot.best_move), i32::MIN);
    let mut attempt = |mv: usize| {
        let step = game.play(&position, &mv);
        let (gain, next) = (step.points(), *step.next());
        best = best.max(if step.is_again() {
            gain + reaches(game, next, target - gain, table)
        } else {
            gain - reaches(game, next, gain - target + 1, table)
        });
        if best < target {
            return ControlFlow::Continue(());
        }
        slot.best_move = mv as u8;
        ControlFlow::Break(())
    };
    if first == usize::from(u8::MAX) || attempt(first).is_continue() {
        let _ = game.moves(&position, |mv| {
            if mv == first { ControlFlow::Continue(()) } else { attempt(mv) }
        });
    }
    if best == i32::MIN {
        return game.end(&position);
    }
    *(if best >= target { &mut slot.lower } else { &mut slot.upper }) = best as i8;
    table[index] = slot;
    best
}
