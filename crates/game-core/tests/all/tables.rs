//! `solve` on plain rules: when it fills a table, and what goes on solving when it cannot.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use game_core::{
    Error, Game, Limits, Minimax, Opaque, Outcome, Planner, Position, Solution, Step, check_rules,
    raise, scored, solve, win_lose,
};

fn coins(len: usize) -> Vec<i64> {
    (0..len as i64).map(|place| place * place % 101 - 40).collect()
}

fn chosen<G: Game>(solution: &Solution<'_, G>) -> String {
    solution.explain().chosen().unwrap().solver().into()
}

/// Why the table has not answered.
fn refusal<G: Game>(solution: &Solution<'_, G>) -> String {
    solution.attempts().iter().find(|attempt| attempt.solver() == "table").unwrap().reason().into()
}

fn by_table<G: Game>(game: &G) -> Result<Solution<'_, G>, Error> {
    Planner::on_this_thread(game).only("table").solve()
}

fn either_end(coins: &[i64]) -> impl Game<Position = (usize, usize), Value = i64> + Sync {
    scored!((0, coins.len()), |&(i, j), moves| {
        if i < j {
            moves.add("left", Step::to((i + 1, j)).gain(coins[i]));
            moves.add("right", Step::to((i, j - 1)).gain(coins[j - 1]));
        }
    })
}

fn either_end_dp(coins: &[i64]) -> i64 {
    let mut row = vec![0; coins.len() + 1];
    for i in (0..coins.len()).rev() {
        for j in i + 1..=coins.len() {
            row[j] = (coins[i] - row[j]).max(coins[j - 1] - row[j - 1]);
        }
    }
    row[coins.len()]
}

#[test]
fn a_long_row_gets_a_table_in_little_memory() {
    let coins = coins(1500);
    let game = either_end(&coins);
    let mut solution = Planner::new(&game).limits(&Limits::new().memory(2 << 20)).solve().unwrap();
    assert_eq!((solution.value(), chosen(&solution)), (either_end_dp(&coins), "table".into()));
    assert!(solution.explain().to_string().contains("1,127,251 cells in 1,501 rows"));
    let line = solution.line().unwrap();
    let margin: i64 = line.iter().rev().fold(0, |rest, ply| ply.gain() - rest);
    assert_eq!((line.len(), margin), (1500, solution.value()));
}

#[test]
fn a_small_or_sparse_game_is_searched() {
    assert_eq!(chosen(&solve(&either_end(&coins(13))).unwrap()), "negamax");
    let sparse = scored!(10_u64.pow(10), |&heap, moves| {
        for by in [2, 3, 5, 7].into_iter().filter(|_| heap > 0) {
            moves.add(by, Step::to(heap / by).gain((heap % by) as i64));
        }
    });
    assert_eq!(chosen(&solve(&sparse).unwrap()), "negamax");
}

#[test]
fn a_game_is_solved_from_any_position() {
    let coins = coins(300);
    let game = either_end(&coins);
    let mut solution = Planner::new(&game).start((10, 200)).solve().unwrap();
    assert_eq!(solution.value(), either_end_dp(&coins[10..200]));
    assert_eq!(solution.line().unwrap().len(), 190);
    // The pass forward has not reached this one.
    assert_eq!(solution.value_of(&(0, 300)), Ok(either_end_dp(&coins)));
    assert!(solution.explain().to_string().contains("45,451 cells"));
}

/// A win/lose game whose first move is won only at length, and whose second leads into `trouble`.
fn assert_survives(trouble: impl Fn(i64) -> Option<i64> + Sync, cause: &str) {
    const FAR: i64 = 300_000;
    let game = win_lose!((FAR, 0_i64), |&(heap, other), moves| {
        if other != 0 {
            if let Some(next) = trouble(other) {
                moves.add(0, Step::to((heap, next)));
            }
        } else if heap > 0 {
            moves.add(1, Step::to((heap - 1, 0)));
            // The search never comes to this move, since the one before wins.
            if heap < FAR - 20_000 && heap % 2 == 1 {
                moves.add(2, Step::to((heap, 1)));
            }
        }
    });
    let solution = solve(&game).unwrap();
    assert_eq!(solution.value(), Outcome::Loss);
    assert!(solution.attempts().iter().any(|own| own.solver() == "table") || cause.is_empty());
    assert!(cause.is_empty() || refusal(&solution).contains(cause), "{}", solution.explain());
}

