//! The macros end a closure's loops early, and change nothing else.

use std::cell::RefCell;
use std::ops::ControlFlow;

use game_core::{Game, Moves, Negamax, Outcome, Step, scored, solve, win_lose};

#[test]
fn a_loop_ends_once_the_engine_has_enough() {
    // Its second iteration would panic.
    let lefts = [0];
    let game = win_lose!(9_u64, |&heap, takes| {
        let mut place = 0;
        while place < heap.min(2) as usize {
            match lefts.iter().map(|left| left + lefts[place]).max() {
                Some(left) => takes.add(place, Step::to(left)),
                None => takes.add(place, Step::to(0)),
            }
            place += 1;
        }
    });
    assert!(game.moves(&9, |_| ControlFlow::Break(())).is_break());
}

#[test]
fn a_closure_with_effects_runs_to_its_end() {
    for start in 0..30_u32 {
        let seen = RefCell::new(Vec::new());
        let game = win_lose!(start, |&heap, moves| {
            for take in [1, 2, 2, 3] {
                if take <= heap && !seen.borrow().contains(&take) {
                    seen.borrow_mut().push(take);
                    moves.add(take, Step::to(heap - take));
                }
            }
            seen.borrow_mut().clear();
        });
        assert_eq!(Negamax::new(&game).solve().unwrap().value(), Outcome::win_if(start % 4 != 0));
    }
}

#[test]
fn the_arguments_of_an_outer_macro_keep_their_grouping() {
    macro_rules! paying {
        ($heap:expr, $fee:expr) => {
            [
                solve(&scored!($heap * 2, |&heap, moves| {
                    for take in 1..=heap.min(1) {
                        moves.add(take, Step::to(0).gain(-$fee * heap));
                    }
                }))
                .unwrap()
                .value(),
                solve(&scored!($heap * 2, |&heap, moves| {
                    for take in 1..=heap.min(1) {
                        moves.add(take, Step::to(0).gain(heap));
                    }
                }))
                .unwrap()
                .value(),
            ]
        };
    }
    assert_eq!(paying!(2_i64 + 3, 1 + 2), [-30, 10]);
}

#[test]
fn an_inner_closure_and_another_thing_called_moves_are_left_alone() {
    struct Takes<'a, 'm>(&'a mut Moves<'m, u32, u32, Outcome>);
    impl Takes<'_, '_> {
        fn add(&mut self, take: u32, left: u32) {
            self.0.add(take, Step::to(left));
        }
    }
    let shadowing = win_lose!(901_u32, |&heap, moves| {
        let mut moves = Takes(moves);
        for take in 1..=heap.min(3) {
            moves.add(take, heap - take);
        }
    });
    let nested = win_lose!(900_u32, move |&heap, moves: &mut Moves<'_, u32, u32, Outcome>| {
        let _ = [1, 3].iter().all(|&least| {
            for take in least..=heap.min(least + 1).min(3) {
                moves.add(take, Step::to(heap - take));
            }
            true
        });
    });
    assert_eq!(solve(&shadowing).unwrap().value(), Outcome::Win);
    assert_eq!(solve(&nested).unwrap().value(), Outcome::Loss);
}
