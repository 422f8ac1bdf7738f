//! Random terms against the same operations on plain integers.

use game_core::{Limits, Meter};
use game_rules::Op;
use num_bigint::BigInt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Term;
use crate::Numeration;

type Plain = Box<dyn Fn(i64, i64) -> i64>;

fn random_term(depth: u32, has_bits: bool, rng: &mut Xoshiro256PlusPlus) -> (Term, Plain) {
    if depth == 0 {
        let constant = rng.random_range(-90..=90);
        return match rng.random_range(0..5) {
            0 => (constant.into(), Box::new(move |_, _| constant)),
            1 | 2 => (Term::variable(0), Box::new(|x, _| x)),
            _ => (Term::variable(1), Box::new(|_, y| y)),
        };
    }
    let any = [
        Op::Add,
        Op::Sub,
        Op::Sub,
        Op::Min,
        Op::Max,
        Op::Lt,
        Op::Ne,
        Op::Mul,
        Op::FloorDiv,
        Op::Mod,
        Op::Shr,
    ];
    let of_bits = [Op::And, Op::Or, Op::Xor, Op::BitCount, Op::BitLength];
    let op = *if has_bits && rng.random() { &of_bits[..] } else { &any }.choose(rng).unwrap();
    let (left, of_left) = random_term(depth - 1, has_bits, rng);
    let constant =
        if op == Op::Shr { rng.random_range(0..3) } else { *[-3, -2, 2, 3].choose(rng).unwrap() };
    let (right, of_right) = match op {
        Op::BitCount | Op::BitLength => {
            let count = left.operate(op, &0.into(), "").operate(Op::Mod, &constant.into(), "");
            return (
                count,
                Box::new(move |x, y| {
                    Op::Mod.apply(op.apply(of_left(x, y), 0).unwrap(), constant).unwrap()
                }),
            );
        }
        Op::Mul | Op::FloorDiv | Op::Mod | Op::Shr => {
            (constant.into(), Box::new(move |_, _| constant) as Plain)
        }
        _ => random_term(depth - 1, has_bits, rng),
    };
    (
        left.operate(op, &right, ""),
        Box::new(move |x, y| op.apply(of_left(x, y), of_right(x, y)).unwrap()),
    )
}

#[test]
fn terms_mean_what_python_means() {
    let (rng, meter) = (&mut Xoshiro256PlusPlus::seed_from_u64(2), &mut Meter::new(&Limits::new()));
    for case in 0..400 {
        let numeration = if case % 8 == 0 { Numeration::Fibonacci } else { Numeration::BINARY };
        let (term, plain) =
            random_term(1 + case % 2 + case % 4 / 3, numeration == Numeration::BINARY, rng);
        let bound = plain(rng.random_range(0..30), rng.random_range(0..30));
        let [equal, below] = [term.equals(&bound.into()), term.less_than(&bound.into())]
            .map(|formula| formula.automaton(numeration, meter).unwrap());
        for _ in 0..200 {
            let most = if rng.random() { 30 } else { 1 << 40 };
            let (x, y) = (rng.random_range(0..most), rng.random_range(0..most));
            let (given, value) = ([(0, (x as u64).into()), (1, (y as u64).into())], plain(x, y));
            assert_eq!(
                (equal.accepts(&given), below.accepts(&given)),
                (value == bound, value < bound),
                "case {case}"
            );
            assert_eq!(term.value_at(&given, meter), Some(BigInt::from(value)), "case {case}");
        }
    }
}

#[test]
fn a_count_of_bits_compares_with_a_constant() {
    let meter = &mut Meter::new(&Limits::new());
    let count = Term::variable(0).operate(Op::BitCount, &0.into(), "");
    let powers = count.equals(&1.into()).automaton(Numeration::BINARY, meter).unwrap();
    assert_eq!(powers.count(&u64::MAX.into(), meter), Ok(64_u8.into()));
    let error = count.equals(&Term::variable(1)).automaton(Numeration::BINARY, meter).unwrap_err();
    assert!(error.to_string().ends_with("is not linear"), "{error}");
}
