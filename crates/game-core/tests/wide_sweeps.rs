//! Layers wide enough for vectors, tiles and threads, against a plain table.

use std::ops::ControlFlow;
use std::time::Duration;

use game_core::{Error, Game, Layered, Step, Sweep};
use rayon::ThreadPoolBuilder;

/// A token falls through a board whose width changes, scoring the slot that it lands on.
struct Board {
    layers: usize,
    width: fn(usize) -> usize,
    /// How far each move drops, and how far it shifts.
    jumps: &'static [(usize, isize)],
    /// A slot, and what landing on it is worth instead.
    jackpot: ((usize, usize), i32),
}

impl Game for Board {
    type Position = (usize, usize);
    type Move = (usize, usize);
    type Value = i32;

    fn start(&self) -> (usize, usize) {
        (self.layers - 1, 0)
    }
    fn moves(
        &self,
        &(layer, index): &(usize, usize),
        visit: impl FnMut((usize, usize)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let slots = self.jumps.iter().filter_map(|&(drop, shift)| {
            Some((layer.checked_sub(drop)?, index.checked_add_signed(shift)?))
        });
        slots.filter(|&(layer, index)| index < (self.width)(layer)).try_for_each(visit)
    }
    fn play(&self, _: &(usize, usize), &slot: &(usize, usize)) -> Step<(usize, usize), i32> {
        let noise = ((slot.0 << 20 | slot.1) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56;
        Step::to(slot).gain(if slot == self.jackpot.0 {
            self.jackpot.1
        } else {
            noise as i32 - 100
        })
    }
    fn end(&self, &(layer, index): &(usize, usize)) -> i32 {
        if (layer, index) == (0, 0) {
            // Only a sweep that has run for a while calls in more threads.
            std::thread::sleep(Duration::from_millis(30));
        }
        index as i32 % 7
    }
}

impl Layered for Board {
    fn layers(&self) -> usize {
        self.layers
    }
    fn width(&self, layer: usize) -> usize {
        (self.width)(layer)
    }
    fn at(&self, layer: usize, index: usize) -> Option<(usize, usize)> {
        Some((layer, index))
    }
    fn slot(&self, &slot: &(usize, usize)) -> (usize, usize) {
        slot
    }
    fn reach(&self) -> usize {
        self.jumps.iter().map(|jump| jump.0).max().unwrap()
    }
}

fn table(board: &Board) -> Vec<Vec<i32>> {
    let mut table: Vec<Vec<i32>> = Vec::new();
    for layer in 0..board.layers {
        let value = |index| {
            let mut best = None;
            let _ = board.moves(&(layer, index), |slot| {
                best = best.max(Some(board.play(&slot, &slot).points() - table[slot.0][slot.1]));
                ControlFlow::Continue(())
            });
            best.unwrap_or(board.end(&(layer, index)))
        };
        table.push((0..board.width(layer)).map(value).collect());
    }
    table
}

fn assert_matches_table(board: &Board) {
    let table = table(board);
    for threads in [1, 3] {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut solution = Sweep::new(board).solve().unwrap();
            assert_eq!(
                solution.stats().positions(),
                table.iter().map(|layer| layer.len() as u64).sum::<u64>()
            );
            for layer in [board.layers - 1, board.layers - 2, board.layers - 9] {
                assert!(
                    table[layer]
                        .iter()
                        .enumerate()
                        .all(|(index, &value)| solution.value_of(&(layer, index)) == Ok(value))
                );
            }
        });
    }
}

const NO_JACKPOT: ((usize, usize), i32) = ((0, 0), 0);

#[test]
fn moves_that_stay_near() {
    assert_matches_table(&Board {
        layers: 560,
        width: |layer| 19_000 - 3 * layer,
        jumps: &[(1, -4), (1, 4)],
        jackpot: NO_JACKPOT,
    });
    assert_matches_table(&Board {
        layers: 600,
        width: |layer| 13_000 + 5 * layer + layer % 3 * 50,
        jumps: &[(1, 1), (2, -3), (4, 16)],
        jackpot: NO_JACKPOT,
    });
}

#[test]
fn moves_that_leave_a_tile() {
    assert_matches_table(&Board {
        layers: 280,
        width: |_| 66_000,
        jumps: &[(1, 0), (1, 5)],
        jackpot: NO_JACKPOT,
    });
}

#[test]
fn a_huge_gain_inside_a_band_is_exact_or_an_error() {
    let board = |gain| Board {
        layers: 560,
        width: |_| 16_000,
        jumps: &[(1, -1), (1, 1)],
        jackpot: ((100, 9000), gain),
    };
    for gain in [2_000_000_000, -2_000_000_000] {
        let board = board(gain);
        let expected = table(&board)[559][9001];
        assert_eq!(Sweep::new(&board).solve().unwrap().value_of(&(559, 9001)), Ok(expected));
    }
    let overflows = [i32::MAX, i32::MIN]
        .map(|gain| matches!(Sweep::new(&board(gain)).solve(), Err(Error::Overflow { .. })));
    assert!(overflows.contains(&true));
}
