//! The search that orders its moves, on games that are large enough for that and for threads.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use game_core::{
    Cancel, Candidate, Error, Game, Impartial, Limits, Minimax, Opaque, Outcome, Planner,
    Retrograde, Solution, Step, Value, scored, win_lose,
};
use rayon::ThreadPoolBuilder;

const ORDERED: &str = "The search ordered the moves itself";

/// Layers of positions with random moves downwards, some of them extra turns, and random ends.
struct Maze<V> {
    seed: u64,
    layers: u32,
    /// One move in so many leads up again, unless it is 0.
    moves_to_a_return: u64,
    values: fn(u64) -> V,
}

const WIDTH: u64 = 6000;

fn outcome(bits: u64) -> Outcome {
    [Outcome::Loss, Outcome::Loss, Outcome::Draw, Outcome::Win][bits as usize % 4]
}

fn margin(bits: u64) -> i32 {
    (bits % 7) as i32 - 3
}

impl<V> Maze<V> {
    fn bits(&self, (layer, place): (u32, u32), salt: u32) -> u64 {
        let mut bits = self.seed << 48 ^ u64::from(layer) << 40 ^ u64::from(salt) << 32;
        bits ^= u64::from(place);
        for _ in 0..3 {
            bits = (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        bits >> 16
    }
}

impl<V: Value> Game for Maze<V> {
    type Position = (u32, u32);
    type Move = u32;
    type Value = V;

    fn start(&self) -> (u32, u32) {
        (self.layers, 0)
    }
    fn moves(
        &self,
        &at: &(u32, u32),
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..=if at.0 == 0 { 0 } else { 2 + self.bits(at, 0) as u32 % 3 }).try_for_each(visit)
    }
    fn play(&self, &at: &(u32, u32), &mv: &u32) -> Step<(u32, u32), V> {
        let [target, way, gain] = [0, 8, 16].map(|salt| self.bits(at, mv + salt));
        let returns = way.checked_rem(self.moves_to_a_return) == Some(0);
        let layer = if returns { self.layers.min(at.0 + 2) } else { at.0 - 1 };
        let gain = (self.values)(gain).margin().unwrap_or(0);
        let gain = V::from_number(gain).expect("it is small");
        Step::new((layer, (target % WIDTH) as u32), gain, way % 11 == 1)
    }
    fn end(&self, &at: &(u32, u32)) -> V {
        (self.values)(self.bits(at, 0))
    }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn told<G: Game>(solution: &Solution<'_, G>) -> String {
    solution.explain().to_string()
}

/// Holds a `solver` to the `oracle`, at the start and at later positions. It returns the explanation.
fn compare<V: Value>(
    game: &Maze<V>,
    oracle: &mut Solution<'_, Maze<V>>,
    (solver, limits, threads): (&str, &Limits, usize),
) -> String {
    let asked: Vec<_> = (0..12).map(|place| (game.layers - place % 4, place)).collect();
    let (values, best, told) = on_threads(threads, || {
        let mut solution = Planner::new(game).solver(solver).limits(limits).solve().unwrap();
        let values: Vec<_> = asked.iter().map(|at| solution.value_of(at)).collect();
        (values, solution.best_moves(), told(&solution))
    });
    let expected: Vec<_> = asked.iter().map(|at| oracle.value_of(at)).collect();
    assert_eq!(values, expected, "seed {}: {told}", game.seed);
    if game.moves_to_a_return == 0 {
        assert_eq!(best, oracle.best_moves(), "seed {}: {told}", game.seed);
    }
    told
}

fn agrees_with_minimax<V: Value>(values: fn(u64) -> V, layers: u32, solver: &str) {
    for threads in [1, 2, 8] {
        let runs = (0..3).map(|seed| {
            let game = Maze { seed, layers, moves_to_a_return: 0, values };
            let mut oracle = Minimax::new(&game).solve().unwrap();
            compare(&game, &mut oracle, (solver, &Limits::new(), threads))
        });
        let all: String = runs.collect();
        let ran_on = if threads == 1 { "one thread".into() } else { format!("{threads} threads") };
        // Either verdict shows that its own order has run.
        let has_run = |verdict| all.contains(&format!("{verdict}. It ran on {ran_on}"));
        assert!(has_run(ORDERED) || has_run("did better than its own"), "{all}");
    }
}

#[test]
fn outcomes_with_draws_and_extra_turns_are_those_of_minimax() {
    agrees_with_minimax(outcome, 50, "negamax");
}

#[test]
fn margins_are_those_of_minimax() {
    agrees_with_minimax(margin, 30, "alpha-beta");
}

#[test]
fn a_table_that_is_too_small_changes_no_value() {
    let game = Maze { seed: 3, layers: 24, moves_to_a_return: 0, values: margin };
    let mut oracle = Minimax::new(&game).solve().unwrap();
    let free = Planner::new(&game).solver("alpha-beta").solve().unwrap().stats().peak_bytes();
    for threads in [1, 2, 8] {
        let little = Limits::new().memory(free / 3);
        let told = compare(&game, &mut oracle, ("alpha-beta", &little, threads));
        assert!(told.contains("The search"), "{told}");
    }
}

#[test]
fn outcomes_with_cycles_are_those_of_retrograde() {
    for (seed, threads) in (0..6).zip([1, 2, 8].into_iter().cycle()) {
        let moves_to_a_return = [40, 4000][seed as usize % 2];
        let game = Maze { seed, layers: 40, moves_to_a_return, values: outcome };
        let mut oracle = Retrograde::new(&game).solve().unwrap();
        let answers = on_threads(threads, || {
            let mut solution = Planner::among(&game, Candidate::engines_on_all_cores()).solve()?;
            (0..12).map(|place| solution.value_of(&(40, place))).collect::<Result<Vec<_>, _>>()
        });
        assert_eq!(answers, (0..12).map(|place| oracle.value_of(&(40, place))).collect());
    }
}

/// Lay a domino either way on the free cells. A row takes eight bits.
struct Cram {
    rows: u32,
    columns: u32,
}

impl Game for Cram {
    type Position = u64;
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> u64 {
        (0..self.rows).map(|row| ((1 << self.columns) - 1) << (8 * row)).sum()
    }
    fn moves(&self, free: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        let dominoes = (0..8 * self.rows).flat_map(|cell| [3 << cell, 0x101 << cell]);
        dominoes.filter(|domino| domino & !free == 0).try_for_each(visit)
    }
    fn play(&self, free: &u64, domino: &u64) -> Step<u64, Outcome> {
        Step::to(free ^ domino)
    }
    fn end(&self, _: &u64) -> Outcome {
        Outcome::Loss
    }
}

impl Impartial for Cram {
    fn split(&self, &free: &u64) -> Option<[u64; 2]> {
        let (mut part, mut grown) = (0, free & free.wrapping_neg());
        while grown != part {
            part = grown;
            grown = (part | part << 1 | part >> 1 | part << 8 | part >> 8) & free;
        }
        (part != free).then_some([part, free ^ part])
    }
}

/// The values are from Lemoine and Viennot, "Nimbers are inevitable".
#[test]
fn the_largest_part_is_searched_against_the_others() -> Result<(), Error> {
    for (rows, columns, grundy) in [(4, 5, 2), (3, 6, 4), (3, 7, 1), (4, 6, 0)] {
        let game = Cram { rows, columns };
        let mut solution = Planner::new(&game).prefer(Candidate::impartial()).solve()?;
        assert_eq!(solution.grundy_of(&game.start())?, Some(grundy));
        let mut plain = Planner::new(&game).solver("negamax").solve()?;
        assert_eq!(solution.best_moves()?, plain.best_moves()?);
        // On a smaller board, valuing all parts may finish first.
        assert!(rows * columns < 24 || told(&solution).contains("Only small parts"));
    }
    Ok(())
}

#[test]
fn a_winning_move_is_found_among_thousands_without_searching_them() {
    let looks = AtomicU64::new(0);
    let euclid = win_lose(Opaque((3_u32, 60001_u32)), |&Opaque((low, high)), moves| {
        for times in 1..=(high - 1) / low {
            looks.fetch_add(1, Relaxed);
            let rest = high - times * low;
            moves.add(times, Step::to(Opaque((low.min(rest), low.max(rest)))));
            if moves.is_enough() {
                return;
            }
        }
    });
    assert_eq!(game_core::solve(&euclid).unwrap().value(), Outcome::Win);
    assert!(looks.into_inner() < 1_000_000);
}

#[test]
fn a_fault_that_only_the_new_order_meets_changes_nothing() {
    let cram = Cram { rows: 4, columns: 6 };
    for fault in [|| panic!("no such board"), || game_core::raise(Error::broken(&0, "no rule"))] {
        // The first move wins, and the second has no replies that can be counted.
        let game = win_lose(Opaque(u64::MAX), |&Opaque(free), moves| match free {
            u64::MAX => [cram.start(), 1 << 63]
                .into_iter()
                .for_each(|to| moves.add(to, Step::to(Opaque(to)))),
            0x8000_0000_0000_0000 => fault(),
            _ => drop(cram.moves(&free, |domino| {
                moves.add(domino, Step::to(Opaque(free ^ domino)));
                ControlFlow::Continue(())
            })),
        });
        let solution = game_core::solve(&game).unwrap();
        assert_eq!(solution.value(), Outcome::Win);
        assert!(told(&solution).contains("since its own met a fault"), "{}", told(&solution));
    }
}

#[test]
fn limits_hold_on_all_cores() {
    let game = Cram { rows: 7, columns: 7 };
    let solve = |limits: Limits| {
        on_threads(4, || Planner::new(&game).solver("negamax").limits(&limits).solve().err())
    };
    assert_eq!(solve(Limits::new().time(Duration::from_millis(300))), Some(Error::TimeLimit));
    let cancel = Cancel::new();
    let limits = Limits::new().cancel(&cancel).progress(move |progress| {
        if progress.done() > 50_000 {
            cancel.cancel();
        }
    });
    assert_eq!(solve(limits), Some(Error::Cancelled));
}

/// Take a number and score it. Rules like these may claim any `bounds`.
struct Picks {
    count: u32,
    bounds: fn(i64) -> RangeInclusive<i64>,
}

impl Game for Picks {
    type Position = Opaque<u32>;
    type Move = u32;
    type Value = i64;

    fn start(&self) -> Opaque<u32> {
        Opaque((1 << self.count) - 1)
    }
    fn moves(
        &self,
        left: &Opaque<u32>,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..self.count).filter(|number| left.0 >> number & 1 == 1).try_for_each(visit)
    }
    fn play(&self, left: &Opaque<u32>, number: &u32) -> Step<Opaque<u32>, i64> {
        Step::to(Opaque(left.0 ^ 1 << number)).gain(i64::from(number % 3))
    }
    fn end(&self, _: &Opaque<u32>) -> i64 {
        0
    }
    fn value_bounds(&self, left: &Opaque<u32>) -> Option<RangeInclusive<i64>> {
        Some((self.bounds)(left.count_ones().into()))
    }
}

#[test]
fn the_planner_chooses_alpha_beta_where_a_search_of_every_position_cannot_finish() {
    let game = Picks { count: 27, bounds: |_| 0..=2 };
    let solution = Planner::new(&game).limits(&Limits::new().memory(64 << 20)).solve().unwrap();
    let explanation = solution.explain();
    assert_eq!((solution.value(), explanation.chosen().unwrap().solver()), (1, "alpha-beta"));
}

#[test]
fn false_bounds_are_not_trusted_by_default() {
    let everywhere = |left| if left % 2 == 0 { 2..=2 } else { -5..=5 };
    let near_the_start = |left| if left == 18 { 9..=9 } else { 0..=2 };
    for bounds in [everywhere, near_the_start] {
        let game = Picks { count: 19, bounds };
        let expected = Minimax::new(&game).solve().unwrap().value();
        assert_eq!(game_core::solve(&game).unwrap().value(), expected);
    }
}

#[test]
fn a_row_of_coins_keeps_the_plain_search() {
    let coins: Vec<i64> = (0..900).map(|place| place * 7919 % 101).collect();
    let game = scored(Opaque((0, coins.len())), |&Opaque((i, j)), moves| {
        if i < j {
            moves.add(0, Step::to(Opaque((i + 1, j))).gain(coins[i]));
            moves.add(1, Step::to(Opaque((i, j - 1))).gain(coins[j - 1]));
        }
    });
    let explanation = game_core::solve(&game).unwrap().explain();
    assert_eq!(explanation.chosen().unwrap().solver(), "negamax");
}

/// Take any number from one of two heaps.
struct Nim(u32, u32);

impl Game for Nim {
    type Position = (u32, u32);
    type Move = (u32, u32);
    type Value = Outcome;

