//! A tree as text, with a statement on each line.

use std::fmt::{self, Display, Formatter};

use super::functions::{Ending, Tree};
use super::statement::{Atom, Each, Emit, Statement};

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(number) => write!(f, "{number}"),
            Self::Slot(slot) => write!(f, "v{slot}"),
        }
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "moves({}):", listed((0..self.coordinates).map(Atom::Slot)))?;
        write_body(f, &self.moves, 1)?;
        match &self.ending {
            Ending::Constant(value) => writeln!(f, "end = {value}"),
            Ending::Function(body) => writeln!(f, "end:").and_then(|()| write_body(f, body, 1)),
        }
    }
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn write_body(f: &mut Formatter<'_>, body: &[Statement], depth: usize) -> fmt::Result {
    for statement in body {
        writeln!(f, "{}{}", "  ".repeat(depth), head(statement))?;
        if let Some((_, inner)) = statement.body() {
            write_body(f, inner, depth + 1)?;
        }
    }
    Ok(())
}

fn head(statement: &Statement) -> String {
    match statement {
        Statement::Let(slot, op, a, b) => format!("v{slot} = {op:?}({a}, {b})"),
        Statement::Wide(slot, op, operands) => {
            format!("v{slot} = Wide{op:?}({})", listed(operands))
        }
        Statement::Load(slot, column, index) => format!("v{slot} = column{column}[{index}]"),
        Statement::Read(slot, address) => format!("v{slot} = memory[{address}]"),
        Statement::Write(address, number) => format!("memory[{address}] = {number}"),
        Statement::Block(label, _) => format!("block {label}:"),
        Statement::Loop(label, carried, _) => {
            let carried = carried
                .iter()
                .map(|each| format!("v{} = {} then v{}", each.slot, each.first, each.next));
            format!("loop {label} ({}):", listed(carried))
        }
        Statement::Each(Each { label, index, count, .. }) => {
            format!("each {label} (v{index} < {count}):")
        }
        Statement::Exit { when, label, values, .. } => {
            let values = values.iter().map(|(slot, atom)| format!("v{slot} = {atom}"));
            format!("exit {label} ({}) if {when}", listed(values))
        }
        Statement::Raise(when) => format!("raise if {when}"),
        Statement::GiveUp(when) => format!("give up if {when}"),
        Statement::Fits(number) => format!("require that {number} fits"),
        Statement::Emit(Emit { to, gain, again, .. }) => {
            format!("emit ({}) gain {gain} again {again}", listed(to))
        }
    }
}
