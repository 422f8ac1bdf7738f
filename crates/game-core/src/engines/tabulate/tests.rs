//! The paths that the clock and the sample choose, forced and held to `Minimax`.

use std::ops::ControlFlow;

use rayon::ThreadPoolBuilder;

use super::plan::Sharing;
use super::table::{GridSolver, Method};
use super::window::Forced;
use crate::{Game, Grid, Limits, Meter, Minimax, Solver, Step};

type Cell = [i32; 3];

/// A token that jumps within a box. One cell has a further jump, which no sample finds.
struct Token {
    high: Cell,
    jumps: &'static [Cell],
    rare: Option<(Cell, Cell)>,
}

impl Game for Token {
    type Position = Cell;
    type Move = Cell;
    type Value = i64;

    fn start(&self) -> Cell {
        self.high
    }
    fn moves(&self, cell: &Cell, visit: impl FnMut(Cell) -> ControlFlow<()>) -> ControlFlow<()> {
        let rare = self.rare.iter().filter(|(from, _)| from == cell).map(|(_, jump)| jump);
        let targets =
            self.jumps.iter().chain(rare).map(|jump| [0, 1, 2].map(|axis| cell[axis] + jump[axis]));
        targets
            .filter(|to| (0..3).all(|axis| (0..=self.high[axis]).contains(&to[axis])))
            .try_for_each(visit)
    }
    fn play(&self, &from: &Cell, &[x, y, z]: &Cell) -> Step<Cell, i64> {
        let bonus =
            if self.rare.is_some_and(|(cell, _)| cell == from) { 50 * (from[0] - x) } else { 0 };
        Step::to([x, y, z]).gain(((x * 31 + y * 17 + z * 7) * (x + y + 3) % 23 - 9 + bonus).into())
    }
    fn end(&self, cell: &Cell) -> i64 {
        cell[1].into()
    }
}

impl Grid for Token {
    fn corners(&self) -> [Cell; 2] {
        [[0; 3], self.high]
    }
}

#[derive(Debug, PartialEq)]
enum Path {
    Alone,
    Shared(Sharing),
    Memo,
}

/// How many plans it took, and how the last was carried out.
fn solve(game: &Token, block_cells: Option<usize>) -> (usize, Path) {
    ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| {
        // So little memory that the window is a ring, and questions go back to checkpoints.
        let meter = &mut Meter::new(&Limits::new().memory(if block_cells.is_some() {
            200_000
        } else {
            1 << 22
        }));
        let mut table =
            GridSolver::new(game, Forced { block_cells, is_alone: false }, meter).unwrap();
        let mut reference = Minimax::new(game).solve().unwrap();
        assert_eq!(table.value_of(game, &game.start(), meter), Ok(reference.value()));
        let path = match &table.method {
            Method::Loops(loops) if loops.window.as_ref().unwrap().shared_rounds > 0 => {
                Path::Shared(loops.plan.sharing)
            }
            Method::Loops(_) => Path::Alone,
            Method::Memo(_) => Path::Memo,
        };
        for x in (0..=game.high[0]).rev() {
            let cell = [x, x % (game.high[1] + 1), x % (game.high[2] + 1)];
            assert_eq!(table.value_of(game, &cell, meter), reference.value_of(&cell));
        }
        let mut cells = 0;
        let mut compare = |entry: crate::solving::PositionValue<'_, Token>| {
            assert_eq!(Ok(entry.value()), reference.value_of(entry.position()));
            cells += 1;
            ControlFlow::Continue(())
        };
        table.for_each_position(game, &mut compare, meter).unwrap();
        assert_eq!(cells, game.high.iter().map(|high| high + 1).product::<i32>());
        (table.plans, path)
    })
}

#[test]
fn threads_fill_a_wavefront_or_whole_slabs() {
    let high = [700, 23, 3];
    let falling =
        Token { high, jumps: &[[-1, 0, 1], [0, -2, 0], [0, 0, -1], [-3, -1, 0]], rare: None };
    for block_cells in [1, 8, 100] {
        assert_eq!(solve(&falling, Some(block_cells)), (1, Path::Shared(Sharing::Wavefront)));
    }
    let swaying = Token { high, jumps: &[[-1, 1, 0], [-1, -1, 1], [-2, 0, -1]], rare: None };
    assert_eq!(solve(&swaying, Some(4)), (1, Path::Shared(Sharing::Slabs)));
    let entangled = Token { high, jumps: &[[-1, 1, 0], [0, -1, 1], [0, 0, -1]], rare: None };
    assert_eq!(solve(&entangled, Some(4)), (1, Path::Alone));
}

#[test]
fn a_move_that_the_sample_missed_gets_a_new_plan() {
    // The last axis is long enough to be innermost, which leaves the first outermost.
    let with = |jumps, rare| Token { high: [400, 11, 15], jumps, rare: Some(([333, 5, 1], rare)) };
    let falling = &[[-1, 0, 0], [0, -1, 0]];
    assert_eq!(solve(&with(falling, [-9, 0, 0]), Some(8)), (2, Path::Shared(Sharing::Wavefront)));
    assert_eq!(solve(&with(falling, [-1, 6, 0]), Some(8)), (2, Path::Alone));
    assert_eq!(solve(&with(&[[-1, 1, 0], [-1, -1, 0]], [0, -4, 0]), Some(4)), (2, Path::Alone));
    assert_eq!(solve(&with(&[[-2, 1, 0], [1, -2, 0]], [-1, 0, 0]), None), (1, Path::Memo));
}
