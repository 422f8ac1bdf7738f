//! Checks what every pass and every way of running a function relies on.

use std::collections::HashSet;

use super::statement::{Atom, Label, Slot, Statement};

/// A body that is being checked.
struct Open {
    label: Label,
    is_each: bool,
    /// The slots that every way to its end fills, once one way is known.
    filled: Option<Vec<Slot>>,
}

struct Verifier {
    columns: usize,
    written: HashSet<Slot>,
    visible: HashSet<Slot>,
    open: Vec<Open>,
}

pub(super) fn verify(
    function: &[Statement],
    coordinates: usize,
    columns: usize,
) -> Result<(), String> {
    let written: HashSet<_> = (0..coordinates).collect();
    let mut verifier = Verifier { columns, visible: written.clone(), written, open: Vec::new() };
    let whole = Open { label: 0, is_each: false, filled: Some(Vec::new()) };
    verifier.body(function, whole, Vec::new()).map(drop)
}

impl Verifier {
    /// Checks a body that begins with the slots `own`. Returns the slots that its exits fill, if
    /// anything comes to its end.
    fn body(
        &mut self,
        body: &[Statement],
        open: Open,
        mut own: Vec<Slot>,
    ) -> Result<Option<Vec<Slot>>, String> {
        let label = open.label;
        if self.open.iter().any(|outer| outer.label == label) {
            return Err(format!("label {label} lies within itself"));
        }
        self.open.push(open);
        own.iter().try_for_each(|&slot| self.define(slot))?;
        let mut is_reached = true;
        for statement in body {
            let Some(results) = self.statement(statement)? else {
                is_reached = false;
                break;
            };
            results.iter().try_for_each(|&slot| self.define(slot))?;
            own.extend(results);
        }
        if is_reached {
            self.arrive(label, Vec::new())?;
        }
        for slot in own {
            self.visible.remove(&slot);
        }
        Ok(self.open.pop().and_then(|open| open.filled))
    }

    /// The slots that can be read after `statement`, if anything comes after it.
    fn statement(&mut self, statement: &Statement) -> Result<Option<Vec<Slot>>, String> {
        let is_hidden =
            |atom: &Atom| matches!(atom, Atom::Slot(slot) if !self.visible.contains(slot));
        if statement.operands().iter().any(is_hidden) {
            return Err("a number is used outside the loop or the rules that it belongs to".into());
        }
        let is_certain = |when: &Atom| matches!(when, Atom::Constant(number) if *number != 0);
        Ok(match statement {
            Statement::Load(_, column, _) if *column >= self.columns => {
                return Err(format!("there is no column {column}"));
            }
            Statement::Block(label, body) => {
                self.body(body, Open { label: *label, is_each: false, filled: None }, Vec::new())?
            }
            Statement::Loop(label, carried, body) => {
                let mut next: Vec<_> = carried.iter().map(|each| each.next).collect();
                next.sort_unstable();
                let open = Open { label: *label, is_each: false, filled: Some(next) };
                self.body(body, open, carried.iter().map(|each| each.slot).collect())?;
                None
            }
            Statement::Each(each) => {
                let open = Open { label: each.label, is_each: true, filled: Some(Vec::new()) };
                self.body(&each.body, open, vec![each.index])?
            }
            Statement::Exit { when, label, .. } => {
                self.arrive(*label, statement.results())?;
                (!is_certain(when)).then(Vec::new)
            }
            Statement::Raise(when) | Statement::GiveUp(when) if is_certain(when) => None,
            _ => Some(statement.results()),
        })
    }

    fn define(&mut self, slot: Slot) -> Result<(), String> {
        self.visible.insert(slot);
        if self.written.insert(slot) {
            Ok(())
        } else {
            Err(format!("slot {slot} is written twice"))
        }
    }

    fn arrive(&mut self, label: Label, mut slots: Vec<Slot>) -> Result<(), String> {
        slots.sort_unstable();
        let target = self.open.iter_mut().rev().find(|open| open.label == label || open.is_each);
        let target = target.filter(|open| open.label == label);
        let target = target.ok_or_else(|| format!("an exit cannot reach label {label}"))?;
        if *target.filled.get_or_insert_with(|| slots.clone()) != slots {
            return Err(format!("the ways to label {label} fill different slots"));
        }
        Ok(())
    }
}
