//! `minimax`: iterative search to the depth of the longest game.

use std::marker::PhantomData;

use coins::take_ends::TakeEnds;
use minimax::{
    Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, Replacement, Strategy, Winner,
};

use crate::packed::{Packed, Successors, counters};

/// The finaliser of splitmix64.
fn mix(key: u64) -> u64 {
    let key = (key ^ key >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let key = (key ^ key >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    key ^ key >> 31
}

fn root_value<E>(
    evaluator: E,
    start: &<E::G as Game>::S,
    depth: u8,
    options: IterativeOptions,
) -> i64
where
    E: Evaluator<G: Game<S: Clone, M: Eq>>,
{
    let mut search = IterativeSearch::new(evaluator, options.with_double_step_increment());
    search.set_max_depth(depth);
    search.choose_move(start);
    search.root_value().into()
}

pub(super) fn outcome<S: Successors>(game: &Packed<S>) -> i64 {
    let options =
        IterativeOptions::new().with_mtdf().with_replacement_strategy(Replacement::Always);
    root_value(
        Impartial::<S>(PhantomData),
        &game.start,
        counters(game.start) + 1,
        options.with_table_byte_size(16 << 20),
    )
    .signum()
}

struct Impartial<S>(PhantomData<S>);

impl<S: Successors> Game for Impartial<S> {
    type S = u64;
    type M = u64;

    fn generate_moves(&position: &u64, moves: &mut Vec<u64>) -> Option<Winner> {
        moves.extend(S::of(position));
        moves.is_empty().then_some(Winner::PlayerJustMoved)
    }

    fn apply(_: &mut u64, next: u64) -> Option<u64> {
        Some(next)
    }

    fn get_winner(&position: &u64) -> Option<Winner> {
        S::of(position).next().is_none().then_some(Winner::PlayerJustMoved)
    }

    fn zobrist_hash(&position: &u64) -> u64 {
        mix(position.wrapping_add(1))
    }
}

impl<S: Successors> Evaluator for Impartial<S> {
    type G = Self;

    fn evaluate(&self, _: &u64) -> Evaluation {
        0
    }
}

pub(super) fn take_ends(game: &TakeEnds) -> i64 {
    let start = Row { coins: game.coins(), lead: 0 };
    root_value(
        start,
        &start,
        game.coins().len() as u8,
        IterativeOptions::new().with_table_byte_size(1 << 18),
    )
}

/// The crate scores positions, not moves, so the mover's lead is part of the position.
#[derive(Clone, Copy)]
struct Row<'a> {
    coins: &'a [i64],
    lead: i16,
}

impl Game for Row<'_> {
    type S = Self;
    /// Whether it takes the right end.
    type M = bool;

    fn generate_moves(row: &Self, moves: &mut Vec<bool>) -> Option<Winner> {
        moves.extend([true, false].into_iter().take(row.coins.len()));
        None
    }

    fn apply(row: &mut Self, is_right: bool) -> Option<Self> {
        let (&coin, coins) =
            if is_right { row.coins.split_last() } else { row.coins.split_first() }?;
        Some(Self { coins, lead: -(row.lead + coin as i16) })
    }

    fn get_winner(_: &Self) -> Option<Winner> {
        None
    }

    fn zobrist_hash(row: &Self) -> u64 {
        mix((row.coins.as_ptr().addr() as u64) << 24
            | (row.coins.len() as u64) << 16
            | u64::from(row.lead as u16))
    }
}

impl Evaluator for Row<'_> {
    type G = Self;

    fn evaluate(&self, row: &Self) -> Evaluation {
        row.lead
    }
}
