//! `igs`, with an `FxHashMap` table and the moves in the order given.

use game_core::Outcome;
use igs::dbs::{NimbersProvider, NimbersStorer};
use igs::game::{Game, SimpleGame};
use igs::games::cram::LessMovesFirst;
use igs::moves::PreserveGeneratedOrder;
use igs::solver::dedicated::DefSolver;
use igs::solver::lvb::{LVBDecomposableGameSolver, LVBSimpleGameSolver};
use igs::solver::{Solver, SolverForSimpleGame, StatsCollector};
use rustc_hash::FxHashMap;

use crate::boards::cram::Cram;
use crate::packed::{Packed, Successors, counters};

pub(super) fn outcome<S: Successors>(game: &Packed<S>) -> i64 {
    let mut solver = Solver::new(game, Transpositions::default(), (), PreserveGeneratedOrder, ());
    Outcome::win_if(!solver.has_nimber(&game.start, 0)) as i64
}

/// Its own Cram, which also simplifies each part, with the best of its orders of moves.
pub(crate) fn cram(&Cram(rows, columns): &Cram) -> i64 {
    let game = igs::games::cram::Cram::new(columns, rows);
    let mut solver = Solver::new(&game, Transpositions::default(), (), LessMovesFirst, ());
    Outcome::win_if(solver.nimber_of_initial_lvb() != 0) as i64
}

#[derive(Default)]
struct Transpositions(FxHashMap<u64, u8>);

impl NimbersProvider<u64> for Transpositions {
    #[inline]
    fn get_nimber(&self, position: &u64) -> Option<u8> {
        self.0.get(position).copied()
    }
}

impl NimbersStorer<u64> for Transpositions {
    #[inline]
    fn store_nimber(&mut self, position: u64, nimber: u8) {
        self.0.insert(position, nimber);
    }
}

impl<S: Successors> Game for Packed<S> {
    type Position = u64;
    type NimberSet = [u64; 4];

    #[inline]
    fn moves_count(&self, &position: &u64) -> u16 {
        u16::from(counters(position)) - S::KEPT
    }

    fn initial_position(&self) -> u64 {
        self.start
    }
}

impl<S: Successors> SimpleGame for Packed<S> {
    type Successors<'s> = S;
    type HeuristicallyOrderedSuccessors<'s> = S;

    #[inline]
    fn successors(&self, &position: &u64) -> S {
        S::of(position)
    }

    #[inline]
    fn successors_in_heuristic_ordered(&self, &position: &u64) -> S {
        S::of(position)
    }

    fn solver_with_stats<'s, C: 's + StatsCollector>(
        &'s self,
        stats: C,
    ) -> Box<dyn SolverForSimpleGame<Game = Self, StatsCollector = C> + 's> {
        Box::new(DefSolver {
            solver: Solver::new(self, Transpositions::default(), (), PreserveGeneratedOrder, stats),
        })
    }
}
