//! Patterns of rules from the builder, held to plain searches and to published results.

use std::ops::ControlFlow;
use std::time::Duration;

use game_core::{Error, Game, Grid, Limits, Negamax, Outcome, Step};
use game_patterns::{BigUint, Numeration, Pattern, find, guess};
use game_rules::{Moves, Number, Rules};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const HUGE: i64 = 1_000_000_000_000_000_000;

fn rules<const N: usize>(
    write: impl FnOnce([Number; N], &mut Moves<N, Outcome>),
) -> Rules<N, Outcome> {
    Rules::win_lose([0; N], write).unwrap()
}

fn unhurried() -> Limits {
    Limits::new().time(Duration::from_mins(5))
}

/// Takes from one heap; and from both, with takes that differ by less than `spread`.
fn wythoff(start: [i64; 2], spread: i64) -> Rules<2, Outcome> {
    let write = |[a, b]: [Number; 2], moves: &mut Moves<2, Outcome>| {
        moves.for_range(1, a, |k, moves| _ = moves.add("from a", [a - k, b]).number(k));
        moves.for_range(1, b, |k, moves| _ = moves.add("from b", [a, b - k]).number(k));
        moves.for_range(1, a, |k, moves| {
            moves.for_range((k - spread + 1).max(1), (k + spread - 1).min(b), |other, moves| {
                moves.add("from both", [a - k, b - other]).number(k).number(other);
            });
        });
    };
    Rules::win_lose(start, write).unwrap()
}

fn nim<const N: usize>() -> Rules<N, Outcome> {
    rules(|heaps: [Number; N], moves| {
        for heap in 0..N {
            moves.for_range(1, heaps[heap], |take, moves| {
                let mut after = heaps;
                after[heap] = after[heap] - take;
                moves.add("take", after).number(heap).number(take);
            });
        }
    })
}

fn vectors<const N: usize>(takes: &[[i64; N]]) -> Rules<N, Outcome> {
    rules(|heaps: [Number; N], moves| {
        for take in takes {
            let after: [Number; N] = std::array::from_fn(|axis| heaps[axis] - take[axis]);
            let fits =
                after.iter().fold(true.into(), |all: game_rules::Condition, own| all & own.ge(0));
            moves.when(fits, |moves| _ = moves.add("take", after));
        }
    })
}

/// The proved pattern, after its values and winning moves are held to a search up to `side`.
#[track_caller]
fn proved<const N: usize>(game: &Rules<N, Outcome>, side: i64) -> Pattern {
    let pattern = find(game, &unhurried()).unwrap();
    assert!(pattern.is_proved(), "{pattern}");
    let (mut search, rng) =
        (Negamax::new(game).solve().unwrap(), &mut Xoshiro256PlusPlus::seed_from_u64(3));
    for _ in 0..150 {
        let position: [i64; N] = std::array::from_fn(|_| rng.random_range(0..side));
        let numbers = position.map(i64::unsigned_abs);
        assert_eq!(pattern.value_of(&numbers), search.value_of(&position), "{position:?}");
        let found =
            pattern.winning_moves(&numbers, usize::MAX).unwrap().into_iter().map(|mv| mv.to);
        let expected = search.best_moves_of(&position, usize::MAX).unwrap();
        assert!(found.eq(expected.iter().map(|mv| mv.to().map(Into::into))), "{position:?}");
    }
    pattern
}

fn size(pattern: &Pattern) -> (Numeration, usize) {
    pattern.numeration().zip(pattern.states()).unwrap()
}

#[test]
fn wythoffs_game_and_its_relatives() {
    let pattern = proved(&wythoff([0, 0], 1), 200);
    assert_eq!(size(&pattern), (Numeration::Fibonacci, 8));
    assert_eq!(
        pattern.formula(),
        Some("min(a, b) == (abs(a - b) + math.isqrt(5 * abs(a - b) ** 2)) // 2")
    );
    assert!(
        !pattern.is_formula_proved() && pattern.to_string().contains("Conjecture: the mover loses")
    );
    // Twice the pairs (floor(k phi), floor(k phi^2)) that fit, and (0, 0).
    assert_eq!(pattern.count(HUGE as u64), Ok(763_932_022_500_210_305_u64.into()));

    let misere = wythoff([0, 0], 1).ending(|_| Outcome::Win).unwrap();
    assert_eq!(size(&proved(&misere, 150)), (Numeration::Fibonacci, 14));
    assert_eq!(size(&proved(&wythoff([0, 0], 2), 150)), (Numeration::Pell, 10));
}

