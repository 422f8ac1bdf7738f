//! Fits a formula to the lost positions: one key, with a few small exceptions or in two cases.

use std::collections::BTreeMap;

use game_rules::Op;

use super::Expression::{self, All, Among, Any, Call, Coordinate, Truth};
use super::keys::{self, Key};
use super::sequences::period;
use super::table::{Cell, SmallTable};
use crate::domain::Domain;

const MOST_EXCEPTIONS: usize = 8;
const MOST_RESIDUES: usize = 24;
const MOST_NUMBERS: usize = 3;
/// No formula in two cases is plainer than one of this many letters.
const PLAIN_LENGTH: usize = 70;
/// A key is first tried on this many lost positions, and as many won ones. A period needs the most.
const PROBES: usize = 256;
const PROBES_OF_ONE_AXIS: usize = 2048;
/// A formula of several coordinates that does not show in a table of this size is not familiar.
const MOST_CELLS: usize = 1 << 18;

/// A position, and whether it is lost.
type Probe = (Cell, bool);

/// The shortest formula of the families that is right on all of `table`.
pub(super) fn fit(table: &SmallTable, domain: &Domain) -> Option<Expression> {
    if table.axes > 1 && table.cells() > MOST_CELLS {
        return None;
    }
    let mut keys = keys::all(table.axes);
    if table.axes == 1 {
        let outcomes: Vec<_> = (0..table.side).map(|n| table.value(&[n])).collect();
        keys.extend(
            period(&outcomes).map(|length| Key::Residues(vec![Coordinate(0).op(Op::Mod, length)])),
        );
    }
    let is_large = |cell: &Cell| !is_small(cell, table);
    let excepted =
        conditions(&keys, &probes(table, is_large)).filter_map(|own| with_exceptions(own, table));
    let in_cases = splits(domain).into_iter().filter_map(|split| {
        let case =
            |side| conditions(&keys, &probes(table, |cell| split.value(cell) == Some(side))).next();
        let (otherwise, then) = (case(0)?, case(1)?);
        Some(split.choose(then, otherwise))
            .filter(|formula| table.mistakes(formula).next().is_none())
    });
    match excepted.take(2).min_by_key(length) {
        Some(plain) if length(&plain) <= PLAIN_LENGTH => Some(plain),
        excepted => excepted.into_iter().chain(in_cases).min_by_key(length),
    }
}

fn length(formula: &Expression) -> usize {
    formula.text(&["x"; 4].map(String::from)).len()
}

/// Whether it may be an exception.
fn is_small(cell: &Cell, table: &SmallTable) -> bool {
    cell.iter().all(|&number| number < table.side / 4)
}

/// Lost and won positions in turn, from all over the table, so that a wrong key soon fails.
fn probes(table: &SmallTable, is_wanted: impl Fn(&Cell) -> bool) -> Vec<Probe> {
    const LARGE_PRIME: usize = 1_000_000_007;
    let positions = table.positions().filter(|(cell, _)| is_wanted(cell)).take(MOST_CELLS);
    let (lost, won): (Vec<_>, Vec<_>) =
        positions.map(|(cell, value)| (cell, value == 0)).partition(|own| own.1);
    let pick = |all: &[Probe], turn: usize| {
        (turn < all.len()).then(|| all[turn * LARGE_PRIME % all.len()])
    };
    let turns = if table.axes == 1 { PROBES_OF_ONE_AXIS } else { PROBES };
    (0..turns).flat_map(|turn| [pick(&lost, turn), pick(&won, turn)]).flatten().collect()
}

/// The conditions on one key that are right on all `probes`, the shortest first.
fn conditions(keys: &[Key], probes: &[Probe]) -> impl Iterator<Item = Expression> + use<> {
    let mut all: Vec<_> = match probes {
        [(_, first), rest @ ..] if rest.iter().all(|(_, is_lost)| is_lost == first) => {
            vec![Truth(*first)]
        }
        [] => Vec::new(),
        _ => keys.iter().filter_map(|key| condition(key, probes)).collect(),
    };
    all.sort_by_cached_key(length);
    all.into_iter()
}

