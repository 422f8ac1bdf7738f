//! Every specialised solver against the engines, and against published results.

use game_core::{
    Distance, Error, Game, Limits, Minimax, Negamax, Outcome, Retrograde, Solution, check_rules,
};
use heap_games::chomp::Chomp;
use heap_games::grundys_game::GrundysGame;
use heap_games::nim::{self, Nim};
use heap_games::octal::Octal;
use heap_games::subtraction::Subtraction;
use heap_games::wythoff::{self, Wythoff};
use heap_games::{HeapMove, Heaps, grundy, outcomes};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn assert_matches_engines<G: Game<Value = Outcome>>(
    game: &G,
    solution: Result<Solution<'_, G>, Error>,
) {
    let (mut solution, mut engine) = (solution.unwrap(), Negamax::new(game).solve().unwrap());
    assert_eq!(solution.value(), engine.value());
    assert_eq!(solution.value(), Minimax::new(game).solve().unwrap().value());
    let mut position = game.start();
    for ply in solution.line().unwrap() {
        let best = engine.best_moves_of(&position, usize::MAX).unwrap();
        assert_eq!(solution.best_moves_of(&position, usize::MAX).unwrap(), best);
        assert_eq!(
            solution.move_values_of(&position).unwrap(),
            engine.move_values_of(&position).unwrap()
        );
        assert!(best.is_empty() || best.contains(ply.mv()));
        position = game.play(&position, ply.mv()).into_next();
    }
    assert_eq!(engine.optimal_move(&position), Ok(None));
    let start = game.start();
    if let Some(own) = solution.grundy_of(&start).unwrap() {
        let mut search = game_core::Planner::on_this_thread(game).solve().unwrap();
        for grundy in (0..own + 4).chain([u64::MAX]) {
            let sought = game_core::solving::Sought { grundy, most: usize::MAX };
            let found = solution.moves_to_grundy(&start, sought).unwrap();
            assert_eq!(found, search.moves_to_grundy(&start, sought).unwrap());
            assert!(grundy >= own || !found.is_empty());
        }
    }
}