#[test]
fn familiar_formulas() {
    let formula = |pattern: Pattern| {
        pattern.formula().filter(|_| pattern.is_formula_proved()).map(String::from)
    };
    assert_eq!(formula(proved(&nim::<3>(), 40)).unwrap(), "(a ^ b ^ c) == 0");
    assert_eq!(formula(proved(&nim::<4>(), 18)).unwrap(), "(a ^ b ^ c ^ d) == 0");
    let misere = nim::<3>().ending(|_| Outcome::Win).unwrap();
    assert!(
        formula(proved(&misere, 40))
            .unwrap()
            .contains("if max(a, b, c) <= 1 else (a ^ b ^ c) == 0")
    );
    assert_eq!(formula(proved(&vectors(&[[1], [3], [4]]), 5000)).unwrap(), "n % 7 in (0, 2)");
    let up_to_999 =
        rules(|[n], moves| moves.for_range(1, n.min(999), |k, moves| _ = moves.add("", [n - k])));
    assert_eq!(formula(proved(&up_to_999, 5000)).unwrap(), "n % 1000 == 0");
    let half = rules(|[n], moves| moves.for_range(1, n / 2, |k, moves| _ = moves.add("", [n - k])));
    assert_eq!(formula(proved(&half, 3000)).unwrap(), "((n + 1) & n) == 0");
}

#[test]
fn automata_in_several_numerations() {
    let fibonacci_nim = rules(|[heap, most], moves| {
        moves.for_range(1, heap.min(most), |k, moves| _ = moves.add("", [heap - k, 2 * k]));
    });
    assert_eq!(size(&proved(&fibonacci_nim, 200)), (Numeration::Fibonacci, 5));
    let transfer = rules(|[a, b], moves| {
        moves.for_range(1, a / 2, |k, moves| _ = moves.add("", [a - 2 * k, b + k]));
        moves.for_range(1, b / 2, |k, moves| _ = moves.add("", [a + k, b - 2 * k]));
    });
    assert_eq!(size(&proved(&transfer, 150)), (Numeration::Base(2), 4));
    assert_eq!(size(&proved(&vectors(&[[2, 1], [1, 3], [4, 0]]), 1500)), (Numeration::Base(2), 64));
    assert_eq!(
        size(&proved(&vectors(&[[1, 1, 0], [1, 0, 1], [0, 1, 1]]), 150)),
        (Numeration::Base(2), 29)
    );
    let divide = rules(|[n], moves| {
        moves.when(n.gt(0), |moves| (2..=6).for_each(|by| _ = moves.add("", [n / by])));
    });
    assert_eq!(size(&proved(&divide, HUGE)).0, Numeration::Base(12));
}

#[test]
fn generated_games_agree_with_a_search_far_past_their_tables() {
    let (rng, mut count) = (&mut Xoshiro256PlusPlus::seed_from_u64(4), 0);
    while count < 12 {
        let takes: Vec<[i64; 2]> =
            (0..3).map(|_| [rng.random_range(-1..=2), rng.random_range(-1..=2)]).collect();
        if takes.iter().all(|take| take[0] + take[1] > 0) {
            proved(&vectors(&takes), 700);
            count += 1;
        }
    }
}

/// Takes 1 or 2, with something `more`.
fn one_or_two(more: impl FnOnce(Number, &mut Moves<1, Outcome>)) -> Result<Pattern, Error> {
    let game = rules(|[n], moves| {
        moves.for_range(1, n.min(2), |take, moves| _ = moves.add("", [n - take]));
        more(n, moves);
    });
    find(&game, &unhurried())
}

#[test]
fn rules_that_change_far_beyond_the_table_are_noticed() {
    let far = HUGE - 1;
    let new_move =
        one_or_two(|n, moves| moves.when(n.eq(far), |moves| _ = moves.add("", [0.into()])));
    let shifted = new_move.unwrap();
    let values = [far - 3, far, far + 1, far + 3, far + 4].map(|n| shifted.value_of(&[n]).unwrap());
    assert_eq!(values, [true, false, true, false, true].map(|is_lost| Outcome::win_if(!is_lost)));
    let obstacle = |found: Result<Pattern, Error>| found.unwrap().obstacle().unwrap().to_owned();
    let kept_turn =
        one_or_two(|n, moves| moves.when(n.eq(far), |moves| _ = moves.add("", [n - 1]).again()));
    assert_eq!(obstacle(kept_turn), format!("a move keeps the turn in position {far}"));
    let raises = one_or_two(|n, moves| moves.when(n.eq(far), |moves| _ = moves.add("", [n / 0])));
    assert_eq!(obstacle(raises), format!("the rules raise an error in position {far}"));
    let negative = one_or_two(|n, moves| moves.when(n.gt(far), |moves| _ = moves.add("", [-n])));
    assert!(obstacle(negative).starts_with("a move leads to a negative number"));
    let endless = one_or_two(|n, moves| moves.when(n.gt(far), |moves| _ = moves.add("", [n + 1])));
    assert!(obstacle(endless).starts_with("play may not end"));
    let square =
        one_or_two(|n, moves| moves.when((n * n).eq(far), |moves| _ = moves.add("", [n - 1])));
    assert_eq!(obstacle(square), "a product of two numbers that vary is not linear");

    let stuck =
        rules(|[n], moves| moves.when(n.gt(0) & n.ne(far), |moves| _ = moves.add("", [n - 1])));
    let drawn = stuck.ending(|[n]| n.eq(far).select(Outcome::Draw, Outcome::Loss)).unwrap();
    let conjecture = find(&drawn, &unhurried()).unwrap();
    assert!(conjecture.to_string().starts_with("Conjecture") && conjecture.count(9_u8).is_err());
}

