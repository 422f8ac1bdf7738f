//! Layers wide enough for vectors, tiles and threads, against a plain table.

use std::ops::ControlFlow;

use rayon::ThreadPoolBuilder;

use super::pace::{Forced, Taken};
use super::table::KeptLayers;
use crate::{Error, Game, Layered, Limits, Meter, Step, Sweep};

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
    fn end(&self, &(_, index): &(usize, usize)) -> i32 {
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

const CLIMBING: Forced = Forced {
    peels: Some(true),
    shares: Some(true),
    climbs: Some(true),
    stride: Some(Meter::LONGEST_STRIDE),
};

/// The values of the top layer and the one below, and the paths that led to them.
fn sweep(board: &Board, threads: usize, forced: Forced) -> Result<(Vec<i32>, Taken), Error> {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let meter = &mut Meter::new(&Limits::new());
        let mut table = KeptLayers::new(board, meter)?;
        table.forced = forced;
        let slots = [1, 2].into_iter().flat_map(|depth| {
            let layer = board.layers - depth;
            (0..board.width(layer)).map(move |index| (layer, index))
        });
        let values =
            slots.map(|slot| table.look_up(board, &slot, meter)).collect::<Result<_, _>>()?;
        Ok((values, table.taken()))
    })
}

/// Holds a sweep with each of these choices to the plain table, and returns the paths of each.
fn paths<const N: usize>(board: &Board, choices: [(usize, Forced); N]) -> [Taken; N] {
    let table = table(board);
    let expected = [&table[board.layers - 1][..], &table[board.layers - 2]].concat();
    choices.map(|(threads, forced)| {
        let (values, taken) = sweep(board, threads, forced).unwrap();
        assert!(values == expected, "{taken:?}");
        taken
    })
}

const NO_JACKPOT: ((usize, usize), i32) = ((0, 0), 0);

#[test]
fn tiles_climb_when_moves_stay_near() {
    let narrowing = Board {
        layers: 560,
        width: |layer| 19_000 - 3 * layer,
        jumps: &[(1, -4), (1, 4)],
        jackpot: NO_JACKPOT,
    };
    let ragged = Board {
        layers: 600,
        width: |layer| 13_000 + 5 * layer + layer % 3 * 50,
        jumps: &[(1, 1), (2, -3), (4, 16)],
        jackpot: NO_JACKPOT,
    };
    for board in [narrowing, ragged] {
        for taken in paths(&board, [(3, CLIMBING), (2, Forced { peels: Some(false), ..CLIMBING })])
        {
            assert_eq!((taken.climbed_bands, taken.failed_bands), (2, 0));
        }
    }
}

#[test]
fn each_choice_of_the_clock_gives_the_same_values() {
    let board =
        Board { layers: 280, width: |_| 13_000, jumps: &[(1, -1), (2, 3)], jackpot: NO_JACKPOT };
    let alone = Forced { shares: Some(false), ..CLIMBING };
    let [peeled, whole, forked, _] = paths(
        &board,
        [
            (3, alone),
            (3, Forced { peels: Some(false), stride: Some(1000), ..alone }),
            (3, Forced { climbs: Some(false), stride: Some(4096), ..CLIMBING }),
            (3, Forced::default()),
        ],
    );
    assert_eq!((peeled.peeled_layers, peeled.forked_layers, peeled.climbed_bands), (280, 0, 0));
    assert_eq!(whole.peeled_layers, 0);
    assert_eq!((forked.forked_layers, forked.climbed_bands), (280, 0));
}

#[test]
fn slow_slots_are_shared_even_in_a_narrow_layer() {
    let board =
        Board { layers: 20, width: |_| 100, jumps: &[(1, -1), (1, 1)], jackpot: NO_JACKPOT };
    let [taken] = paths(&board, [(12, Forced { stride: Some(256), ..CLIMBING })]);
    assert_eq!(taken.forked_layers, 20);
}

#[test]
fn layers_are_shared_when_moves_leave_a_tile() {
    let board =
        Board { layers: 280, width: |_| 66_000, jumps: &[(1, 0), (1, 5)], jackpot: NO_JACKPOT };
    let [taken] = paths(&board, [(3, CLIMBING)]);
    assert_eq!((taken.climbed_bands, taken.failed_bands, taken.forked_layers), (0, 1, 280));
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
        let [taken] = paths(&board(gain), [(3, CLIMBING)]);
        assert!(taken.failed_bands > 0);
    }
    let overflows = [i32::MAX, i32::MIN]
        .map(|gain| matches!(sweep(&board(gain), 3, CLIMBING), Err(Error::Overflow { .. })));
    assert!(overflows.contains(&true));
}

#[test]
fn questions_that_wander_cost_a_few_sweeps() {
    let board =
        Board { layers: 2500, width: |_| 1000, jumps: &[(1, -1), (1, 1)], jackpot: NO_JACKPOT };
    let table = table(&board);
    let mut solution = Sweep::new(&board).limits(&Limits::new().memory(1 << 30)).solve().unwrap();
    assert_eq!(solution.stats().positions(), 2500 * 1000);
    for index in (0..1000).step_by(20) {
        for (layer, values) in table.iter().enumerate() {
            assert_eq!(solution.value_of(&(layer, index)), Ok(values[index]));
        }
    }
    assert!(solution.stats().positions() <= 4 * 2500 * 1000);
}