fn kayles() -> Octal {
    "0.77".parse().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nim(heaps in vec(prop_oneof![0..2_u64, 0..9_u64], 0..5), is_misere: bool) {
        let game = Heaps::new(Nim, heaps).misere(is_misere);
        assert_matches_engines(&game, nim::xor(&game, &Limits::new()));
    }

    #[test]
    fn subtraction(takes in vec(1..9_u64, 1..4), heaps in prop_oneof![vec(0..20_u64, 1..4), vec(60..200_u64, 1)]) {
        let game = Heaps::new(Subtraction::new(takes)?, heaps);
        assert_matches_engines(&game, grundy(&game, &Limits::new()));
    }

    #[test]
    fn one_range(least in 1..7_u64, more in prop_oneof![0..9_u64, Just(u64::MAX)], heaps in vec(0..30_u64, 1..4)) {
        let game = Heaps::new(Subtraction::ranges([least..=least.saturating_add(more)])?, heaps);
        assert_matches_engines(&game, grundy(&game, &Limits::new()));
    }

    #[test]
    fn one_heap_by_its_outcomes(
        rule in prop_oneof![
            3 => vec((1..12_u64, 0..4_u64), 1..4).prop_map(|ranges| Subtraction::ranges(ranges.into_iter().map(|(low, more)| low..=low + more)).unwrap()),
            1 => Just(Subtraction::squares()),
            1 => Just(Subtraction::primes()),
        ],
        code in "0\\.[0-3]{0,4}[1-3]",
        heap in prop_oneof![0..12_u64, 0..400_u64],
        is_misere: bool,
    ) {
        let game = Heaps::new(rule, vec![0, heap]).misere(is_misere);
        assert_matches_engines(&game, outcomes(&game, &Limits::new()));
        if !is_misere {
            assert_matches_engines(&game, grundy(&game, &Limits::new()));
        }
        let game = Heaps::new(code.parse::<Octal>()?, vec![heap]).misere(is_misere);
        assert_matches_engines(&game, outcomes(&game, &Limits::new()));
    }

    #[test]
    fn octal(code in "[04]\\.[0-7]{0,2}[1-7]", heaps in vec(0..12_u64, 1..3)) {
        let game = Heaps::new(code.parse::<Octal>()?, heaps);
        assert_matches_engines(&game, grundy(&game, &Limits::new()));
    }

    #[test]
    fn skipping_splits_by_the_period_loses_no_winning_move(code in "0\\.(77|07|137|4|15|44)", heaps in vec(0..3000_u64, 1..4)) {
        let game = Heaps::new(code.parse::<Octal>()?, heaps);
        let mut solution = grundy(&game, &Limits::new())?;
        let winning = solution.move_values()?.into_iter().filter(|&(_, value)| value == Outcome::Win);
        assert_eq!(solution.best_moves()?, winning.map(|(mv, _)| mv).collect::<Vec<_>>());
    }

    #[test]
    fn grundys_game(heaps in vec(0..16_u64, 1..3)) {
        let game = Heaps::new(GrundysGame, heaps);
        assert_matches_engines(&game, grundy(&game, &Limits::new()));
    }

    #[test]
    fn wythoff(heaps in [0..35_u64, 0..35]) {
        let game = Wythoff::new(heaps);
        assert_matches_engines(&game, wythoff::golden_ratio(&game, &Limits::new()));
    }

    #[test]
    fn winning_moves_on_huge_heaps_lead_to_losses(heaps in [prop_oneof![any::<u64>(), Just(u64::MAX)], prop_oneof![any::<u64>(), Just(0)]]) {
        fn assert_consistent<G: Game<Value = Outcome>>(game: &G, mut solution: Solution<'_, G>) {
            let best = solution.best_moves_of(&game.start(), 5).unwrap();
            assert_eq!(solution.value(), Outcome::win_if(!best.is_empty()));
            for mv in best {
                assert_eq!(solution.value_of(game.play(&game.start(), &mv).next()), Ok(Outcome::Loss));
            }
        }
        let (pairs, pins) = (Wythoff::new(heaps), Heaps::new(kayles(), heaps.into()));
        assert_consistent(&pairs, wythoff::golden_ratio(&pairs, &Limits::new())?);
        assert_consistent(&pins, grundy(&pins, &Limits::new())?);
    }
}

#[test]
fn the_rules_are_sound() -> Result<(), Error> {
    check_rules(&Heaps::new(Nim, vec![2, 3, 3]).misere(true))?;
    check_rules(&Heaps::new(Subtraction::squares(), vec![9, 12]))?;
    check_rules(&Heaps::new(kayles(), vec![3, 5]).misere(true))?;
    check_rules(&Heaps::new(GrundysGame, vec![9]))?;
    check_rules(&Wythoff::new([7, 5]))?;
    check_rules(&Chomp::new(3, 4)?)
}

#[test]
fn heaps_that_catch_known_mistakes() -> Result<(), Error> {
    let past_8_bits = Heaps::new(Nim, vec![256]);
    assert_eq!(Negamax::new(&past_8_bits).solve()?.value(), Outcome::Win);
    assert_eq!(
        grundy(&past_8_bits, &Limits::new())?
            .best_moves()?
            .iter()
            .map(HeapMove::taken)
            .collect::<Vec<_>>(),
        [256]
    );
    for (takes, heap, plies) in [([1, 3], 3, 1), ([1, 2], 2000, 1333)] {
        let game = Heaps::new(Subtraction::new(takes)?, vec![heap]);
        for mut solution in [Distance::new(&game).solve()?, Retrograde::new(&game).solve()?] {
            assert_eq!((solution.value(), solution.distance()?), (Outcome::Win, Some(plies)));
            assert_eq!(solution.line()?.len() as u64, plies);
        }
    }
    Ok(())
}

/// The samples of LeetCode 1510.
#[test]
fn subtract_a_square() -> Result<(), Error> {
    for (heap, wins) in [(1, true), (2, false), (4, true)] {
        assert_eq!(
            grundy(&Heaps::new(Subtraction::squares(), vec![heap]), &Limits::new())?.value(),
            Outcome::win_if(wins)
        );
    }
    Ok(())
}

