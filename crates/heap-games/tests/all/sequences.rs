//! Grundy sequences and periods, against the plain method and published results.

use game_core::{Error, Game, Grundy, Limits};
use heap_games::grundys_game::GrundysGame;
use heap_games::octal::Octal;
use heap_games::subtraction::Subtraction;
use heap_games::{Heaps, Period, Rule, Sequence};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn octal(code: &str) -> Octal {
    code.parse().unwrap()
}

fn values_of(mut sequence: Sequence, up_to: u64) -> Vec<u32> {
    sequence.compute(up_to).unwrap();
    sequence.iter().collect()
}

fn values(rule: &impl Rule, up_to: u64) -> Vec<u32> {
    values_of(Sequence::new(rule, &Limits::new()), up_to)
}

fn plain_values(rule: &impl Rule, up_to: u64) -> Vec<u32> {
    values_of(Sequence::plain(rule, &Limits::new()), up_to)
}

fn pair(period: Option<Period>) -> Option<(u64, u64)> {
    period.map(|period| (period.start(), period.length()))
}

fn period(rule: &impl Rule, up_to: u64) -> Option<(u64, u64)> {
    pair(Sequence::new(rule, &Limits::new()).find_period(up_to).unwrap())
}

fn zeros(values: &[u32]) -> Vec<usize> {
    (0..values.len()).filter(|&heap| values[heap] == 0).collect()
}

/// The least period that the second half of `values` shows, and its start.
fn apparent_period<T: PartialEq>(values: &[T]) -> (u64, u64) {
    let half = values.len() / 2;
    let length = (1..half)
        .find(|&length| values[half..].iter().zip(&values[half + length..]).all(|(a, b)| a == b))
        .unwrap();
    let start = (0..half)
        .rev()
        .find(|&heap| values[heap] != values[heap + length])
        .map_or(0, |heap| heap + 1);
    (start as u64, length as u64)
}

/// Whatever is proved from the heaps up to `up_to` holds, and is least, ten times as far.
fn assert_proofs_hold(rule: &impl Rule, up_to: u64) {
    let mut sequence = Sequence::new(rule, &Limits::new());
    sequence.find_period(up_to).unwrap();
    let far = plain_values(rule, 10 * up_to + 50);
    if let Some(period) = pair(sequence.period()) {
        assert_eq!(period, apparent_period(&far));
        assert!(
            sequence.iter().take(far.len()).eq(far.iter().copied())
                && sequence.outcome_period().is_some()
        );
    }
    let known = sequence.iter().take(far.len()).count();
    let losing = sequence.losing().map(|heap| heap as usize).take_while(|&heap| heap < known);
    assert_eq!(losing.collect::<Vec<_>>(), zeros(&far[..known]));
    if let Some(period) = pair(sequence.outcome_period()) {
        assert_eq!(
            period,
            apparent_period(&far.iter().map(|&value| value == 0).collect::<Vec<_>>())
        );
    }
}

fn codes() -> impl Strategy<Value = Octal> {
    (prop::bool::weighted(0.2), prop::collection::vec(0..8_u8, 1..5)).prop_filter_map(
        "the code allows no move",
        |(splits, digits)| {
            let digits: String = digits.iter().map(u8::to_string).collect();
            format!("{}.{digits}", if splits { 4 } else { 0 }).parse().ok()
        },
    )
}

