//! Each operation against a brute force, and each adder against the order of digit strings.

use game_core::{Limits, Meter};
use num_bigint::BigUint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::arithmetic::{Relation, equal_to, linear};
use super::construct::Meaning;
use super::{Alphabet, Automaton, Variable};
use crate::Numeration;
use crate::logic::{Formula, Term};

const NUMERATIONS: [Numeration; 4] =
    [Numeration::BINARY, Numeration::Base(3), Numeration::Fibonacci, Numeration::Pell];

fn meter() -> Meter {
    Meter::new(&Limits::new())
}

fn given(numbers: &[u64]) -> Vec<(Variable, BigUint)> {
    (0..).zip(numbers.iter().map(|&number| number.into())).collect()
}

/// An automaton on variables 0 and 1, and the same condition in plain arithmetic.
fn random_relation(
    numeration: Numeration,
    rng: &mut Xoshiro256PlusPlus,
) -> (Automaton, impl Fn(u64, u64) -> bool + use<>) {
    let (a, b, constant) =
        (rng.random_range(-4..=4), rng.random_range(-4..=4), rng.random_range(-20..=20));
    let relation = if rng.random() { Relation::Equal } else { Relation::AtMost };
    let holds = move |x: u64, y: u64| match a * x as i64 + b * y as i64 + constant {
        sum if relation == Relation::Equal => sum == 0,
        sum => sum <= 0,
    };
    (linear(numeration, &[(0, a), (1, b)], constant, relation, &mut meter()).unwrap(), holds)
}

#[test]
fn digits_are_greedy_and_read_back() {
    assert_eq!(Numeration::Fibonacci.digits(&12_u8.into()), [1, 0, 1, 0, 1]);
    assert_eq!(Numeration::Pell.digits(&16_u8.into()), [2, 0, 2]);
    for numeration in Numeration::all() {
        for number in (0..300_u128).chain([u128::MAX]).map(BigUint::from) {
            let digits = numeration.digits(&number);
            assert_eq!(numeration.number(&digits), number);
            assert!(
                digits.windows(2).all(|pair| !numeration.needs_zero_after(pair[0]) || pair[1] == 0)
            );
        }
    }
}

#[test]
fn operations_agree_with_a_brute_force() {
    let (rng, meter) = (&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut meter());
    for numeration in NUMERATIONS.into_iter().cycle().take(120) {
        let ((first, in_first), (second, in_second)) =
            (random_relation(numeration, rng), random_relation(numeration, rng));
        let (both, either) =
            (first.and(&second, meter).unwrap(), first.or(&second, meter).unwrap());
        let (other, some) = (first.not(meter).unwrap(), both.project(&[1], meter).unwrap());
        assert_eq!(other.not(meter).unwrap(), first);
        let in_both = |x, y| in_first(x, y) && in_second(x, y);
        for x in 0..25 {
            assert_eq!(some.accepts(&given(&[x])), (0..600).any(|y| in_both(x, y)));
            for y in 0..25 {
                let got = [&first, &other, &both, &either].map(|own| own.accepts(&given(&[x, y])));
                assert_eq!(
                    got,
                    [
                        in_first(x, y),
                        !in_first(x, y),
                        in_both(x, y),
                        in_first(x, y) || in_second(x, y)
                    ]
                );
            }
        }
        let bound = rng.random_range(0..40_u64);
        let expected = (0..=bound).flat_map(|x| (0..=bound).map(move |y| (x, y)));
        let expected = expected.filter(|&(x, y)| !in_first(x, y)).count();
        assert_eq!(other.count(&bound.into(), meter).unwrap(), expected.into());
        let least = (0..2000).find(|&x| some.accepts(&given(&[x])));
        assert_eq!(some.example(), least.map(|x| vec![x.into()]));

        let few = linear(numeration, &[(0, -30), (1, 1)], -60, Relation::AtMost, meter).unwrap();
        let values =
            both.and(&few, meter).unwrap().values_of(1, &given(&[bound]), 50, meter).unwrap();
        let expected = (0..=30 * bound + 60).filter(|&y| in_both(bound, y)).take(50);
        assert_eq!(values, expected.map(BigUint::from).collect::<Vec<_>>());
    }
}

#[test]
fn a_hidden_number_may_be_longer_than_the_others() {
    for numeration in NUMERATIONS {
        let four_times =
            linear(numeration, &[(0, 4), (1, -1)], 0, Relation::Equal, &mut meter()).unwrap();
        assert!(
            four_times.project(&[1], &mut meter()).unwrap().not(&mut meter()).unwrap().is_empty()
        );
    }
}

#[test]
fn a_constant_costs_its_digits() {
    let huge = BigUint::from(10_u8).pow(18);
    let automaton = equal_to(Numeration::BINARY, 0, &huge, &mut meter()).unwrap();
    assert_eq!((automaton.states(), automaton.example()), (62, Some(vec![huge])));
}

impl Meaning for std::cmp::Ordering {}

/// Whether the first variable's digits come before the second's, with no arithmetic.
fn is_before(numeration: Numeration, variables: [Variable; 2]) -> Formula {
    let alphabet = Alphabet::new(numeration, variables).unwrap();
    let (weights, radix) =
        (variables.map(|own| alphabet.weight(own)), usize::from(numeration.radix()));
    let step = |so_far: &std::cmp::Ordering, letter: usize| {
        Some(so_far.then((letter / weights[0] % radix).cmp(&(letter / weights[1] % radix))))
    };
    let order = Automaton::construct(
        alphabet,
        std::cmp::Ordering::Equal,
        step,
        |own| own.is_lt(),
        &mut meter(),
    );
    let order = order.unwrap();
    Formula::accepted(&order, &order.alphabet.tracks)
}

#[test]
fn each_adder_satisfies_the_axioms_of_addition() {
    for numeration in NUMERATIONS {
        let [x, y, z, next_y, next_z, between] = [0, 1, 2, 3, 4, 5];
        let before = |a, b| is_before(numeration, [a, b]);
        let follows = |a, b| {
            &before(a, b)
                & &!&Formula::exists(vec![between], [before(a, between), before(between, b)])
        };
        let adds = |[a, b, sum]: [Variable; 3]| {
            (&Term::variable(a) + &Term::variable(b)).equals(&Term::variable(sum))
        };
        let never =
            |formula: Formula| formula.automaton(numeration, &mut meter()).unwrap().is_empty();

        let is_zero = !&Formula::exists(vec![between], [before(between, y)]);
        let is_same = &!&before(x, z) & &!&before(z, x);
        assert!(never(&is_zero & &adds([x, y, z]).differs_from(&is_same)));
        let differs = adds([x, y, z]).differs_from(&adds([x, next_y, next_z]));
        assert!(never(Formula::all([follows(y, next_y), follows(z, next_z), differs])));
        assert!(!never(Formula::all([
            follows(y, next_y),
            follows(z, next_z),
            adds([x, next_y, next_z])
        ])));
    }
}
