//! `Tabulate` against `Minimax`, on random grids.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use game_core::{
    Error, Game, Grid, Limits, Minimax, Negamax, Outcome, Point, Scope, Solution, Step, Tabulate,
    Value, check_grid_rules,
};
use proptest::prelude::*;

use crate::common::seeded;

/// Jumps in a box with holes. Which jumps a cell has, and what they do, depend on its noise.
#[derive(Clone, Debug)]
struct Board<P, V> {
    corners: [P; 2],
    start: P,
    jumps: Vec<Vec<i128>>,
    seed: u64,
    /// One cell in this many is a hole.
    holes: u64,
    /// Whether moves that leave the positions are left in.
    is_careless: bool,
    step: fn(P, u64) -> Step<P, V>,
    end: fn(u64) -> V,
}

impl<P: Point, V: Value> Board<P, V> {
    fn noise(&self, cell: &P, salt: usize) -> u64 {
        let mix = |noise: u64, number: i128| {
            (noise ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
        };
        cell.coordinates().into_iter().chain([salt as i128, 0]).fold(self.seed, mix) >> 8
    }

    fn has(&self, cell: &P) -> bool {
        let [low, high] = self.corners.map(|corner| corner.coordinates());
        let is_inside = cell
            .coordinates()
            .iter()
            .enumerate()
            .all(|(axis, number)| (low[axis]..=high[axis]).contains(number));
        is_inside && (*cell == self.start || !self.noise(cell, 99).is_multiple_of(self.holes))
    }

    fn target(&self, cell: &P, jump: usize) -> Option<P> {
        P::from_coordinates(
            &cell
                .coordinates()
                .iter()
                .zip(&self.jumps[jump])
                .map(|(from, by)| from + by)
                .collect::<Vec<_>>(),
        )
    }
}

impl<P: Point, V: Value> Game for Board<P, V> {
    type Position = P;
    type Move = usize;
    type Value = V;

    fn start(&self) -> P {
        self.start
    }
    fn moves(&self, cell: &P, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        assert!(self.has(cell), "the rules see {cell:?}");
        let is_legal = |&jump: &usize| {
            let noise = self.noise(cell, jump);
            let strays = self.is_careless && noise % 7 == 1;
            !noise.is_multiple_of(5)
                && self.target(cell, jump).is_some_and(|to| strays || self.has(&to))
        };
        (0..self.jumps.len()).filter(is_legal).try_for_each(visit)
    }
    fn play(&self, cell: &P, &jump: &usize) -> Step<P, V> {
        let noise = self.noise(cell, 50 + jump);
        let step = (self.step)(self.target(cell, jump).unwrap(), noise / 4);
        if noise.is_multiple_of(4) { step.again() } else { step }
    }
    fn end(&self, cell: &P) -> V {
        (self.end)(self.noise(cell, 98))
    }
}

impl<P: Point, V: Value> Grid for Board<P, V> {
    fn corners(&self) -> [P; 2] {
        self.corners
    }
    fn is_position(&self, cell: &P) -> bool {
        self.has(cell)
    }
}

/// Boards on which a weighted sum of the coordinates falls with every jump, so that play ends.
fn boards<P: Point, V: Value>(
    axes: &[(i128, i128)],
    step: fn(P, u64) -> Step<P, V>,
    end: fn(u64) -> V,
) -> impl Strategy<Value = Board<P, V>> + use<P, V> {
    let ranges: Vec<_> =
        axes.iter().map(|&(low, high)| [low..=high, low..=high, low..=high]).collect();
    let vector = prop::collection::vec(-3..=3_i128, axes.len());
    let jumps = prop::collection::vec(vector.clone(), 1..6);
    (ranges, vector, jumps, any::<u64>(), prop::sample::select(&[6, u64::MAX][..])).prop_map(
        move |(mut axes, weights, jumps, seed, holes)| {
            for axis in &mut axes {
                axis.sort_unstable();
            }
            let point = |which: usize| {
                P::from_coordinates(&axes.iter().map(|axis| axis[which]).collect::<Vec<_>>())
                    .unwrap()
            };
            let falling = jumps.into_iter().filter_map(|jump| {
                let sign = jump
                    .iter()
                    .zip(&weights)
                    .map(|(by, weight)| by * weight)
                    .sum::<i128>()
                    .signum();
                (sign != 0).then(|| jump.iter().map(|by| -sign * by).collect())
            });
            Board {
                corners: [point(0), point(2)],
                start: point(1),
                jumps: falling.collect(),
                seed,
                holes,
                is_careless: false,
                step,
                end,
            }
        },
    )
}

fn scored<P: Point>(axes: &[(i128, i128)]) -> impl Strategy<Value = Board<P, i64>> + use<P> {
    boards(axes, |to, noise| Step::to(to).gain(noise as i64 % 9 - 4), |noise| noise as i64 % 3 - 1)
}

fn won_or_lost<P: Point>(
    axes: &[(i128, i128)],
) -> impl Strategy<Value = Board<P, Outcome>> + use<P> {
    boards(
        axes,
        |to, _| Step::to(to),
        |noise| [Outcome::Loss, Outcome::Loss, Outcome::Draw, Outcome::Win][noise as usize % 4],
    )
}

fn all_values<G: Game>(solution: &mut Solution<'_, G>) -> Vec<(G::Position, G::Value)> {
    let mut values = Vec::new();
    let listed = solution.for_each_position(|entry| {
        values.push((entry.position().clone(), entry.value()));
        ControlFlow::Continue(())
    });
    listed.map(|()| values).unwrap()
}

fn cells<P: Point, V: Value>(board: &Board<P, V>) -> Vec<P> {
    let [low, high] = board.corners.map(|corner| corner.coordinates());
    let all = low.iter().zip(high).fold(vec![vec![]], |all: Vec<Vec<i128>>, (&low, high)| {
        all.iter()
            .flat_map(|start| (low..=high).map(move |last| [&start[..], &[last]].concat()))
            .collect()
    });
    all.iter().filter_map(|cell| P::from_coordinates(cell)).filter(|cell| board.has(cell)).collect()
}

fn assert_agrees<P: Point, V: Value>(board: &Board<P, V>) {
    let mut reference = Minimax::new(board).solve().unwrap();
    let mut solution = Tabulate::new(board).solve().unwrap();
    assert_eq!(
        (solution.value(), solution.best_moves()),
        (reference.value(), reference.best_moves())
    );
    let moves = |solution: &mut Solution<'_, Board<P, V>>| {
        solution.line().unwrap().iter().map(|ply| *ply.mv()).collect::<Vec<_>>()
    };
    assert_eq!(moves(&mut solution), moves(&mut reference));