/// The heaps whose misère value is 0 in CGSuite's tests.
#[test]
fn misere_kayles() {
    let game = |heap| Heaps::new(kayles(), vec![heap]).misere(true);
    let losing = (0..=20)
        .filter(|&heap| Negamax::new(&game(heap)).solve().unwrap().value() == Outcome::Loss);
    assert_eq!(losing.collect::<Vec<_>>(), [1, 4, 9, 12, 20]);
    assert!(matches!(grundy(&game(5), &Limits::new()), Err(Error::NotApplicable { .. })));
}

/// The smaller heaps are OEIS A000201.
#[test]
fn wythoffs_pairs() {
    let lower = [
        1, 3, 4, 6, 8, 9, 11, 12, 14, 16, 17, 19, 21, 22, 24, 25, 27, 29, 30, 32, 33, 35, 37, 38,
        40,
    ];
    let is_lost = |heaps| {
        wythoff::golden_ratio(&Wythoff::new(heaps), &Limits::new()).unwrap().value()
            == Outcome::Loss
    };
    let found =
        (1..=40).flat_map(|x| (x..100).map(move |y| [x, y])).filter(|&heaps| is_lost(heaps));
    assert!(found.eq((1..).zip(lower).map(|(k, x)| [x, x + k])));
    // Neighbouring Fibonacci numbers come as close to the golden ratio as 64 bits allow.
    assert!(is_lost([
        4_660_046_610_375_530_309 + 2_880_067_194_370_816_120,
        12_200_160_415_121_876_738
    ]));
}

/// OEIS A029900: the widths of three-row bars whose winning first bite is in the second row.
#[test]
fn three_row_chomp() {
    let game = Chomp::new(3, 50).unwrap();
    let mut solution = Negamax::new(&game).solve().unwrap();
    let widths = (1..=50).filter(|&width| {
        solution.best_moves_of(&[width; 3].into(), 9).unwrap().iter().any(|bite| bite[0] == 1)
    });
    assert_eq!(
        widths.collect::<Vec<_>>(),
        [
            1, 3, 4, 6, 8, 10, 11, 13, 15, 16, 18, 20, 21, 24, 25, 27, 28, 30, 32, 34, 35, 37, 39,
            40, 42, 44, 45, 48, 49
        ]
    );
}

#[test]
fn the_sieve_goes_on_from_where_it_stopped() -> Result<(), Error> {
    let (game, limits) = (Heaps::new(Subtraction::squares(), vec![0]), Limits::new());
    let (mut sieved, mut engine) = (outcomes(&game, &limits)?, Negamax::new(&game).solve()?);
    for heap in (0..3000).map(|heap| vec![heap]) {
        assert_eq!(sieved.value_of(&heap)?, engine.value_of(&heap)?);
    }
    Ok(())
}

#[test]
fn huge_heaps_need_no_table() -> Result<(), Error> {
    let little = Limits::new().memory(1 << 20);
    let game = Heaps::new(Subtraction::new([1, 2, 3])?, vec![1_000_000_001]).misere(true);
    assert_eq!(outcomes(&game, &little)?.value(), Outcome::Loss);
    let game = Heaps::new(Subtraction::ranges([300_000_000..=700_000_000])?, vec![1_000_000_000]);
    assert_eq!(grundy(&game, &little)?.value(), Outcome::Loss);
    let two = Heaps::new(Subtraction::new([1, 2])?, vec![4, 5]).misere(true);
    assert!(matches!(outcomes(&two, &little), Err(Error::NotApplicable { .. })));
    assert!(matches!(
        outcomes(&Heaps::new(kayles(), vec![5]), &little),
        Err(Error::NotApplicable { .. })
    ));
    Ok(())
}

#[test]
fn a_tall_bar_of_chomp_takes_no_more_than_a_wide_one() -> Result<(), Error> {
    check_rules(&Chomp::new(6, 3)?)?;
    let bytes = |rows, columns| {
        Ok::<_, Error>(Negamax::new(&Chomp::new(rows, columns)?).solve()?.stats().peak_bytes())
    };
    assert_eq!(bytes(100, 2)?, bytes(2, 100)?);
    Ok(())
}
