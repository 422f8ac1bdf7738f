//! Reads a loop: written out if it is short, and otherwise once, for an index that is a variable.

use std::collections::BTreeSet;
use std::mem;

use game_rules::{Atom, Carried, Each, Label, Op, Statement, walk};
use num_traits::ToPrimitive;

use super::reader::{Effects, Reader};
use crate::automaton::Variable;
use crate::logic::{Formula, Term, new_variable};

/// Loops are written out while that makes at most this many copies of a body,
const FEW_COPIES: u64 = 16;
/// or this many, if the body may not be linear in the index.
const MOST_COPIES: u64 = 1024;
const CARRIED: &str = "a variable that is carried from one iteration to the next is not linear";

impl Reader<'_> {
    /// A loop whose iterations are independent, but for the memory.
    pub(super) fn each(&mut self, Each { label, index, count, body }: &Each) {
        let count = self.term(*count);
        if let Some(count) = self.copies_of(&count, body, false) {
            return self.write_out(count, |reader, iteration| {
                reader.slots.insert(*index, iteration.into());
                reader.block(*label, body);
            });
        }
        let (variable, before) = (new_variable(), self.reach.clone());
        self.slots.insert(*index, Term::variable(variable));
        let (place, effects, _) = self.any_iteration(*label, body);
        let is_run = Term::variable(variable).less_than(&count);
        self.add_iterations(effects, (place, variable), &(&before & &is_run));
        self.reach = before;
    }

    /// A loop that only an exit ends. That of a `for` tests its index first, and carries it last.
    pub(super) fn repeat(&mut self, label: Label, carried: &[Carried], body: &[Statement]) {
        let (counter, count) = match (carried.last(), body.first()) {
            (Some(counter), Some(&Statement::Let(_, Op::Le, count, index)))
                if index == Atom::Slot(counter.slot) && counter.first == 0.into() =>
            {
                (counter, self.term(count))
            }
            _ => return self.stop("a `while` loop is not linear"),
        };
        if let Some(count) = self.copies_of(&count, body, carried.len() > 1) {
            // One more iteration finds that the loop is over.
            self.write_out(count + 1, |reader, iteration| {
                let value = |own: &Carried| {
                    (
                        own.slot,
                        reader.term(if iteration == 0 { own.first } else { Atom::Slot(own.next) }),
                    )
                };
                let values: Vec<_> = carried.iter().map(value).collect();
                reader.slots.extend(values);
                reader.block(label, body);
            });
            return self.stop("a `while` loop is not linear");
        }

        for own in carried {
            self.slots.insert(own.slot, self.unknown(CARRIED));
        }
        let (variable, before) = (new_variable(), self.reach.clone());
        let index = Term::variable(variable);
        self.slots.insert(counter.slot, index.clone());
        let (place, effects, goes_on) = self.any_iteration(label, body);
        self.reach = before.clone();
        let counts_up = self.term(Atom::Slot(counter.next)).is_same(&(&index + &1.into()));
        if !counts_up && goes_on.as_constant() != Some(false) {
            return self.stop(CARRIED);
        }
        let earlier = new_variable();
        let stops_there =
            Formula::exists(vec![variable], [index.equals(&Term::variable(earlier)), !&goes_on]);
        let has_stopped = Formula::exists(
            vec![earlier],
            [Term::variable(earlier).less_than(&index), stops_there],
        );
        self.add_iterations(effects, (place, variable), &(&before & &!&has_stopped));
        self.fault(&!&Formula::exists(vec![variable], [!&goes_on]), "a loop never ends");
        self.reach = false.into();
    }

    /// Nothing is known from here on.
    fn stop(&mut self, why: &str) {
        self.fault(&true.into(), why);
        self.reach = false.into();
    }

    /// The number of iterations, if the loop is to be written out.
    fn copies_of(&self, count: &Term, body: &[Statement], carries: bool) -> Option<u64> {
        let count = count.as_constant()?.to_i64()?.max(0) as u64;
        let mut is_linear = !carries;
        walk(body, &mut |statement| {
            is_linear &= match statement {
                Statement::Let(_, op, ..) => {
                    matches!(
                        op,
                        Op::Add | Op::Sub | Op::Min | Op::Max | Op::Lt | Op::Le | Op::Eq | Op::Ne
                    )
                }
                Statement::Load(..)
                | Statement::Wide(..)
                | Statement::Read(..)
                | Statement::Write(..) => false,
                _ => true,
            };
        });
        let most = if is_linear { FEW_COPIES } else { MOST_COPIES };
        (count.saturating_mul(self.copies) <= most).then_some(count)
    }

    fn write_out(&mut self, count: u64, mut iteration: impl FnMut(&mut Self, u64)) {
        let copies = self.copies;
        self.copies *= count.max(1);
        for index in 0..count {
            if self.is_reached() {
                iteration(self, index);
            }
        }
        self.copies = copies;
    }

    /// The loop's place, what an iteration does once it has begun, and where it comes to its end.
    ///
    /// Whatever the loop writes to the memory is unknown at the start of an iteration, and after the loop.
    fn any_iteration(&mut self, label: Label, body: &[Statement]) -> (usize, Effects, Formula) {
        self.places += 1;
        let (place, outer, mut changed) =
            (self.places, mem::take(&mut self.effects), BTreeSet::new());
        let mut memory = self.memory.clone();
        loop {
            self.reach = true.into();
            self.block(label, body);
            let (effects, known) = (mem::take(&mut self.effects), changed.len());
            changed.extend(effects.written.iter().copied());
            // One unknown for two addresses would say that they are equal.
            memory.extend(changed.iter().map(|&address| (address, self.unknown(CARRIED))));
            self.memory = memory.clone();
            if changed.len() == known {
                self.effects = outer;
                return (place, effects, self.reach.clone());
            }
        }
    }

    /// Adds what one iteration does, for each `index` at which the loop `is_run`.
    fn add_iterations(
        &mut self,
        effects: Effects,
        (place, index): (usize, Variable),
        is_run: &Formula,
    ) {
        let in_some = |when: &Formula| Formula::exists(vec![index], [is_run.clone(), when.clone()]);
        for mut emitted in effects.emitted {
            emitted.when = is_run & &emitted.when;
            emitted.loops.insert(0, (place, index));
            self.effects.emitted.push(emitted);
        }
        for mut fault in effects.faults {
            fault.when = in_some(&fault.when);
            self.effects.faults.push(fault);
        }
        for mut arrival in effects.arrivals {
            (arrival.when, arrival.memory) = (in_some(&arrival.when), self.memory.clone());
            for (_, value) in arrival.values.iter_mut().filter(|own| !own.1.is_older_than(index)) {
                *value = self.unknown(CARRIED);
            }
            self.effects.arrivals.push(arrival);
        }
        self.effects.written.extend(effects.written);
    }
}
