//! `game-solver`, whose score is how early the game is won.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use game_solver::{Game, Player};

use crate::packed::{Packed, Successors, counters};

pub(super) fn outcome<S: Successors>(game: &Packed<S>) -> i64 {
    let start = State::<S> {
        position: game.start,
        plies: 0,
        longest: u32::from(counters(game.start)) + 2,
        rules: PhantomData,
    };
    game_solver::solve(&start).signum().into()
}

#[derive(Clone)]
struct State<S> {
    position: u64,
    plies: u32,
    longest: u32,
    rules: PhantomData<S>,
}

impl<S> PartialEq for State<S> {
    fn eq(&self, other: &Self) -> bool {
        (self.position, self.plies) == (other.position, other.plies)
    }
}

impl<S> Eq for State<S> {}

impl<S> Hash for State<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.position, self.plies).hash(state);
    }
}

impl<S: Successors> Game for State<S> {
    type Move = u64;
    type Iter = S;

    fn player(&self) -> Player {
        if self.plies.is_multiple_of(2) { Player::P1 } else { Player::P2 }
    }

    fn score(&self) -> u32 {
        self.longest - self.plies
    }

    fn max_score(&self) -> u32 {
        self.longest
    }

    fn min_score(&self) -> i32 {
        -(self.longest as i32)
    }

    fn make_move(&mut self, next: u64) -> bool {
        (self.position, self.plies) = (next, self.plies + 1);
        true
    }

    fn possible_moves(&self) -> S {
        S::of(self.position)
    }

    fn is_winning_move(&self, next: u64) -> bool {
        S::of(next).next().is_none()
    }
}