    fn start(&self) -> (u32, u32) {
        (self.0, self.1)
    }
    fn moves(
        &self,
        &(a, b): &(u32, u32),
        visit: impl FnMut((u32, u32)) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..a).map(|a| (a, b)).chain((0..b).map(|b| (a, b))).try_for_each(visit)
    }
    fn play(&self, _: &(u32, u32), &next: &(u32, u32)) -> Step<(u32, u32), Outcome> {
        Step::to(next)
    }
    fn end(&self, _: &(u32, u32)) -> Outcome {
        Outcome::Loss
    }
}

impl Impartial for Nim {
    fn split(&self, &(a, b): &(u32, u32)) -> Option<[(u32, u32); 2]> {
        (a > 0 && b > 0).then_some([(a, 0), (b, 0)])
    }
}

#[test]
fn large_heaps_are_valued_whole() {
    let game = Nim(2500, 3000);
    let mut solution = Planner::new(&game).prefer(Candidate::impartial()).solve().unwrap();
    assert_eq!(solution.grundy_of(&game.start()), Ok(Some(0x9C4 ^ 0xBB8)));
    assert!(!told(&solution).contains("Only small parts"));
}

#[test]
fn an_endless_line_of_the_new_order_is_left_soon() {
    // The first move leads down a long line that wins, and the second, with fewer replies, up for ever.
    let game = win_lose(Opaque(0_i64), |&Opaque(at), moves| {
        let nexts = match at {
            0 => vec![-30_000, 1],
            -1 => vec![],
            1.. => vec![at + 1],
            _ => vec![at + 1; 2],
        };
        for next in nexts {
            moves.add((), Step::to(Opaque(next)));
        }
    });
    let game = game.end(|_| Outcome::Win);
    let solution =
        game_core::Negamax::new(&game).limits(&Limits::new().memory(1 << 30)).solve().unwrap();
    assert_eq!(solution.value(), Outcome::Win);
    assert!(solution.stats().peak_bytes() < 16 << 20);
}

