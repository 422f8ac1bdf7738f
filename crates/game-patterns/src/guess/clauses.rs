//! Fits alternatives of linear conditions to some positions: equalities, inequalities and remainders.

use game_rules::Op;

use super::Expression::{self, All, Among, Any, Coordinate, Truth};
use super::keys::linear_forms;
use super::table::Cell;

const MOST_CONDITIONS: usize = 14;
/// For a sum of several coordinates, and for one alone.
const LARGEST_CONSTANTS: [i64; 2] = [3, 16];
const LARGEST_MODULI: [i64; 2] = [8, 24];
/// So many conditions are each tried as the first of a clause.
const FIRST_TRIES: usize = 6;

/// A bit for each position.
type Set = Vec<u64>;

fn size(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

fn common(first: &[u64], second: &[u64]) -> Set {
    first.iter().zip(second).map(|(a, b)| a & b).collect()
}

fn size_of_common(first: &[u64], second: &[u64]) -> u32 {
    first.iter().zip(second).map(|(a, b)| (a & b).count_ones()).sum()
}

fn set_of(truths: impl Iterator<Item = bool>) -> Set {
    let truths: Vec<_> = truths.collect();
    truths
        .chunks(64)
        .map(|word| word.iter().rev().fold(0, |bits, &own| bits << 1 | u64::from(own)))
        .collect()
}

/// A sum as what it adds and what it takes away.
fn sides(form: &Expression) -> (Expression, Option<Expression>) {
    let Expression::Binary(op @ (Op::Add | Op::Sub), pair) = form else {
        return (form.clone(), None);
    };
    let ((added, taken), last) = (sides(&pair[0]), pair[1].clone());
    match op {
        Op::Add => (added.op(Op::Add, last), taken),
        _ => (added, Some(taken.map_or(last.clone(), |taken| taken.op(Op::Add, last)))),
    }
}

/// Each condition with the `cells` in which it holds, the plainest first.
fn conditions(cells: &[Cell], axes: usize) -> Vec<(Expression, Set)> {
    let coordinates: Vec<_> = (0..axes).map(Coordinate).collect();
    let everything = set_of(cells.iter().map(|_| true));
    let others = |set: &Set| everything.iter().zip(set).map(|(all, own)| all & !own).collect();
    let mut all = Vec::new();
    for form in linear_forms(&coordinates) {
        let values: Vec<_> = cells.iter().map(|cell| form.value(cell).unwrap_or(0)).collect();
        let (is_alone, (added, taken)) = (usize::from(matches!(form, Coordinate(_))), sides(&form));
        for constant in -LARGEST_CONSTANTS[0]..=LARGEST_CONSTANTS[is_alone] {
            let equal = set_of(values.iter().map(|&own| own == constant));
            let at_most = set_of(values.iter().map(|&own| own <= constant));
            let right = taken.as_ref().map_or(constant.into(), |own| own.op(Op::Add, constant));
            let test = |op| match taken {
                None => Among(vec![added.clone()], vec![vec![constant]], op == Op::Eq),
                Some(_) => added.op(op, right.clone()),
            };
            all.extend([(test(Op::Ne), others(&equal)), (test(Op::Eq), equal)]);
            all.push((right.op(Op::Lt, added.clone()), others(&at_most)));
            all.push((added.op(Op::Le, right), at_most));
        }
        for modulus in 2..=LARGEST_MODULI[is_alone] {
            let rests: Vec<_> = values.iter().map(|own| own.rem_euclid(modulus)).collect();
            for rest in 0..modulus {
                let test =
                    |is_equal| Among(vec![form.op(Op::Mod, modulus)], vec![vec![rest]], is_equal);
                let equal = set_of(rests.iter().map(|&own| own == rest));
                all.extend((modulus > 2).then(|| (test(false), others(&equal))));
                all.push((test(true), equal));
            }
        }
    }
    all.retain(|(_, set)| size(set) > 0 && *set != everything);
    all.sort_by_cached_key(|(condition, _)| condition.text(&["x"; 4].map(String::from)).len());
    all
}

struct Learner {
    conditions: Vec<(Expression, Set)>,
    won: Set,
    everything: Set,
}

impl Learner {
    fn holding(&self, clause: &[usize]) -> Set {
        clause
            .iter()
            .fold(self.everything.clone(), |all, &own| common(&all, &self.conditions[own].1))
    }

    /// The `usable` conditions that narrow a `clause`, by how well they tell `left` positions from won ones.
    fn ranked(&self, usable: &[usize], clause: &[usize], left: &Set) -> Vec<usize> {
        let holding = self.holding(clause);
        let (left, won) = (common(&holding, left), common(&holding, &self.won));
        let purity = |lost: u32, won: u32| (f64::from(lost) / f64::from(lost + won)).ln();
        let all_wrong = size(&won);
        let before = purity(size(&left), all_wrong);
        let gain = |&own: &usize| {
            let [lost, wrong] =
                [&left, &won].map(|set| size_of_common(set, &self.conditions[own].1));
            (wrong < all_wrong).then(|| (own, f64::from(lost) * (purity(lost, wrong) - before)))
        };
        let mut gains: Vec<_> = usable.iter().filter_map(gain).collect();
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        gains.into_iter().map(|(own, _)| own).collect()
    }

    /// Conditions that hold in the last of the `left` positions, in many others, and in no won one.
    fn clause(&self, left: &Set) -> Option<Vec<usize>> {
        let word = left.iter().rposition(|&bits| bits != 0)?;
        let holds = |&own: &usize| self.conditions[own].1[word] >> left[word].ilog2() & 1 == 1;
        let usable: Vec<_> = (0..self.conditions.len()).filter(holds).collect();
        let is_sound = |clause: &[usize]| size_of_common(&self.holding(clause), &self.won) == 0;
        let from = |first| {
            let mut clause = vec![first];
            while !is_sound(&clause) {
                clause.push(
                    *self
                        .ranked(&usable, &clause, left)
                        .first()
                        .filter(|_| clause.len() < MOST_CONDITIONS)?,
                );
            }
            for place in (0..clause.len()).rev() {
                let shorter = [&clause[..place], &clause[place + 1..]].concat();
                clause = if is_sound(&shorter) { shorter } else { clause };
            }
            let holding = self.holding(&clause);
            for place in 0..clause.len() {
                let others = self.holding(&[&clause[..place], &clause[place + 1..]].concat());
                let is_same = |&own: &usize| common(&others, &self.conditions[own].1) == holding;
                clause[place] = usable.iter().copied().find(is_same)?;
            }
            Some(clause)
        };
        let clauses =
            self.ranked(&usable, &[], left).into_iter().take(FIRST_TRIES).filter_map(from);
        clauses.min_by_key(|own| {
            (std::cmp::Reverse(size_of_common(&self.holding(own), left)), own.len())
        })
    }
}

/// A short formula that is true in just those of the `samples` that are lost. The most usual come last.
pub(crate) fn fit_clauses(samples: &[(Cell, bool)], axes: usize) -> Option<Expression> {
    let cells: Vec<_> = samples.iter().map(|&(cell, _)| cell).collect();
    let [mut left, won] =
        [true, false].map(|is_lost| set_of(samples.iter().map(|own| own.1 == is_lost)));
    if size(&left) == 0 || size(&won) == 0 {
        return Some(Truth(size(&won) == 0));
    }
    let everything = set_of(cells.iter().map(|_| true));
    let (learner, mut clauses) =
        (Learner { conditions: conditions(&cells, axes), won, everything }, Vec::new());
    while size(&left) > 0 {
        let clause = learner.clause(&left)?;
        left.iter_mut().zip(learner.holding(&clause)).for_each(|(left, covered)| *left &= !covered);
        clauses.push(clause);
        if clauses.iter().map(Vec::len).sum::<usize>() > MOST_CONDITIONS {
            return None;
        }
    }
    let joined = |mut parts: Vec<Expression>, join: fn(_) -> _| {
        if parts.len() == 1 { parts.remove(0) } else { join(parts) }
    };
    let written = |mut clause: Vec<usize>| {
        clause.sort_by_cached_key(|&own| {
            learner.conditions[own].0.text(&["a", "b", "c", "d"].map(String::from)).replace('(', "")
        });
        joined(clause.into_iter().map(|own| learner.conditions[own].0.clone()).collect(), All)
    };
    Some(joined(clauses.into_iter().map(written).collect(), Any))
}