#[test]
fn trouble_that_a_search_never_meets_ends_only_the_table() {
    assert_survives(|_| panic!("no search comes here"), "panic");
    assert_survives(|other| raise(Error::broken(&other, "no rule")), "no rule");
    assert_survives(Some, "no order");
    assert_survives(|other| Some(other + 1), "");
}

#[test]
fn a_cycle_hands_over_to_the_next_solver() {
    let game = win_lose!(5000_u32, |&place, moves| moves
        .add((), Step::to(place.checked_sub(1).unwrap_or(3))));
    let solution = solve(&game).unwrap();
    assert_eq!((solution.value(), chosen(&solution)), (Outcome::Draw, "retrograde".into()));
}

#[test]
fn canonical_is_applied_to_every_target() {
    let game = win_lose!((90_u32, 70_u32), |&(a, b), moves| {
        assert!(a <= b);
        for (x, y) in [(1, 0), (0, 1), (2, 3), (3, 2), (4, 0), (0, 4)] {
            if x <= a && y <= b {
                moves.add((x, y), Step::to((a - x, b - y)));
            }
        }
    });
    let game = game.canonical(|(a, b)| (a.min(b), a.max(b)));
    let (mut table, mut minimax) = (by_table(&game).unwrap(), Minimax::new(&game).solve().unwrap());
    for position in (0..70).flat_map(|a| (0..70).map(move |b| (a, b))) {
        assert_eq!(table.value_of(&position), minimax.value_of(&position));
    }
}

#[test]
fn margins_are_exact_up_to_an_overflow() {
    for (rich, is_exact) in [(i64::MAX - 5000, true), (-i64::MAX / 2, true), (i64::MAX, false)] {
        let game = scored!((700_usize, 600_usize), |&(a, b), moves| {
            if a > 0 {
                moves.add(
                    0,
                    Step::to((a - 1, b)).gain(if (a, b) == (300, 300) { rich } else { 1 }).again(),
                );
            }
            if b > 0 {
                moves.add(1, Step::to((a, b - 1)).gain(-1));
            }
        });
        let value = by_table(&game).map(|solution| solution.value());
        assert_eq!(matches!(value, Err(Error::Overflow { .. })), !is_exact);
        assert_eq!(value.ok(), Minimax::new(&game).solve().ok().map(|solution| solution.value()));
    }
}

#[test]
fn the_limits_hold() {
    let coins = vec![1; 400_000];
    let (game, limits) = (either_end(&coins), Limits::new().time(Duration::from_millis(100)));
    assert_eq!(Planner::new(&game).limits(&limits).solve().unwrap_err(), Error::TimeLimit);
    let endless = scored!(0_u64, |_, moves| {
        for to in 1..u64::MAX {
            moves.add(to, Step::to(to));
        }
    });
    assert!(Planner::new(&endless).limits(&limits).solve().is_err());
}

#[test]
fn a_game_that_threads_cannot_share_has_a_way_in() {
    let (calls, shared_calls) = (Cell::new(0), AtomicUsize::new(0));
    let game = scored!(50_000_u32, |&heap, moves| {
        calls.set(shared_calls.fetch_add(1, Relaxed));
        if heap > 0 {
            moves.add((), Step::to(heap - 1).gain(heap.into()));
        }
    });
    let solution = Planner::on_this_thread(&game).solve().unwrap();
    assert_eq!((solution.value(), chosen(&solution)), (25_000, "table".into()));
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Position)]
enum Last<T> {
    Nothing,
    Took(T),
    Split { low: u8, is_even: bool },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Position)]
struct Table {
    last: Last<i16>,
    left: u32,
    bonus: Option<char>,
}