fn sets() -> impl Strategy<Value = Subtraction> {
    let range = (1..14_u64, prop_oneof![4 => Just(0), 1 => 0..60_u64])
        .prop_map(|(low, more)| low..=low + more);
    prop::collection::vec(range, 1..5).prop_map(|ranges| Subtraction::ranges(ranges).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_sparse_method_matches_the_plain_one(code in codes(), pause in 0..3000_u64) {
        let mut sequence = Sequence::new(&code, &Limits::new());
        sequence.compute(pause)?;
        assert_eq!(values_of(sequence, 3000), plain_values(&code, 3000));
    }

    #[test]
    fn sliding_windows_match_the_plain_method(set in sets()) {
        assert_eq!(values(&set, 600), plain_values(&set, 600));
    }

    #[test]
    fn the_plain_method_matches_the_generic_engine(code in codes(), set in sets()) {
        fn assert_matches<R: Rule + Clone>(rule: &R) {
            let game = Heaps::new(rule.clone(), vec![0]);
            let mut engine = Grundy::new(&game).solve().unwrap();
            assert_eq!((0..=40).map(|heap| engine.value_of(&vec![heap]).unwrap()).collect::<Vec<_>>(), plain_values(rule, 40));
        }
        assert_matches(&code);
        assert_matches(&set);
    }

    #[test]
    fn proved_periods_are_true_and_least(code in codes(), set in sets(), up_to in prop_oneof![0..20_u64, 20..300_u64]) {
        assert_proofs_hold(&code, up_to);
        assert_proofs_hold(&set, up_to);
    }

    #[test]
    fn codes_read_back_and_no_text_panics(code in codes(), text in "[0-9.·, é-]{0,6}") {
        let written = code.to_string();
        for form in [written.clone(), format!(" {written}00 "), written.trim_start_matches('0').replace('.', "·")] {
            assert_eq!(form.parse(), Ok(code.clone()));
        }
        if let Err(error) = text.parse::<Octal>() {
            assert!(error.to_string().contains("is written like"));
        }
    }
}

/// From github.com/tczajka/octal-games; 0.07 from CGSuite's tests, 0.137 from OEIS A002187, and
/// 0.11377 from OEIS A071452.
#[test]
fn published_periods() {
    #[rustfmt::skip]
    let periods = [
        ("4.0", 1, 2), ("0.4", 54, 34), ("0.11", 3, 1), ("0.15", 1, 10), ("0.22", 1, 3),
        ("0.31", 3, 2), ("0.34", 7, 8), ("0.44", 143, 24), ("0.52", 4, 4), ("0.54", 3, 7),
        ("0.71", 3, 2), ("0.75", 1, 2), ("0.77", 71, 12), ("4.3", 2, 2), ("0.017", 15, 60),
        ("0.044", 214, 36), ("0.051", 48, 48), ("0.101", 4, 1), ("0.111", 4, 1), ("0.115", 1, 14),
        ("0.121", 4, 4), ("0.123", 5, 5), ("0.131", 4, 4), ("0.134", 60, 62), ("0.144", 4, 10),
        ("0.147", 3, 8), ("0.153", 16, 14), ("0.157", 1, 6), ("0.173", 21, 40), ("0.226", 21, 5),
        ("0.316", 4, 12), ("0.332", 1, 4), ("0.353", 4, 2), ("0.375", 37, 18), ("0.524", 1, 52),
        ("0.536", 1, 5), ("4.12", 6, 7), ("4.005", 31, 79), ("4.102", 8, 10), ("4.304", 25, 21),
        ("4.444", 143, 24), ("4.726", 5, 16), ("0.45", 498, 20), ("0.156", 3479, 349),
        ("0.16", 105_351, 149_459), ("0.56", 326_640, 144), ("0.127", 46_578, 4), ("0.07", 53, 34),
        ("0.137", 52, 34), ("0.11377", 187, 32),
    ];
    for (code, start, length) in periods {
        assert_eq!(period(&octal(code), u64::MAX), Some((start, length)), "{code}");
    }
}

#[test]
fn a_period_that_only_looks_right_is_not_proved() {
    assert_eq!(period(&octal("0.127"), 40_000), None);
    for code in ["4.0", "0.4", "0.04"] {
        (0..12).for_each(|up_to| assert_proofs_hold(&octal(code), up_to));
    }
    // Kayles needs every heap below 2 * (71 + 12) + 2.
    assert_eq!((period(&octal("0.77"), 166), period(&octal("0.77"), 167)), (None, Some((71, 12))));
    assert_eq!((period(&GrundysGame, 3000), period(&Subtraction::squares(), 3000)), (None, None));
}

#[test]
fn subtraction_periods_are_the_least() {
    let set = |takes: &[u64]| Subtraction::new(takes.iter().copied()).unwrap();
    for (takes, length) in [(&[1, 2][..], 3), (&[1, 3], 2), (&[2, 5, 7], 22)] {
        assert_eq!(period(&set(takes), 1000), Some((0, length)));
    }
    let mut sequence = Sequence::new(&set(&[4, 6, 11, 14]), &Limits::new());
    assert_eq!(sequence.find_period(1000).unwrap().map(Period::length), Some(34));
    assert_eq!(sequence.outcome_period().map(Period::length), Some(17));
}

/// OEIS A002188, A046695, A071426, A036685 and A030193, in that order.
#[test]
#[rustfmt::skip]
fn published_values() {
    assert_eq!(values(&GrundysGame, 67), [
        0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0, 4, 3, 0, 4, 3, 0, 4, 1, 2, 3,
        1, 2, 4, 1, 2, 4, 1, 2, 4, 1, 5, 4, 1, 5, 4, 1, 5, 4, 1, 0, 2, 1, 0, 2, 1, 5, 2, 1, 3, 2, 1,
        3, 2, 4, 3, 2, 4,
    ]);
    assert_eq!(values(&octal("0.6"), 67), [
        0, 0, 1, 2, 0, 1, 2, 3, 1, 2, 3, 4, 0, 3, 4, 2, 1, 3, 2, 1, 0, 2, 1, 4, 5, 1, 4, 5, 1, 2, 0,
        1, 2, 3, 1, 2, 3, 4, 2, 3, 4, 2, 3, 4, 2, 1, 0, 2, 8, 4, 5, 3, 4, 5, 6, 2, 5, 1, 2, 3, 1, 2,
        3, 4, 2, 3, 4, 2,
    ]);
    assert_eq!(values(&octal("0.007"), 70)[3..], [
        1, 1, 1, 2, 2, 0, 3, 3, 1, 1, 1, 0, 4, 3, 3, 3, 2, 2, 2, 4, 4, 0, 5, 5, 2, 2, 2, 3, 3, 0, 5,
        0, 1, 1, 1, 3, 3, 3, 5, 6, 4, 4, 1, 0, 5, 5, 6, 6, 2, 7, 7, 7, 8, 0, 1, 9, 2, 7, 2, 3, 3, 3,
        9, 0, 5, 4, 4, 8,
    ]);
    assert_eq!(zeros(&values(&GrundysGame, 20_000)), [
        0, 1, 2, 4, 7, 10, 20, 23, 26, 50, 53, 270, 273, 276, 282, 285, 288, 316, 334, 337, 340,
        346, 359, 362, 365, 386, 389, 392, 566, 630, 633, 636, 639, 673, 676, 682, 685, 923, 926,
        929, 932, 1222,
    ]);
    assert_eq!(zeros(&values(&Subtraction::squares(), 340)), [
        0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44, 52, 57, 62, 65, 67, 72, 85, 95, 109, 119,
        124, 127, 130, 132, 137, 142, 147, 150, 170, 177, 180, 182, 187, 192, 197, 204, 210, 215,
        238, 243, 249, 255, 257, 260, 262, 267, 272, 275, 312, 317, 322, 327, 332, 335, 340,
    ]);
}

#[test]
fn values_widen_past_8_and_16_bits() {
    let set = Subtraction::ranges([1..=70_000]).unwrap();
    assert!(values(&set, 150_000).into_iter().eq((0..=150_000).map(|heap| heap % 70_001)));
    let wide = values(&octal("0.007"), 16_000);
    assert!(wide.iter().any(|&value| value > 255));
    assert_eq!(wide, plain_values(&octal("0.007"), 16_000));
}

#[test]
fn sparse_games_stay_right_far_out() {
    /// Each of the last values is the mex of its options, given all the values before it.
    fn assert_tail_is_mex<R: Rule + Clone>(rule: &R) {
        let (values, game) = (values(rule, 100_000), Heaps::new(rule.clone(), vec![]));
        for heap in (99_900..values.len()).chain((3000..99_900).step_by(997)) {
            let mut seen = [false; 4096];
            let _ = game.moves(&vec![heap as u64], |mv| {
                let [a, b] = mv.parts().map(|part| values[part as usize]);
                seen[(a ^ b) as usize] = true;
                std::ops::ControlFlow::Continue(())
            });
            assert_eq!(seen.iter().position(|seen| !seen), Some(values[heap] as usize));
        }
    }
    assert_tail_is_mex(&GrundysGame);
    for code in ["0.6", "0.127", "0.376", "0.007"] {
        assert_tail_is_mex(&octal(code));
    }
}

#[test]
fn a_sequence_keeps_what_it_has_at_a_limit() {
    let mut sequence = Sequence::new(&GrundysGame, &Limits::new().memory(20_000));
    assert!(matches!(sequence.find_period(u64::MAX), Err(Error::MemoryLimit { .. })));
    assert!(sequence.computed() > 1000 && sequence.peak_bytes() <= 20_000);
    assert!(sequence.iter().eq(values(&GrundysGame, sequence.computed() - 1)));
}

#[test]
fn primes_match_a_mex_over_a_sieve() {
    let mut values: Vec<u32> = Vec::new();
    let mut primes: Vec<usize> = Vec::new();
    for heap in 0..=34_000_usize {
        if heap > 1 && primes.iter().take_while(|&p| p * p <= heap).all(|p| heap % p != 0) {
            primes.push(heap);
        }
        let seen = primes.iter().fold(0_u64, |seen, prime| seen | 1 << values[heap - prime]);
        values.push(seen.trailing_ones());
    }
    let mut sequence = Sequence::new(&Subtraction::primes(), &Limits::new());
    for heap in [0, 1, 63, 64, 200, 34_000] {
        sequence.compute(heap).unwrap();
    }
    assert_eq!(sequence.iter().collect::<Vec<_>>(), values);
    let mut plain = Sequence::plain(&Subtraction::primes(), &Limits::new());
    plain.compute(300).unwrap();
    assert_eq!(plain.iter().collect::<Vec<_>>(), values[..=300]);
}
