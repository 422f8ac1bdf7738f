//! A game with cycles, for `Retrograde`.
//!
//! Each player has two pieces on five points, and slides one along a line to the empty point.
//! Whoever cannot move loses.
//!
//! ```text
//! 0   1
//! |\ /|
//! | 2 |
//! |/ \|
//! 3---4
//! ```

use game_core::{Error, Game, Outcome, Retrograde, Step};
use std::ops::ControlFlow;

struct PongHauKi;

/// The mover's points and the other player's, as bits.
type Board = [u8; 2];

const NEIGHBOURS: [u8; 5] = [0b01100, 0b10100, 0b11011, 0b10101, 0b01110];

fn empty_point([own, other]: Board) -> usize {
    (own | other).trailing_ones() as usize
}

impl Game for PongHauKi {
    type Position = Board;
    type Move = u8; // the point that the piece leaves
    type Value = Outcome;

    fn start(&self) -> Board {
        [0b00011, 0b11000]
    }
    fn moves(&self, &board: &Board, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        let movable = board[0] & NEIGHBOURS[empty_point(board)];
        (0..5).filter(|point| movable >> point & 1 == 1).try_for_each(visit)
    }
    fn play(&self, &board: &Board, point: &u8) -> Step<Board, Outcome> {
        Step::to([board[1], board[0] ^ 1 << point ^ 1 << empty_point(board)])
    }
    fn end(&self, _: &Board) -> Outcome {
        Outcome::Loss
    }
}

fn main() -> Result<(), Error> {
    let mut solution = Retrograde::new(&PongHauKi).solve()?;
    println!("It is a {}, over {} positions.", solution.value(), solution.stats().positions());
    let line: Vec<u8> = solution.line()?.iter().map(|ply| *ply.mv()).collect();
    println!("Pieces leave the points {line:?}, and then a position repeats.");
    Ok(())
}

#[test]
fn best_play_goes_on_for_ever() -> Result<(), Error> {
    game_core::check_rules(&PongHauKi)?;
    assert!(matches!(game_core::Negamax::new(&PongHauKi).solve(), Err(Error::Cycle { .. })));
    let mut solution = Retrograde::new(&PongHauKi).solve()?;
    assert_eq!(solution.value(), Outcome::Draw);
    // Sliding from 1 to 2 shuts in the pieces on 0 and 3.
    assert_eq!(solution.distance_of(&[0b10010, 0b01001])?, Some(1));
    main()
}