    let expected: HashSet<_> =
        cells(board).into_iter().map(|cell| (cell, reference.value_of(&cell).unwrap())).collect();
    let listed = all_values(&mut solution);
    assert_eq!((listed.len(), solution.scope()), (expected.len(), Scope::Grid));
    assert_eq!(listed.into_iter().collect::<HashSet<_>>(), expected);
}

/// A cell's value by trying every line, or `None` if one of them strays or overflows.
fn brute_force<P: Point>(
    board: &Board<P, i32>,
    cell: &P,
    known: &mut std::collections::HashMap<P, Option<i32>>,
) -> Option<i32> {
    if !board.has(cell) {
        return None;
    }
    if let Some(&value) = known.get(cell) {
        return value;
    }
    let mut values = Vec::new();
    let _ = board.moves(cell, |jump| {
        let step = board.play(cell, &jump);
        let next = brute_force(board, step.next(), known);
        values.push(next.and_then(|next| {
            step.points().checked_add(if step.is_again() { next } else { -next })
        }));
        ControlFlow::Continue(())
    });
    let best = values
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .map(|values| values.into_iter().max().unwrap_or(board.end(cell)));
    *known.entry(*cell).or_insert(best.filter(|&best| best > i32::MIN))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn one_axis(board in scored::<i16>(&[(-150, 150)])) {
        assert_agrees(&board);
    }

    #[test]
    fn two_axes(points in scored::<(i8, u64)>(&[(-20, 20), (0, 30)]), plain in won_or_lost::<[u8; 2]>(&[(230, 255), (0, 30)])) {
        assert_agrees(&points);
        assert_agrees(&plain);
        check_grid_rules(&plain)?;
    }

    #[test]
    fn three_axes(board in scored::<(i32, bool, usize)>(&[(-12, 12), (0, 1), (0, 20)])) {
        assert_agrees(&board);
    }

    #[test]
    fn a_cell_that_strays_or_overflows_is_an_error_only_when_asked_for(
        board in boards(&[(-9, 9), (-9, 9)], |to: [i64; 2], noise| Step::to(to).gain(noise as i32 >> if noise % 3 == 0 { 0 } else { 28 }), |_| 0),
        is_careless: bool,
    ) {
        let board = Board { is_careless, ..board };
        let known = &mut std::collections::HashMap::new();
        let solution = Tabulate::new(&board).solve();
        assert_eq!(solution.as_ref().ok().map(Solution::value), brute_force(&board, &board.start, known));
        let Ok(mut solution) = solution else { return Ok(()) };
        for cell in cells(&board) {
            match solution.value_of(&cell) {
                Ok(value) => assert_eq!(Some(value), brute_force(&board, &cell, known)),
                Err(error) => {
                    assert_eq!(brute_force(&board, &cell, known), None);
                    assert!(matches!(error, Error::Overflow { .. } | Error::BrokenRules { mv: Some(_), .. }), "{error}");
                }
            }
        }
        assert_eq!(all_values(&mut solution).len(), cells(&board).iter().filter_map(|cell| brute_force(&board, cell, known)).count());
    }
}

/// From each number below `self.0.len()` to those listed there, `self.1` times over.
struct Listed(&'static [&'static [u8]], u64);

impl Game for Listed {
    type Position = u8;
    type Move = u8;
    type Value = i32;

