//! Ranges of moves against the loops that they replace.

use std::collections::HashMap;
use std::ops::ControlFlow;

use game_core::{Limits, Outcome, Value};
use game_rules::{Backend, Moves, Number, Numbers, Rules};
use proptest::prelude::*;

use crate::common::{assert_ran, seeded};

const IN_ONE_STEP: &str = "answered in one step";

/// A loop over moves that each take k times a `step` from two heaps.
#[derive(Clone, Debug)]
struct Range {
    step: [i64; 2],
    /// Which formulas give its ends, and its gain.
    ends: (u8, u8),
    gain: u8,
    price: i64,
    is_descending: bool,
    again: bool,
    /// Which test leaves out some moves, if it is below 4.
    test: u8,
    /// Whether its moves may leave the grid.
    is_careless: bool,
}

fn range() -> impl Strategy<Value = Range> {
    let step = prop::sample::select(vec![
        [1, 0],
        [0, 1],
        [1, 1],
        [2, 0],
        [0, 3],
        [1, 2],
        [1, -1],
        [2, -3],
    ]);
    let flags = (any::<bool>(), prop::bool::weighted(0.2), 0..9_u8, prop::bool::weighted(0.1));
    (step, (0..4_u8, 0..5_u8), 0..4_u8, -9..9_i64, flags).prop_map(
        |(step, ends, gain, price, flags)| {
            let (is_descending, again, test, is_careless) = flags;
            Range { step, ends, gain, price, is_descending, again, test, is_careless }
        },
    )
}

