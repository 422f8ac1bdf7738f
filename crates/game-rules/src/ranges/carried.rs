//! Guesses the variables of a loop as functions of the iteration: counters, and running sums of data.
//!
//! `paths` holds each guess to every way through the loop.

use foldhash::HashMap;

use super::linear::{Algebra, ITERATION, Linear, Part};
use crate::tree::walk;
use crate::{Atom, Carried, Op, Slot, Statement};

/// A variable in this iteration, and in the next.
pub(super) struct Guess {
    pub(super) carried: Carried,
    pub(super) now: Linear,
    pub(super) next: Linear,
}

pub(super) fn guesses(
    carried: &[Carried],
    body: &[Statement],
    algebra: &mut Algebra,
) -> Vec<Guess> {
    let mut guesses: Vec<Guess> = Vec::new();
    // A running sum reads at a counter, so those come first.
    for _ in 0..2 {
        let known = guesses.iter().map(|guess| (guess.carried.slot, guess.now.clone())).collect();
        let values = roughly(body, known, algebra);
        for &own in carried {
            let before = algebra.outer(Atom::Slot(own.slot));
            if guesses.iter().all(|guess| guess.carried.slot != own.slot)
                && let Some(after) = values.get(&own.next)
            {
                guesses.extend(guess(own, &after.plus(-1, &before), algebra));
            }
        }
    }
    guesses
}

/// The slots of `body`, whichever way it runs, and with every index taken as it stands.
fn roughly(
    body: &[Statement],
    mut values: HashMap<Slot, Linear>,
    algebra: &mut Algebra,
) -> HashMap<Slot, Linear> {
    walk(body, &mut |statement| {
        let mut get = |atom| match atom {
            Atom::Slot(slot) if let Some(value) = values.get(&slot) => value.clone(),
            _ => algebra.outer(atom),
        };
        let results = match *statement {
            Statement::Let(slot, Op::Index, index, _) => vec![(slot, get(index))],
            Statement::Let(slot, op, a, b) => {
                let (a, b) = (get(a), get(b));
                vec![(slot, algebra.apply(op, a, b))]
            }
            Statement::Load(slot, column, index) => {
                let item = Part::Load(column, get(index));
                vec![(slot, algebra.intern(item))]
            }
            Statement::Exit { ref values, .. } => {
                values.iter().map(|&(slot, atom)| (slot, get(atom))).collect()
            }
            _ => Vec::new(),
        };
        values.extend(results.into_iter().filter(|(_, value)| value.is_small()));
    });
    values
}

/// For a variable that has this `change` in each iteration.
fn guess(carried: Carried, change: &Linear, algebra: &mut Algebra) -> Option<Guess> {
    let [mut now, mut next] = [0, 1].map(|ahead| {
        algebra.outer(carried.first).plus(change.constant, &Linear::of(ITERATION).shifted(ahead))
    });
    for (&part, &times) in &change.factors {
        let Part::Load(column, index) = algebra.part(part).clone() else { return None };
        let way = Some(index.factor(ITERATION))
            .filter(|way| way.abs() == 1 && algebra.is_straight(&index))?;
        if !algebra.sums.contains_key(&column) {
            algebra.columns.push(algebra.columns[column].sums().ok()??.into());
            algebra.sums.insert(column, algebra.columns.len() - 1);
        }
        // Going down, the items that have been added lie above the index.
        let (edge, sums) = (index.shifted((way < 0).into()), algebra.sums[&column]);
        let [first, own, following] = [edge.at(&0.into()), edge.clone(), edge.shifted(way)]
            .map(|edge| algebra.intern(Part::Load(sums, edge)));
        now = now.plus(times * way, &own.plus(-1, &first));
        next = next.plus(times * way, &following.plus(-1, &first));
    }
    (now.is_small() && next.is_small()).then_some(Guess { carried, now, next })
}
