//! Symmetry: the eight ways to turn or flip a board are one position.

use game_core::{Error, Game, Limits, Negamax, Outcome, Step, position_graph};
use std::ops::ControlFlow;

struct TicTacToe {
    use_symmetry: bool,
}

/// The mover's cells and the other player's, as bits.
type Board = [u16; 2];

const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const TURN: [u16; 9] = [2, 5, 8, 1, 4, 7, 0, 3, 6];
const FLIP: [u16; 9] = [2, 1, 0, 5, 4, 3, 8, 7, 6];

fn has_line(cells: u16) -> bool {
    LINES.iter().any(|line| line & !cells == 0)
}

fn moved(board: Board, to: [u16; 9]) -> Board {
    board.map(|cells| (0..9).map(|cell| (cells >> cell & 1) << to[cell]).sum())
}

impl Game for TicTacToe {
    type Position = Board;
    type Move = u16;
    type Value = Outcome;

    fn start(&self) -> Board {
        [0, 0]
    }
    fn moves(
        &self,
        &[own, other]: &Board,
        visit: impl FnMut(u16) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..9).filter(|cell| !has_line(other) && (own | other) >> cell & 1 == 0).try_for_each(visit)
    }
    fn play(&self, &[own, other]: &Board, cell: &u16) -> Step<Board, Outcome> {
        Step::to([other, own | 1 << cell])
    }
    fn end(&self, &[_, other]: &Board) -> Outcome {
        if has_line(other) { Outcome::Loss } else { Outcome::Draw }
    }
    fn canonical(&self, board: Board) -> Board {
        if !self.use_symmetry {
            return board;
        }
        let turns = std::iter::successors(Some(board), |&board| Some(moved(board, TURN))).take(4);
        turns.flat_map(|board| [board, moved(board, FLIP)]).fold(board, Board::min)
    }
}

fn main() -> Result<(), Error> {
    for use_symmetry in [false, true] {
        let graph = position_graph(&TicTacToe { use_symmetry }, 10_000, &Limits::new())?;
        println!("With symmetry {use_symmetry}: {} positions.", graph.node_count());
    }
    let game = TicTacToe { use_symmetry: true };
    let mut solution = Negamax::new(&game).solve()?;
    let replies = solution.best_moves_of(&[0, 1], 9)?;
    println!("It is a {}. After a corner, the only good reply is {replies:?}.", solution.value());
    Ok(())
}

/// The split is GamesmanClassic's, and the counts by ply are OEIS A008907.
#[test]
fn the_published_counts() -> Result<(), Error> {
    let all = position_graph(&TicTacToe { use_symmetry: false }, 10_000, &Limits::new())?;
    let count = |value| all.node_weights().filter(|node| node.value() == value).count();
    assert_eq!(all.node_count(), 5478);
    assert_eq!([Outcome::Win, Outcome::Loss, Outcome::Draw].map(count), [2836, 1574, 1068]);

    let classes = position_graph(&TicTacToe { use_symmetry: true }, 765, &Limits::new())?;
    let mut by_ply = [0; 10];
    for [own, other] in classes.node_weights().map(|node| node.position()) {
        by_ply[(own | other).count_ones() as usize] += 1;
    }
    assert_eq!(by_ply, [1, 3, 12, 38, 108, 174, 204, 153, 57, 15]);
    main()
}

#[test]
fn symmetry_changes_no_reported_move() -> Result<(), Error> {
    let (plain, symmetric) = (TicTacToe { use_symmetry: false }, TicTacToe { use_symmetry: true });
    game_core::check_rules(&symmetric)?;
    let (mut expected, mut got) =
        (Negamax::new(&plain).solve()?, Negamax::new(&symmetric).solve()?);
    for node in position_graph(&plain, 10_000, &Limits::new())?.node_weights() {
        assert_eq!(got.move_values_of(node.position())?, expected.move_values_of(node.position())?);
    }
    Ok(())
}