#[test]
fn a_panic_in_a_small_part_leaves_no_false_value_behind() {
    struct Once(Cram, AtomicU64);

    impl Game for Once {
        type Position = u64;
        type Move = u64;
        type Value = Outcome;

        fn start(&self) -> u64 {
            self.0.start()
        }
        fn moves(&self, free: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
            self.0.moves(free, visit)
        }
        fn play(&self, free: &u64, domino: &u64) -> Step<u64, Outcome> {
            assert!(free.count_ones() > 4 || self.1.fetch_sub(1, Relaxed) != 1, "once");
            self.0.play(free, domino)
        }
        fn end(&self, _: &u64) -> Outcome {
            Outcome::Loss
        }
    }

    let split = |game: &Once, free: &u64| game.0.split(free).map(Vec::from);
    for plays in (1..40).map(|step| 97 * step) {
        let game = Once(Cram { rows: 3, columns: 6 }, u64::MAX.into());
        let mut solution =
            Planner::new(&game).prefer(Candidate::of_split(split)).start(0).solve().unwrap();
        game.1.store(plays, Relaxed);
        let mut ask = || solution.grundy_of(&game.start());
        let first = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut ask));
        game.1.store(u64::MAX, Relaxed);
        assert_eq!(first.unwrap_or_else(|_| ask()), Ok(Some(4)), "{plays}");
    }
}