    fn start(&self) -> u8 {
        1
    }
    fn moves(&self, &from: &u8, mut visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        self.0[usize::from(from)].iter().try_for_each(|&to| (0..self.1).try_for_each(|_| visit(to)))
    }
    fn play(&self, _: &u8, &to: &u8) -> Step<u8, i32> {
        Step::to(to).gain(1)
    }
    fn end(&self, _: &u8) -> i32 {
        0
    }
}

impl Grid for Listed {
    fn corners(&self) -> [u8; 2] {
        [0, self.0.len() as u8 - 1]
    }
}

#[test]
fn an_error_names_the_fault_that_it_comes_from() {
    for game in [
        Listed(&[&[], &[0], &[2], &[9], &[0, 3], &[2]], 1),
        Listed(&[&[], &[0], &[5], &[9], &[0, 3], &[2]], 1),
    ] {
        let mut solution = Tabulate::new(&game).solve().unwrap();
        assert!(matches!(solution.value_of(&5), Err(Error::Cycle { .. })));
        let error = solution.value_of(&4).unwrap_err().to_string();
        assert!(
            error.starts_with(
                "in position 3, move 9: it leads to 9, which is outside the grid from 0 to 5"
            ),
            "{error}"
        );
        assert!(solution.value_of(&6).unwrap_err().to_string().contains("outside the grid"));
        assert_eq!(all_values(&mut solution), [(0, 0), (1, 1)]);
        check_grid_rules(&game).unwrap();
    }
    assert!(
        check_grid_rules(&Listed(&[&[7], &[0]], 1))
            .unwrap_err()
            .to_string()
            .contains("outside the grid")
    );
}

#[test]
fn time_runs_out_even_within_one_cell() {
    let limits = Limits::new().time(Duration::from_millis(300));
    assert_eq!(
        Tabulate::new(&Listed(&[&[], &[0]], u64::MAX)).limits(&limits).solve().unwrap_err(),
        Error::TimeLimit
    );
}

/// Take the same number from one, two or all of three heaps.
struct ThreeHeaps(u8);

impl Game for ThreeHeaps {
    type Position = [u8; 3];
    type Move = [u8; 3];
    type Value = Outcome;

    fn start(&self) -> [u8; 3] {
        [self.0; 3]
    }
    fn moves(
        &self,
        heaps: &[u8; 3],
        mut visit: impl FnMut([u8; 3]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..8_u8).try_for_each(|chosen| {
            let most = (0..3)
                .filter(|heap| chosen >> heap & 1 == 1)
                .map(|heap| heaps[heap])
                .min()
                .unwrap();
            (0..most)
                .try_for_each(|less| visit([0, 1, 2].map(|heap| (chosen >> heap & 1) * (less + 1))))
        })
    }
    fn play(&self, heaps: &[u8; 3], takes: &[u8; 3]) -> Step<[u8; 3], Outcome> {
        Step::to([0, 1, 2].map(|heap| heaps[heap] - takes[heap]))
    }
    fn end(&self, _: &[u8; 3]) -> Outcome {
        Outcome::Loss
    }
    fn canonical(&self, mut heaps: [u8; 3]) -> [u8; 3] {
        heaps.sort_unstable();
        heaps
    }
}

impl Grid for ThreeHeaps {
    fn corners(&self) -> [[u8; 3]; 2] {
        [[0; 3], self.start()]
    }
}

/// The example in the statement of Project Euler 260.
#[test]
fn the_lost_positions_of_three_heaps() {
    let lost = all_values(&mut Tabulate::new(&ThreeHeaps(100)).solve().unwrap())
        .into_iter()
        .filter(|(heaps, value)| heaps.is_sorted() && *value == Outcome::Loss);
    assert_eq!(lost.flat_map(|(heaps, _)| heaps).map(u32::from).sum::<u32>(), 173_895);
}

#[test]
fn a_search_that_pruned_lists_one_of_each_class() {
    let game = ThreeHeaps(6);
    let mut search = Negamax::new(&game).solve().unwrap();
    let listed = all_values(&mut search);
    let classes: HashSet<_> =
        listed.iter().map(|&(heaps, value)| (game.canonical(heaps), value)).collect();
    let grid = all_values(&mut Tabulate::new(&game).solve().unwrap());
    assert_eq!((listed.len(), search.scope()), (84, Scope::Reachable));
    assert_eq!(classes, grid.into_iter().filter(|(heaps, _)| heaps.is_sorted()).collect());

    let mut visited = 0;
    search
        .for_each_position(|_| {
            visited += 1;
            ControlFlow::Break(())
        })
        .unwrap();
    assert_eq!(visited, 1);
}

#[test]
fn a_row_may_cross_the_box_two_cells_at_a_time() {
    let board = Board::<(i8, u64), i64> {
        corners: [(-10, 0), (0, 6)],
        start: (0, 3),
        jumps: vec![vec![-2, -1], vec![1, 2]],
        seed: 0,
        holes: 6,
        is_careless: false,
        step: |to, noise| Step::to(to).gain(noise as i64 % 9 - 4),
        end: |_| 0,
    };
    assert_agrees(&board);
}
