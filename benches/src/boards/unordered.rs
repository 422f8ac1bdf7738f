//! Win/lose games with their moves in the order that first comes to mind.

use game_core::{Game, Outcome, Step, win_lose};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// What every race needs of a game.
pub(super) trait WinLose:
    Game<Value = Outcome, Position: Send + Sync> + Sync + 'static
{
}

impl<G: Game<Value = Outcome, Position: Send + Sync> + Sync + 'static> WinLose for G {}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// For each cell of a board, the cells that are one of these `steps` away.
fn neighbours(rows: i32, columns: i32, steps: &[(i32, i32)]) -> Vec<u64> {
    let near = |cell: i32| {
        let cells =
            steps.iter().map(|(down, right)| (cell / columns + down, cell % columns + right));
        let inside =
            cells.filter(|(row, column)| (0..rows).contains(row) && (0..columns).contains(column));
        inside.map(|(row, column)| 1 << (row * columns + column)).sum()
    };
    (0..rows * columns).map(near).collect()
}

const ROOK: [(i32, i32); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

/// For each vertex, those to which it has an edge.
fn random_graph(vertices: usize, density: f64, is_directed: bool) -> Vec<u64> {
    let (mut generator, mut edges) = (Xoshiro256PlusPlus::seed_from_u64(1), vec![0; vertices]);
    for from in 0..vertices {
        for to in (0..vertices).filter(|&to| to < from || is_directed && to > from) {
            if generator.random_bool(density) {
                edges[from] |= 1 << to;
                edges[to] |= u64::from(!is_directed) << from;
            }
        }
    }
    edges
}

/// Lay a domino either way.
pub(super) fn cram(rows: i32, columns: i32) -> impl WinLose {
    let near = neighbours(rows, columns, &[(0, 1), (1, 0)]);
    let pairs = near
        .iter()
        .enumerate()
        .flat_map(|(cell, &near)| bits(near).map(move |other| (cell, other)));
    let dominoes: Vec<u64> = pairs.map(|(cell, other)| 1 << cell | 1 << other).collect();
    win_lose(0_u64, move |&covered, moves| {
        for &domino in &dominoes {
            if covered & domino == 0 {
                moves.add(domino, Step::to(covered | domino));
            }
        }
    })
}

/// Move a stone onto a neighbouring one of the other player's.
pub(super) fn clobber(rows: i32, columns: i32) -> impl WinLose {
    let near = neighbours(rows, columns, &ROOK);
    let colour = |parity| {
        let cells =
            (0..rows * columns).filter(|cell| (cell / columns + cell % columns) % 2 == parity);
        cells.map(|cell| 1_u64 << cell).sum::<u64>()
    };
    win_lose((colour(0), colour(1)), move |&(own, other), moves| {
        for from in bits(own) {
            for to in bits(near[from] & other) {
                moves.add((from, to), Step::to((other ^ 1 << to, own ^ 1 << from | 1 << to)));
            }
        }
    })
}

/// Connect Four from left to right, where a full board is the second player's win.
pub(super) fn connect_four(columns: u32, rows: u32) -> impl WinLose {
    let has_four = move |stones: u64| {
        [1, rows, rows + 1, rows + 2].iter().any(|step| {
            let pairs = stones & stones >> step;
            pairs & pairs >> (2 * step) != 0
        })
    };
    let game = win_lose((0_u64, 0_u64), move |&(own, other), moves| {
        for column in (0..columns).take_while(|_| !has_four(other)) {
            let (all, bottom) = (own | other, 1 << (column * (rows + 1)));
            if all & bottom << (rows - 1) == 0 {
                moves.add(column, Step::to((other, own | (all + bottom) & !all)));
            }
        }
    });
    game.end(move |&(own, other)| {
        Outcome::win_if(!has_four(other) && own.count_ones() < other.count_ones())
    })
}

/// The position is the length of each row.
pub(super) fn chomp<const ROWS: usize>(columns: u8) -> impl WinLose {
    win_lose([columns; ROWS], |rows, moves| {
        for row in 0..ROWS {
            for column in u8::from(row == 0)..rows[row] {
                let mut next = *rows;
                next[row..].iter_mut().for_each(|len| *len = column.min(*len));
                moves.add((row, column), Step::to(next));
            }
            if moves.is_enough() {
                return;
            }
        }
    })
}

pub(super) fn nim<const HEAPS: usize>(start: [u8; HEAPS]) -> impl WinLose {
    win_lose(start, |heaps, moves| {
        for heap in 0..HEAPS {
            for take in 1..=heaps[heap] {
                let mut next = *heaps;
                next[heap] -= take;
                moves.add((heap, take), Step::to(next));
            }
            if moves.is_enough() {
                return;
            }
        }
    })
}

/// Take a vertex and its neighbours.
pub(super) fn node_kayles(vertices: usize) -> impl WinLose {
    let edges = random_graph(vertices, 0.1, false);
    win_lose((1_u64 << vertices) - 1, move |&left, moves| {
        for vertex in bits(left) {
            moves.add(vertex, Step::to(left & !edges[vertex] & !(1 << vertex)));
        }
    })
}

/// Follow an edge to a vertex that has not been visited.
pub(super) fn geography(vertices: usize) -> impl WinLose {
    let edges = random_graph(vertices, 0.1, true);
    win_lose((1_u64, 0_usize), move |&(visited, at), moves| {
        for to in bits(edges[at] & !visited) {
            moves.add(to, Step::to((visited | 1 << to, to)));
        }
    })
}

/// Colour a cell that is not next to one of the other colour. The position is the cells open to each side.
pub(super) fn snort(rows: i32, columns: i32) -> impl WinLose {
    let (near, all) = (neighbours(rows, columns, &ROOK), (1_u64 << (rows * columns)) - 1);
    win_lose((all, all), move |&(own, other), moves| {
        for cell in bits(own) {
            moves.add(cell, Step::to((other & !near[cell] & !(1 << cell), own & !(1 << cell))));
        }
    })
}

/// Each side has a knight, and no cell is visited twice.
pub(super) fn knights(rows: i32, columns: i32) -> impl WinLose {
    let jumps = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
    let (near, last) = (neighbours(rows, columns, &jumps), (rows * columns - 2) as u8);
    win_lose((1_u64 | 1 << last, 0_u8, last), move |&(visited, own, other), moves| {
        for to in bits(near[usize::from(own)] & !visited) {
            moves.add(to, Step::to((visited | 1 << to, other, to as u8)));
        }
    })
}

/// Tic-tac-toe in which both play X, and may not make a row of three. The board is a `Vec`.
pub(super) fn notakto(rows: usize, columns: usize) -> impl WinLose {
    let is_marked = move |board: &[bool], row: isize, column: isize| {
        (0..rows as isize).contains(&row)
            && (0..columns as isize).contains(&column)
            && board[row as usize * columns + column as usize]
    };
    win_lose(vec![false; rows * columns], move |board, moves| {
        for cell in (0..board.len()).filter(|&cell| !board[cell]) {
            let (row, column) = ((cell / columns) as isize, (cell % columns) as isize);
            let makes_three = [(0, 1), (1, 0), (1, 1), (1, -1)].iter().any(|(down, right)| {
                let at = |far: isize| is_marked(board, row + far * down, column + far * right);
                at(-2) && at(-1) || at(-1) && at(1) || at(1) && at(2)
            });
            if !makes_three && !moves.is_enough() {
                let mut next = board.clone();
                next[cell] = true;
                moves.add(cell, Step::to(next));
            }
        }
    })
}

/// Pawns step forward or capture aslant, and the first to cross the board wins.
pub(super) fn breakthrough(rows: i32, columns: i32) -> impl WinLose {
    let ahead = [1, -1].map(|down| neighbours(rows, columns, &[(down, 0)]));
    let aslant = [1, -1].map(|down| neighbours(rows, columns, &[(down, -1), (down, 1)]));
    let homes = [0, rows - 1].map(|row| ((1_u64 << columns) - 1) << (row * columns));
    let pawns = [homes[0] | homes[0] << columns, homes[1] | homes[1] >> columns];
    win_lose((pawns, 0_usize), move |&(pawns, side), moves| {
        let (own, other) = (pawns[side], pawns[1 - side]);
        for from in bits(own).take_while(|_| other & homes[side] == 0) {
            for to in bits((ahead[side][from] & !other | aslant[side][from]) & !own) {
                let mut next = [other & !(1 << to); 2];
                next[side] = own ^ 1 << from | 1 << to;
                moves.add((from, to), Step::to((next, 1 - side)));
            }
        }
    })
}