#[test]
fn games_that_never_end_have_no_pattern() {
    for step in [1, -1] {
        let error =
            find(&rules(|[n], moves| _ = moves.add("", [n + step])), &unhurried()).unwrap_err();
        assert!(
            error.to_string().starts_with("the small positions cannot all be solved"),
            "{error}"
        );
    }
    assert!(
        find(&vectors(&[[1, -1], [-1, 1], [1, 0]]), &unhurried())
            .unwrap_err()
            .to_string()
            .contains("cycle")
    );
}

#[test]
fn a_search_gives_up_at_its_limits() {
    let squares = rules(|[n], moves| {
        moves.for_range(1, n.isqrt(), |k, moves| _ = moves.add("", [n - k * k]))
    });
    let reason = |limits: Limits| find(&squares, &limits).unwrap_err().to_string();
    assert!(reason(Limits::new().time(Duration::from_millis(200))).contains("the time is up"));
    assert!(
        reason(unhurried().memory(100_000))
            .contains("no room for more; nor could any be proved: a square root")
    );
}

#[test]
fn the_planner_answers_from_a_proof_and_only_where_it_must() {
    let game = wythoff([HUGE, HUGE + 7], 1);
    let mut solution = game_patterns::solve(&game).unwrap();
    assert_eq!(solution.explain().chosen().unwrap().solver(), "pattern");
    let best = solution.best_moves().unwrap();
    assert_eq!(best.last().unwrap().to_string(), format!("from both {0} {0}", HUGE - 11));
    assert!(best.iter().all(|mv| solution.value_of(&mv.to()) == Ok(Outcome::Loss)));

    let small = wythoff([9, 9], 1);
    let attempts = game_patterns::solve(&small).unwrap().attempts();
    assert!(attempts.iter().all(|attempt| attempt.solver() != "pattern"));

    let any_take = Rules::win_lose([HUGE + 1], |[n], moves| {
        moves.when((n % 2).eq(1), |moves| {
            moves.for_range(0, n / 2, |k, moves| _ = moves.add("", [2 * k]))
        });
    });
    let any_take = any_take.unwrap();
    let planner = any_take.planner().prefer(game_patterns::candidate()).solver("pattern");
    let mut solution = planner.solve().unwrap();
    assert_eq!(solution.best_moves_of(&[HUGE + 1], 2).unwrap()[1].to(), [2]);
    assert!(matches!(solution.best_moves(), Err(Error::TooMany { .. })));
}

struct PowersOfTwo;

impl Game for PowersOfTwo {
    type Position = u32;
    type Move = u32;
    type Value = Outcome;

    fn start(&self) -> u32 {
        2000
    }
    fn moves(&self, &heap: &u32, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..12).map(|bit| 1 << bit).filter(|&take| take <= heap).try_for_each(visit)
    }
    fn play(&self, heap: &u32, take: &u32) -> Step<u32, Outcome> {
        Step::to(heap - take)
    }
    fn end(&self, _: &u32) -> Outcome {
        Outcome::Loss
    }
}

impl Grid for PowersOfTwo {
    fn corners(&self) -> [u32; 2] {
        [0, 2000]
    }
}

#[test]
fn a_grid_game_gets_a_conjecture() {
    let pattern = guess(&PowersOfTwo, &unhurried()).unwrap();
    assert_eq!(
        (pattern.formula(), pattern.is_proved(), pattern.checked()),
        (Some("n % 3 == 0"), false, 2001)
    );
    let far = [BigUint::from(3_u8).pow(100)];
    assert!(matches!(pattern.value_of(&far), Err(Error::Unproved { .. })));
    assert_eq!(pattern.value_of(&[1998_u32]), Ok(Outcome::Loss));
    assert_eq!(pattern.guess(&far), Ok(Outcome::Loss));
}
