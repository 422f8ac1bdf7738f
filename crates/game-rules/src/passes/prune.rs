//! Takes out of a function what nothing reads, and out of its loops what they do not change.

use super::knowledge::Fact;
use crate::tree::{has, walk};
use crate::{Atom, Label, Statement};

pub(super) fn pruned(function: Vec<Statement>, facts: &[Fact]) -> Vec<Statement> {
    let used = without_unused(function, 0, facts, &mut vec![false; facts.len()]);
    hoisted(used, &mut vec![false; facts.len()])
}

fn without_unused(
    body: Vec<Statement>,
    label: Label,
    facts: &[Fact],
    is_used: &mut [bool],
) -> Vec<Statement> {
    let mut kept = Vec::new();
    for mut statement in body.into_iter().rev() {
        if let Statement::Loop(_, carried, _) = &statement {
            for each in carried {
                is_used[each.next] = true;
            }
        }
        if let Some((own, inner)) = statement.body_mut() {
            *inner = without_unused(std::mem::take(inner), own, facts, is_used);
        }
        let is_needless = match &mut statement {
            Statement::Let(slot, op, ..) => {
                !is_used[*slot] && (op.is_total() || facts[*slot].is_safe)
            }
            Statement::Load(slot, ..) | Statement::Read(slot, _) => !is_used[*slot],
            Statement::Exit { label: target, values, test, .. } => {
                values.retain(|&(slot, _)| is_used[slot]);
                // A branch that does nothing may have been dropped by mistake, so it gets its witness.
                kept.is_empty() && *target == label && values.is_empty() && test.is_none()
            }
            Statement::Each(each) => each.body.is_empty(),
            Statement::Block(own, inner)
                if !has(
                    inner,
                    |exit| matches!(exit, Statement::Exit { label, .. } if label == own),
                ) =>
            {
                kept.extend(inner.drain(..).rev());
                true
            }
            _ => false,
        };
        if !is_needless {
            for atom in statement.operands() {
                if let Atom::Slot(slot) = atom {
                    is_used[slot] = true;
                }
            }
            kept.push(statement);
        }
    }
    kept.reverse();
    kept
}

/// `varies` is all false, and is left so.
fn hoisted(body: Vec<Statement>, varies: &mut [bool]) -> Vec<Statement> {
    let mut outer = Vec::new();
    for mut statement in body {
        if let Some((_, inner)) = statement.body_mut() {
            *inner = hoisted(std::mem::take(inner), varies);
        }
        if matches!(statement, Statement::Loop(..) | Statement::Each(_)) {
            walk(std::slice::from_ref(&statement), &mut |own| {
                own.results().iter().for_each(|&slot| varies[slot] = true)
            });
            let mut is_shared = |inner: &mut Statement| {
                let Statement::Let(slot, op, a, b) = *inner else { return false };
                let is_fixed = |atom| !matches!(atom, Atom::Slot(slot) if varies[slot]);
                varies[slot] = !(op.is_total() && is_fixed(a) && is_fixed(b));
                !varies[slot]
            };
            outer.extend(
                statement.body_mut().into_iter().flat_map(|(_, inner)| {
                    inner.extract_if(.., &mut is_shared).collect::<Vec<_>>()
                }),
            );
            varies.fill(false);
        }
        outer.push(statement);
    }
    outer
}
