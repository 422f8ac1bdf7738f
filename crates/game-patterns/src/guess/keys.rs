//! The familiar things that decide who wins: residues, linear conditions, xor, trailing zeros and
//! Beatty sequences.

use game_rules::Op;

use super::Expression::{self, Abs, All, Call, Coordinate, Minus};

const LARGEST_MODULUS: i64 = 12;

/// Some numbers of a position, on which alone its outcome may depend.
pub(super) enum Key {
    /// The position is lost exactly where it holds.
    Condition(Expression),
    /// They have few values, of which any may be lost.
    Residues(Vec<Expression>),
    /// A few of its many values are lost.
    Number(Expression),
}

/// The lowest bit of a number that is set.
pub(super) fn lowest_bit(number: &Expression) -> Expression {
    number.op(Op::And, Minus(number.clone().into()))
}

pub(super) fn trailing_zeros(number: &Expression) -> Expression {
    lowest_bit(number).call(Op::BitLength).op(Op::Sub, 1)
}

/// All keys of a position with so many coordinates.
pub(super) fn all(axes: usize) -> Vec<Key> {
    let coordinates: Vec<_> = (0..axes).map(Coordinate).collect();
    let of_each =
        |map: &dyn Fn(&Expression) -> Expression| coordinates.iter().map(map).collect::<Vec<_>>();
    let mut numbers = linear_forms(&coordinates);
    let mut keys = Vec::new();
    if axes == 1 {
        keys.extend(of_bits(&coordinates[0]));
    } else {
        keys.extend(numbers.iter().flat_map(inequalities));
        numbers.extend([Op::Min, Op::Max].map(|op| Call(op, coordinates.clone())));
        let xor =
            |parts: Vec<Expression>| parts.into_iter().reduce(|sum, own| sum.op(Op::Xor, own));
        let shifted = (0..=1).map(|by| of_each(&|own| own.op(Op::Add, by)));
        let divided = (2..=4).map(|by| of_each(&|own| own.op(Op::FloorDiv, by)));
        keys.extend(
            shifted.chain(divided).chain([of_each(&lowest_bit)]).filter_map(xor).map(Key::Number),
        );
        for modulus in 2..=LARGEST_MODULUS {
            let residues = of_each(&|own| own.op(Op::Mod, modulus));
            keys.extend(xor(residues.clone()).map(Key::Number));
            keys.push(Key::Residues(residues));
        }
    }
    if let [a, b] = &coordinates[..] {
        let gap = Abs(a.op(Op::Sub, b.clone()).into());
        keys.extend((1..=4).map(|step| beatty(&Call(Op::Min, coordinates.clone()), &gap, step)));
        for (own, other) in [(a, b), (b, a)] {
            keys.push(Key::Condition(other.op(Op::Lt, lowest_bit(own))));
            keys.push(Key::Number(own.op(Op::Mod, other.op(Op::Add, 1))));
        }
        let moduli = (2..=6).flat_map(|first| (2..=6).map(move |second| [first, second]));
        keys.extend(moduli.map(|[first, second]| {
            Key::Residues(vec![a.op(Op::Mod, first), b.op(Op::Mod, second)])
        }));
        numbers.push(gap);
    }
    for number in numbers {
        keys.extend(
            (2..=LARGEST_MODULUS).map(|modulus| Key::Residues(vec![number.op(Op::Mod, modulus)])),
        );
        keys.push(Key::Number(number));
    }
    keys
}

fn of_bits(n: &Expression) -> impl Iterator<Item = Key> {
    // One bit is left in a power of two.
    let powers = (-2..=2)
        .map(|shift| Key::Number(n.op(Op::Add, shift).op(Op::And, n.op(Op::Add, shift - 1))));
    let counts = (0..=1).map(|shift| n.op(Op::Add, shift));
    let counts = counts
        .flat_map(|own| [trailing_zeros(&own), own.call(Op::BitLength), own.call(Op::BitCount)]);
    let residues = counts
        .flat_map(|count| [2, 3].map(|modulus| Key::Residues(vec![count.op(Op::Mod, modulus)])));
    powers.chain(residues)
}

/// The sums of the coordinates with small factors, of which the first that is not 0 is positive.
pub(super) fn linear_forms(coordinates: &[Expression]) -> Vec<Expression> {
    let largest = [1, 3, 2, 1][coordinates.len() - 1];
    let mut forms: Vec<Expression> = Vec::new();
    for coordinate in coordinates {
        let multiples: Vec<_> =
            (1..=largest).map(|by| Expression::from(by).op(Op::Mul, coordinate.clone())).collect();
        let longer: Vec<_> = (forms.iter())
            .flat_map(|form| multiples.iter().map(move |own| (form, own)))
            .flat_map(|(form, own)| [Op::Add, Op::Sub].map(|op| form.op(op, own.clone())))
            .collect();
        forms.extend(multiples.into_iter().chain(longer));
    }
    forms
}

fn inequalities(form: &Expression) -> impl Iterator<Item = Key> {
    let bounds = (-2..=2).map(Expression::from);
    let both_ways =
        |bound: Expression| [form.op(Op::Le, bound.clone()), bound.op(Op::Lt, form.clone())];
    bounds.flat_map(both_ways).map(Key::Condition)
}

/// The pairs whose gap is `step` times k, and whose lesser number is k times
/// (2 - step + sqrt(step^2 + 4)) / 2, rounded down. A step of 1 gives the golden ratio.
fn beatty(lesser: &Expression, gap: &Expression, step: i64) -> Key {
    let k = gap.op(Op::FloorDiv, step);
    let root = Expression::from(step * step + 4).op(Op::Mul, k.op(Op::Pow, 2)).call(Op::Isqrt);
    let doubled = match step {
        1 => k.op(Op::Add, root),
        2 => root,
        _ => root.op(Op::Sub, Expression::from(step - 2).op(Op::Mul, k)),
    };
    let is_on_ray = lesser.op(Op::Eq, doubled.op(Op::FloorDiv, 2));
    let has_gap = gap.op(Op::Mod, step).op(Op::Eq, 0);
    Key::Condition(if step == 1 { is_on_ray } else { All(vec![has_gap, is_on_ray]) })
}
