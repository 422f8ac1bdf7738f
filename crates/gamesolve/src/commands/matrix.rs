//! `positions --matrix`: the table that one would fill by hand.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::ops::ControlFlow;

use clap::ValueEnum;
use game_catalog::{AnyPosition, Instance, Worth};
use serde::Serialize;

use super::columns::write_columns;
use super::{Built, Request};
use crate::failure::Failure;

/// The most rows, and the most columns.
const LONGEST_AXIS: usize = 500;
/// A position may have this many coordinates, if only two of them vary.
const MOST_AXES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Cells {
    /// The mover's margin or outcome
    #[value(aliases = ["margin", "outcome"])]
    Value,
    /// The mover's total
    First,
}

#[derive(Serialize)]
#[serde(untagged)]
enum MatrixEntry {
    Value(Worth),
    Total(i128),
}

/// A coordinate, or what it stands for.
#[derive(Serialize)]
#[serde(untagged)]
enum Label {
    Number(i128),
    Name(String),
}

impl Label {
    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Name(name) => name.clone(),
        }
    }
}

/// With one axis there is one row, and `rows` is empty.
#[derive(Serialize)]
struct Matrix {
    axes: Vec<String>,
    rows: Vec<Label>,
    columns: Vec<Label>,
    #[serde(rename = "matrix")]
    entries: Vec<Vec<Option<MatrixEntry>>>,
}

/// Each position by its row, if there are rows, and its column.
type Places = BTreeMap<(Option<i128>, i128), (AnyPosition, Worth)>;

pub(super) fn run(
    request: &Request<'_>,
    solver: Option<&str>,
    cells: Cells,
) -> Result<(), Failure> {
    let Built { mut instance, heading, size } = request.read(None)?;
    if cells == Cells::First && !instance.has_points() {
        return Err(Failure::usage(
            "this game has no points, and so no totals; use plain --matrix",
        ));
    }
    let start = instance.coordinates(&instance.start())?.unwrap_or_default();
    if !(1..=MOST_AXES).contains(&start.len()) {
        return Err(not_a_grid(start.len()));
    }
    if size > LONGEST_AXIS as u64 && start.iter().any(|&number| number > LONGEST_AXIS as i128) {
        return Err(too_large());
    }
    instance.prepare_to_list(solver)?;
    let shown = shown_axes(&mut instance, &start)?;
    let (mut places, rows, columns) = list(&mut instance, start.len(), &shown)?;

    let mut entries = Vec::new();
    for row in rows.iter().copied().map(Some).chain(rows.is_empty().then_some(None)) {
        let mut cell = |column: &i128| match (places.remove(&(row, *column)), cells) {
            (None, _) => Ok(None),
            (Some((_, value)), Cells::Value) => Ok(Some(MatrixEntry::Value(value))),
            (Some((position, _)), Cells::First) => {
                Ok(instance.totals_of(&position)?.map(|totals| MatrixEntry::Total(totals.first)))
            }
        };
        entries.push(columns.iter().map(&mut cell).collect::<Result<_, Failure>>()?);
    }
    let axes = axis_names(&instance, &shown);
    let what = match cells {
        Cells::First => "total",
        Cells::Value if instance.has_points() => "margin",
        Cells::Value => "outcome",
    };
    let labels = |axis, numbers: BTreeSet<i128>| {
        let label =
            |number| instance.label(axis, number).map_or(Label::Number(number), Label::Name);
        numbers.into_iter().map(label).collect()
    };
    let matrix = Matrix {
        axes,
        rows: labels(shown[0], rows),
        columns: labels(shown[shown.len() - 1], columns),
        entries,
    };
    request.job.report(&matrix, |out| {
        writeln!(out, "{heading}")?;
        matrix.write(what, out)
    })
}

/// What the `shown` axes are called, of which there are one or two.
pub(super) fn axis_names(instance: &Instance, shown: &[usize]) -> Vec<String> {
    let names = instance.axes();
    let name =
        |(&axis, default): (&usize, &str)| names.get(axis).cloned().unwrap_or(default.into());
    shown.iter().zip(["x", "y"]).map(name).collect()
}

/// All axes if they are one or two, and otherwise those on which some position differs from the `start`.
fn shown_axes(instance: &mut Instance, start: &[i128]) -> Result<Vec<usize>, Failure> {
    if start.len() <= 2 {
        return Ok((0..start.len()).collect());
    }
    let mut varying = BTreeSet::new();
    instance.for_each_position(|listed| {
        let own = listed.coordinates().unwrap_or_default();
        varying.extend((0..start.len()).filter(|&axis| own.get(axis) != Some(&start[axis])));
        if varying.len() > 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    match varying.len() {
        0 => Ok(vec![0]),
        1 | 2 => Ok(varying.into_iter().collect()),
        _ => Err(not_a_grid(start.len())),
    }
}

fn list(
    instance: &mut Instance,
    axes: usize,
    shown: &[usize],
) -> Result<(Places, BTreeSet<i128>, BTreeSet<i128>), Failure> {
    let (mut places, mut rows, mut columns) = (Places::new(), BTreeSet::new(), BTreeSet::new());
    let mut refusal = None;
    instance.for_each_position(|listed| {
        let (row, column) = match (listed.coordinates().filter(|own| own.len() == axes), shown) {
            (Some(own), &[across]) => (None, own[across]),
            (Some(own), &[down, across]) => (Some(own[down]), own[across]),
            _ => {
                refusal = Some(Failure::usage(
                    "--matrix prints a grid, and these positions have different numbers of coordinates; use --csv",
                ));
                return ControlFlow::Break(());
            }
        };
        rows.extend(row);
        columns.insert(column);
        places.insert((row, column), (listed.position(), listed.value()));
        refusal = (rows.len().max(columns.len()) > LONGEST_AXIS + 1).then(too_large);
        if refusal.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    refusal.map_or(Ok((places, rows, columns)), Err)
}

fn not_a_grid(axes: usize) -> Failure {
    Failure::Usage(format!(
        "--matrix prints a grid of one or two coordinates, and these positions have {axes}; use --csv"
    ))
}

fn too_large() -> Failure {
    Failure::Limit(format!(
        "--matrix prints coordinates up to {LONGEST_AXIS} apart; use a smaller input, or --csv"
    ))
}

impl Matrix {
    fn write(&self, what: &str, out: &mut dyn Write) -> io::Result<()> {
        let (corner, labels): (_, Vec<_>) = if let [down, across] = &self.axes[..] {
            writeln!(out, "The mover's {what}, with {down} down and {across} across.\n")?;
            (format!("{down} \\ {across}"), self.rows.iter().map(Label::text).collect())
        } else {
            writeln!(out, "The mover's {what}.\n")?;
            (self.axes.concat(), vec![what.into()])
        };
        let text = |cell: &Option<MatrixEntry>| match cell {
            Some(MatrixEntry::Value(value)) => value.to_string(),
            Some(MatrixEntry::Total(total)) => total.to_string(),
            None => String::new(),
        };
        let mut rows =
            vec![[corner].into_iter().chain(self.columns.iter().map(Label::text)).collect()];
        for (label, cells) in labels.into_iter().zip(&self.entries) {
            rows.push([label].into_iter().chain(cells.iter().map(text)).collect());
        }
        write_columns(&rows, out)
    }
}