#[test]
fn a_derive_gives_each_position_its_own_numbers() {
    assert_eq!((Table::AXES, Table::PACKED_BITS), (Some(6), Some(2 + 16 + 32 + 22)));
    assert_eq!(
        (<Last<String>>::AXES, <[u8; 9]>::AXES, <(u128, bool)>::PACKED_BITS),
        (None, None, None)
    );
    let lasts = [
        Last::Nothing,
        Last::Took(0),
        Last::Took(-1),
        Last::Split { low: 0, is_even: false },
        Last::Split { low: 0, is_even: true },
    ];
    let (mut cells, mut bits) = (HashSet::new(), HashSet::new());
    for (last, bonus) in lasts
        .iter()
        .flat_map(|last| [None, Some('\0'), Some('é')].map(|bonus| (last.clone(), bonus)))
    {
        let (table, mut cell) = (Table { last, left: u32::MAX, bonus }, Vec::new());
        table.write_coordinates(&mut |number| cell.push(number));
        let mut numbers = cell.iter().copied();
        assert_eq!(Table::read_coordinates(&mut || numbers.next().unwrap()).as_ref(), Some(&table));
        assert!(
            cell.len() == 6
                && cells.insert(cell)
                && bits.insert(table.packed())
                && table.packed() < 1 << 72
        );
    }
}

#[test]
fn a_vec_counts_towards_the_memory_limit_unasked() {
    let game = win_lose!((vec![0_u64; 10_000], Opaque(0_u32)), |(ballast, count), moves| {
        if **count < 1000 {
            moves.add((), Step::to((ballast.clone(), Opaque(**count + 1))));
        }
    });
    let refused = Planner::new(&game).limits(&Limits::new().memory(20 << 20)).solve();
    assert!(matches!(refused, Err(Error::MemoryLimit { .. })));
}

#[derive(Clone, Debug, Position)]
struct Counted(u8, u8);

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Counted {}

impl std::hash::Hash for Counted {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[test]
fn check_rules_finds_equal_positions_with_other_coordinates() {
    let game = win_lose!(Counted(5, 0), |&Counted(heap, plies), moves| {
        (1..=heap.min(2))
            .for_each(|take| moves.add(take, Step::to(Counted(heap - take, plies + 1))));
    });
    assert!(check_rules(&game).unwrap_err().to_string().contains("takes an empty `impl Position`"));
}

#[test]
fn where_no_order_fits_an_array_is_the_memo() {
    // The places are visited in a scrambled order, as `rank` undoes.
    const PLACES: i64 = 4001;
    let scrambled = |rank: i64| rank * 1234 % PLACES - 2000;
    let rank = |place: i64| (0..PLACES).find(|&rank| scrambled(rank) == place).unwrap();
    let ranks: Vec<_> = (-2000..PLACES - 2000).map(rank).collect();
    for is_cyclic in [false, true] {
        let game = scored!((scrambled(PLACES - 1), false), |&(place, flag), moves| {
            let rank = ranks[(place + 2000) as usize];
            for fall in [1, 3, 4].into_iter().filter(|&fall| fall <= rank || is_cyclic) {
                let step =
                    Step::to((scrambled((rank - fall).abs()), flag != (fall == 3))).gain(place % 7);
                moves.add(fall, if place % 5 == 0 { step.again() } else { step });
            }
        });
        let Ok(mut minimax) = Minimax::new(&game).solve() else {
            assert!(is_cyclic && matches!(by_table(&game), Err(Error::Cycle { .. })));
            continue;
        };
        let mut table = by_table(&game).unwrap();
        assert!(table.explain().to_string().contains("filled by a search"));
        for position in (-2000..2000).map(|place| (place, place % 3 == 0)) {
            assert_eq!(table.value_of(&position), minimax.value_of(&position));
        }
    }
}

#[test]
fn a_number_that_wraps_round_is_left_to_a_search() {
    let game = win_lose!(5_u16, |&place, moves| moves.add((), Step::to(place.wrapping_sub(1))));
    let solution = solve(&game).unwrap();
    assert_eq!(solution.value(), Outcome::Draw);
    assert!(by_table(&game).err().is_some_and(|error| error.to_string().contains("wrapping")));
}

#[test]
fn play_may_end_far_from_zero() {
    for end in [-400_i64, 1 << 40] {
        let game = scored!((end + 300, end + 200), |&(a, b), moves| {
            for next in
                [(a - 1, b), (a, b - 1)].into_iter().filter(|next| next.0.min(next.1) >= end)
            {
                moves.add((), Step::to(next).gain((a ^ b) % 7));
            }
        });
        let solution = solve(&game).unwrap();
        assert_eq!(chosen(&solution), "table");
        assert_eq!(solution.value(), Minimax::new(&game).solve().unwrap().value());
    }
}