fn condition(key: &Key, probes: &[Probe]) -> Option<Expression> {
    let (numbers, most) = match key {
        Key::Condition(condition) => {
            let is_right =
                |(cell, is_lost): &Probe| condition.value(cell) == Some((*is_lost).into());
            return probes.iter().all(is_right).then(|| condition.clone());
        }
        Key::Residues(residues) => (&residues[..], MOST_RESIDUES),
        Key::Number(number) => (std::slice::from_ref(number), MOST_NUMBERS),
    };
    let mut outcomes = BTreeMap::new();
    for &(cell, is_lost) in probes {
        let values: Vec<_> =
            numbers.iter().map(|number| number.value(&cell)).collect::<Option<_>>()?;
        if *outcomes.entry(values).or_insert(is_lost) != is_lost {
            return None;
        }
    }
    let with_outcome = |is_lost: bool| -> Vec<_> {
        outcomes.iter().filter(|own| *own.1 == is_lost).map(|own| own.0.clone()).collect()
    };
    let (lost, won) = (with_outcome(true), with_outcome(false));
    let is_first_run =
        lost.iter().zip(0..).all(|(values, place)| *values == [place]) && won[0][0] > 0;
    Some(match (numbers, &lost[..]) {
        ([number], [_, _, ..]) if is_first_run => number.op(Op::Lt, lost.len() as i64),
        (_, [only]) if numbers.len() > 1 => {
            All(numbers.iter().zip(only).map(|(number, &value)| number.op(Op::Eq, value)).collect())
        }
        _ if won.len() < lost.len() && won.len() <= most => Among(numbers.into(), won, false),
        _ => (lost.len() <= most).then(|| Among(numbers.into(), lost, true))?,
    })
}

/// The `formula`, with the few small positions named in which it is wrong.
fn with_exceptions(mut formula: Expression, table: &SmallTable) -> Option<Expression> {
    let (mut lost, mut won) = (Vec::new(), Vec::new());
    for (cell, value) in table.mistakes(&formula) {
        if !is_small(&cell, table) || lost.len() + won.len() == MOST_EXCEPTIONS {
            return None;
        }
        if value == 0 { &mut lost } else { &mut won }.push(cell[..table.axes].to_vec());
    }
    let position: Vec<_> = (0..table.axes).map(Coordinate).collect();
    if !won.is_empty() {
        let is_other = Among(position.clone(), won, false);
        formula = if formula == Truth(true) { is_other } else { All(vec![formula, is_other]) };
    }
    if !lost.is_empty() {
        let is_named = Among(position, lost, true);
        formula = if formula == Truth(false) { is_named } else { Any(vec![is_named, formula]) };
    }
    Some(formula)
}

/// The conditions that may part a formula's two cases.
fn splits(Domain(axes): &Domain) -> Vec<Expression> {
    let flag = axes.iter().position(|axis| axis.few.as_ref().is_some_and(|few| few.len() == 2));
    if axes.len() == 1 || flag.is_some() {
        return flag
            .iter()
            .map(|&axis| Among(vec![Coordinate(axis)], vec![vec![0]], true))
            .collect();
    }
    let all: Vec<_> = (0..axes.len()).map(Coordinate).collect();
    let mut splits =
        vec![Call(Op::Max, all.clone()).op(Op::Le, 1), Call(Op::Min, all.clone()).op(Op::Eq, 0)];
    if let [a, b] = &all[..] {
        splits.extend([a.op(Op::Eq, 0), b.op(Op::Eq, 0), b.op(Op::Lt, a.clone())]);
        splits.extend([Op::Lt, Op::Eq].map(|op| a.op(op, b.clone())));
    }
    splits
}