impl Range {
    fn add<V>(
        &self,
        [a, b]: [Number; 2],
        (lens, data): ([i64; 2], &Numbers),
        moves: &mut Moves<2, V>,
        gain: impl Fn(&mut game_rules::NewMove<'_, 2, V>, Number),
    ) {
        let size = |index: Number| data.at(index) % 23 + 1;
        let low = [1.into(), 3.into(), size(a + b) / 3 + 1, b / 2 + 1][usize::from(self.ends.0)];
        let high =
            [200.into(), 7.into(), size(a) + b, a / 2 + 2, 2 * b + 1][usize::from(self.ends.1)];
        moves.for_range(low, high, |k, moves| {
            let k = if self.is_descending { low + high - k } else { k };
            let to = [a - k * self.step[0], b - k * self.step[1]];
            let is_inside = to[0].min(to[1]).ge(-i64::from(self.is_careless)) & to[1].lt(lens[1]);
            moves.when(is_inside, |moves| {
                let tests = [
                    k.ne(b),
                    k.le(a - b),
                    (data.at(to[0] + to[1] + 1) % 3).ne(0),
                    (k * k).le(a + b),
                ];
                let tests = &tests[..if self.is_descending || self.ends.0 > 1 { 3 } else { 4 }];
                moves.when(
                    tests.get(usize::from(self.test)).copied().unwrap_or(true.into()),
                    |moves| {
                        let terms = [
                            0.into(),
                            data.sum(to[0] + 1, a + 1),
                            data.at(to[1] + 1) * 2 - data.at(a),
                            to[0] * to[1] - b,
                        ];
                        gain(
                            moves.add("take", to).again_if(self.again.into()),
                            terms[usize::from(self.gain)] + k * self.price,
                        );
                    },
                );
            });
        });
    }
}

fn cells<V: Value>(rules: Rules<2, V>, lens: [i64; 2], backend: Backend) -> HashMap<[i64; 2], V> {
    let rules =
        rules.grid(lens.map(|len| 0..=len - 1)).and_then(|own| own.backend(backend)).unwrap();
    let mut solution = rules.planner().start([0, 0]).solver("tabulate").solve().unwrap();
    let mut all = HashMap::new();
    let listed = solution.for_each_position(|entry| {
        all.insert(*entry.position(), entry.value());
        ControlFlow::Continue(())
    });
    listed.unwrap();
    assert_ran(
        &solution,
        "tabulate",
        if backend == Backend::Ranges { IN_ONE_STEP } else { "interpreter" },
    );
    all
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_cell_has_the_value_that_the_loops_give(
        ranges in prop::collection::vec(range(), 1..4),
        lens in [9..70_i64, 9..40_i64],
        data in prop::collection::vec(-50..50_i64, 112),
        scale in prop::sample::select(vec![1, 1, 1 << 33]),
    ) {
        let data = Numbers::new(&data.iter().map(|item| item * scale).collect::<Vec<_>>());
        let scored = || Rules::scored([0, 0], |position @ [a, b], moves| {
            moves.when((a + b).gt(0), |moves| for range in &ranges {
                range.add(position, (lens, &data), moves, |mv, gain| _ = mv.gain(gain));
            });
        }).and_then(|rules| rules.ending(|[a, b]| a - b)).unwrap();
        prop_assert_eq!(cells(scored(), lens, Backend::Ranges), cells(scored(), lens, Backend::Interpreter));

        let draws = i64::from(scale > 1);
        let won = || Rules::win_lose([0, 0], |position @ [a, b], moves| {
            moves.when((a + b).gt(0), |moves| for range in &ranges {
                range.add(position, (lens, &data), moves, |_, _| {});
            });
        }).and_then(|rules| rules.ending(|[a, b]| (a + b) % 2 * draws - 1)).unwrap();
        prop_assert_eq!(cells(won(), lens, Backend::Ranges), cells(won(), lens, Backend::Interpreter));
    }
}

#[test]
fn a_window_is_found_again_when_the_table_goes_back() {
    let (n, most) = (1_500_000, 500);
    let row: Vec<i64> = (0..n).map(|index| index * index % 201 - 100).collect();
    let coins = Numbers::new(&row);
    let game = Rules::scored([0], |[gone], moves| {
        moves.for_range(1, (n - gone).min(most), |take, moves| {
            moves.add("take", [gone + take]).gain(coins.sum_of(gone, take) - 7);
        });
    });
    let game = game.unwrap();
    let mut solution = game.planner().limits(&Limits::new().memory(24 << 20)).solve().unwrap();
    assert_ran(&solution, "tabulate", IN_ONE_STEP);
    for gone in (0..n).step_by(149_999) {
        let mut worth = |take: i64| {
            let taken: i64 = row[gone as usize..][..take as usize].iter().sum();
            taken - 7 - solution.value_of(&[gone + take]).unwrap()
        };
        let best = (1..=most.min(n - gone)).map(&mut worth).max();
        assert_eq!(solution.value_of(&[gone]).ok(), best);
    }
}

#[test]
fn wythoffs_lost_positions_are_found_in_a_ring_of_a_few_rows() {
    let game = Rules::win_lose([2584, 1597], |[a, b], moves| {
        moves.for_range(1, a, |k, moves| _ = moves.add("a", [a - k, b]));
        moves.for_range(1, b, |k, moves| _ = moves.add("b", [a, b - k]));
        moves.for_range(1, a.min(b), |k, moves| _ = moves.add("both", [a - k, b - k]));
    });
    let game = game.unwrap();
    let mut solution = game.planner().solver("tabulate").solve().unwrap();
    assert_ran(&solution, "tabulate", "changes by (-1, -1) or (-1, 0) or (0, -1)");
    assert!(solution.stats().peak_bytes() < 1 << 20);
    // OEIS A000201 and A001950 pair 987 with 1597, and 377 with 610.
    assert_eq!(solution.value_of(&[1597, 987]), Ok(Outcome::Loss));
    assert_eq!(solution.value_of(&[1597, 986]), Ok(Outcome::Win));
    assert_eq!(solution.value_of(&[610, 377]), Ok(Outcome::Loss));
}

#[test]
fn the_record_says_why_a_loop_is_no_range() {
    let game = Rules::scored([3000], |[heap], moves| {
        moves.for_range(1, heap, |k, moves| _ = moves.add("take", [heap - k]).gain(k * k % 7));
    });
    let game = game.unwrap();
    let solution = game.planner().solver("tabulate").solve().unwrap();
    assert_ran(&solution, "tabulate", "no range, since a gain is no sum");
}
