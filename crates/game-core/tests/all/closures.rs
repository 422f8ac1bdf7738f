//! The macros end a closure's loops early, and change nothing else.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use game_core::{Game, Minimax, Moves, Outcome, Step, scored, solve, win_lose};

#[test]
fn a_loop_ends_at_the_first_winning_move() {
    let turns = AtomicU64::new(0);
    let game = win_lose!(1_000_000_u64, |&heap, takes| {
        let mut left = 0;
        while left < heap {
            turns.fetch_add(1, Relaxed);
            match left % 2 {
                0 => takes.add(left, Step::to(left)),
                _ => takes.add(left, Step::to(0)),
            }
            left += 1;
        }
    });
    assert_eq!(game_core::Negamax::new(&game).solve().unwrap().value(), Outcome::Win);
    assert!(turns.into_inner() < 1000);
}

#[test]
fn inner_closures_and_functions_are_left_alone() {
    fn add_all(heap: u32, moves: &mut Moves<'_, u32, u32, i64>) -> bool {
        for take in 5..=heap.min(6) {
            moves.add(take, Step::to(heap - take).gain(3));
        }
        true
    }
    let game = scored!(900_u32, move |&heap, moves: &mut Moves<'_, u32, u32, i64>| {
        let mut add_up_to = |most: u32| {
            for take in 1..=heap.min(most) {
                moves.add(take, Step::to(heap - take).gain((heap % 7).into()));
            }
            most
        };
        assert_eq!(add_up_to(2), 2);
        'takes: for take in 3..5 {
            if take > heap {
                break 'takes;
            }
            moves.add(take, Step::to(heap - take).gain(-1));
        }
        assert!(add_all(heap, moves));
    });
    let mut margins = vec![0_i64];
    for heap in 1..=game.start() as usize {
        let gain = |take| [heap as i64 % 7, -1, 3][(take - 1) / 2];
        let worths = (1..=heap.min(6)).map(|take| gain(take) - margins[heap - take]);
        margins.push(worths.max().unwrap());
    }
    assert_eq!(solve(&game).unwrap().value(), margins[900]);
    assert_eq!(Minimax::new(&game).solve().unwrap().value(), margins[900]);
}
