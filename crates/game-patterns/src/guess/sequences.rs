//! Fits a formula to the Grundy values of heaps: a period, perhaps with a saltus, or a count of bits.

use game_rules::Op;

use super::Expression::{self, Coordinate, Item};
use super::SmallTable;
use super::keys::{lowest_bit, trailing_zeros};

/// A formula lists at most this many values, for its period and for the heaps before that.
const LONGEST_LIST: i64 = 400;

/// The shortest period of the last three quarters of `values`, if they have it three times.
pub(crate) fn period<T: PartialEq>(values: &[T]) -> Option<i64> {
    let tail = &values[values.len() / 4..];
    // For each prefix, the length of the longest other that it ends with, as in Knuth-Morris-Pratt.
    let mut borders = vec![0; tail.len()];
    for (end, value) in tail.iter().enumerate().skip(1) {
        let mut border = borders[end - 1];
        while border > 0 && tail[border] != *value {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(tail[border] == *value);
    }
    let length = tail.len() - borders.last()?;
    (3 * length <= tail.len()).then_some(length as i64)
}

/// The shortest formula of the families that is right on all of `table`.
pub(super) fn fit(table: &SmallTable) -> Option<Expression> {
    let n = Coordinate(0);
    let values: Vec<i64> =
        (0..table.side).map(|heap| table.value(&[heap]).unwrap_or(0).into()).collect();
    let mut formulas = Vec::new();
    for number in [n.clone(), n.op(Op::Add, 1)] {
        formulas.extend([trailing_zeros(&number), lowest_bit(&number).call(Op::BitLength)]);
        formulas.extend([0, 1].map(|less| number.call(Op::BitLength).op(Op::Sub, less)));
    }
    let steps: Vec<_> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    if let Some(length) = period(&steps) {
        formulas.extend(periodic(&values, length));
    }
    let with_exceptions = |formula: Expression| {
        let start = table.mistakes(&formula).last().map_or(0, |(heap, _)| heap[0] + 1);
        Some(match start {
            0 => formula,
            1 => n.op(Op::Eq, 0).choose(values[0].into(), formula),
            _ if start > LONGEST_LIST.min(table.side / 4) => return None,
            _ => n
                .op(Op::Lt, start)
                .choose(Item(values[..start as usize].into(), n.clone().into()), formula),
        })
    };
    formulas.into_iter().filter_map(with_exceptions).min_by_key(|own| own.text(&["n".into()]).len())
}

/// Formulas for values that end in periods of this `length`, each a saltus above the one before.
fn periodic(values: &[i64], length: i64) -> Vec<Expression> {
    let (n, last) = (Coordinate(0), values.len() as i64 / length - 1);
    let at = |heap: i64| values[heap as usize];
    let saltus = at(last * length) - at((last - 1) * length);
    let first: Vec<_> =
        (0..length).map(|place| at(last * length + place) - saltus * last).collect();
    let (residue, rise) =
        (n.op(Op::Mod, length), Expression::from(saltus).op(Op::Mul, n.op(Op::FloorDiv, length)));
    let run = first.iter().take_while(|&&value| value == first[0]).count() as i64;
    let mut formulas =
        vec![first[0].into(), residue.op(Op::FloorDiv, run), rise.op(Op::Add, first[0])];
    if length <= LONGEST_LIST {
        let listed = Item(first, residue.into());
        formulas.push(if saltus == 0 { listed } else { listed.op(Op::Add, rise) });
    }
    formulas
}