/// Two heaps, from either of which a move takes 1, 3 or 4.
struct LongHeaps;

impl Game for LongHeaps {
    type Position = [u32; 2];
    type Move = [u32; 2];
    type Value = Outcome;

    fn start(&self) -> [u32; 2] {
        [300_000, 200_001]
    }
    fn moves(
        &self,
        &[a, b]: &[u32; 2],
        visit: impl FnMut([u32; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let rests =
            |heap: u32| [1, 3, 4].into_iter().filter_map(move |take| heap.checked_sub(take));
        rests(a).map(|a| [a, b]).chain(rests(b).map(|b| [a, b])).try_for_each(visit)
    }
    fn play(&self, _: &[u32; 2], &next: &[u32; 2]) -> Step<[u32; 2], Outcome> {
        Step::to(next)
    }
    fn end(&self, _: &[u32; 2]) -> Outcome {
        Outcome::Loss
    }
}

impl Impartial for LongHeaps {
    fn split(&self, &[a, b]: &[u32; 2]) -> Option<[[u32; 2]; 2]> {
        (b > 0).then_some([[a, 0], [b, 0]])
    }
}

#[test]
fn the_split_of_a_very_long_game_is_tested_and_used() -> Result<(), Error> {
    let planner = Planner::new(&LongHeaps).limits(&Limits::new().memory(1 << 28));
    let mut solution = planner.prefer(Candidate::impartial()).solve()?;
    // The values have the period 0 1 0 1 2 3 2.
    assert_eq!(solution.grundy_of(&LongHeaps.start())?, Some(1 ^ 2));
    assert!(!told(&solution).contains("not used"));
    Ok(())
}
