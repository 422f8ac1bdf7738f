//! The statements that `gamesolve._compile` writes, as `game-rules` takes them.

use std::sync::LazyLock;

use game_rules::{Atom, Carried, Each, Emit, Op, Slot, Statement};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

pub(crate) fn body(statements: &Bound<'_, PyAny>) -> PyResult<Vec<Statement>> {
    each(statements, |statement| self::statement(statement.cast()?))
}

fn each<T>(
    items: &Bound<'_, PyAny>,
    read: impl Fn(&Bound<'_, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    items.try_iter()?.map(|item| read(&item?)).collect()
}

fn slot(slot: &Bound<'_, PyAny>) -> PyResult<Slot> {
    slot.get_item(0)?.extract()
}

fn atom(atom: &Bound<'_, PyAny>) -> PyResult<Atom> {
    if atom.is_instance_of::<PyInt>() {
        atom.extract().map(Atom::Constant)
    } else {
        slot(atom).map(Atom::Slot)
    }
}

fn statement(fields: &Bound<'_, PyTuple>) -> PyResult<Statement> {
    let (name, fields) = (fields.get_item(0)?, fields.iter().skip(1).collect::<Vec<_>>());
    let carried = |each: &Bound<'_, PyAny>| {
        let (own, first, next) = (each.get_item(0)?, each.get_item(1)?, each.get_item(2)?);
        Ok(Carried { slot: slot(&own)?, first: atom(&first)?, next: slot(&next)? })
    };
    let value =
        |pair: &Bound<'_, PyAny>| Ok((slot(&pair.get_item(0)?)?, atom(&pair.get_item(1)?)?));
    Ok(match (name.extract()?, &fields[..]) {
        ("let", [own, name, a, b]) => {
            Statement::Let(slot(own)?, op(name.extract()?)?, atom(a)?, atom(b)?)
        }
        ("load", [own, column, index]) => {
            Statement::Load(slot(own)?, column.extract()?, atom(index)?)
        }
        ("block", [label, inner]) => Statement::Block(label.extract()?, body(inner)?),
        ("loop", [label, all, inner]) => {
            Statement::Loop(label.extract()?, each(all, carried)?, body(inner)?)
        }
        ("each", [label, index, count, inner]) => Statement::Each(Each {
            label: label.extract()?,
            index: slot(index)?,
            count: atom(count)?,
            body: body(inner)?,
        }),
        ("exit", [when, label, values]) => Statement::Exit {
            when: atom(when)?,
            label: label.extract()?,
            values: each(values, value)?,
            test: None,
        },
        ("wide", [own, name, a, b, c]) => {
            Statement::Wide(slot(own)?, op(name.extract()?)?, [atom(a)?, atom(b)?, atom(c)?])
        }
        ("read", [own, address]) => Statement::Read(slot(own)?, atom(address)?),
        ("write", [address, number]) => Statement::Write(atom(address)?, atom(number)?),
        ("raise", [when]) => Statement::Raise(atom(when)?),
        ("give up", [when]) => Statement::GiveUp(atom(when)?),
        ("fits", [number]) => Statement::Fits(atom(number)?),
        ("emit", [to, gain, again]) => {
            Statement::Emit(Emit::new(each(to, atom)?, atom(gain)?, atom(again)?))
        }
        (name, _) => return Err(unknown(name)),
    })
}

fn op(name: &str) -> PyResult<Op> {
    static NAMES: LazyLock<[String; Op::ALL.len()]> =
        LazyLock::new(|| Op::ALL.map(|op| format!("{op:?}")));
    NAMES
        .iter()
        .position(|own| own == name)
        .map(|place| Op::ALL[place])
        .ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> PyErr {
    PyRuntimeError::new_err(format!("gamesolve has a bug: its tree of rules has {name:?}"))
}
