//! A tree that is ready to run.

use std::sync::Arc;

use crate::passes::{Fact, Target, simplified};
use crate::tree::{has, walk};
use crate::witnesses::Witnesses;
use crate::{Atom, Cell, Column, Ending, Op, Region, Statement, Tree, Witness};

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) coordinates: usize,
    pub(crate) moves: Vec<Statement>,
    pub(crate) ending: Ending,
    pub(crate) columns: Vec<Arc<Column>>,
    pub(crate) memory: usize,
    /// One for each slot.
    pub(crate) facts: Vec<Fact>,
    /// One more than the highest label.
    pub(crate) labels: usize,
    /// The most numbers that a move's `to` has.
    pub(crate) widest: usize,
    pub(crate) has_each: bool,
    pub(crate) is_slow_in_batches: bool,
    pub(crate) witnesses: Arc<Witnesses>,
    /// For each kind of [range](crate::ranges) that it emits, from one target to the next.
    pub(crate) steps: Vec<Cell>,
    /// That of a table, whose coordinates are places in it.
    region: Option<Region>,
}

impl Code {
    /// The `tree` must be verified.
    pub(crate) fn new(tree: &Tree, target: Target<'_>, witnesses: Arc<Witnesses>) -> Self {
        let (Tree { coordinates, moves, ending, columns, memory }, facts) =
            simplified(tree, target, &witnesses);
        let (mut labels, mut widest) = (1, 0);
        let mut measure = |statement: &Statement| {
            labels = labels.max(statement.body().map_or(0, |(label, _)| label + 1));
            if let Statement::Emit(emit) = statement {
                widest = widest.max(emit.to.len());
            }
        };
        walk(&moves, &mut measure);
        walk(ending.body(), &mut measure);
        let has_each = has(&moves, |statement| matches!(statement, Statement::Each(_)));
        let is_slow_in_batches = has(&moves, is_slow_in_batches);
        Self {
            coordinates,
            moves,
            ending,
            columns,
            memory,
            facts,
            labels,
            widest,
            has_each,
            is_slow_in_batches,
            witnesses,
            steps: Vec::new(),
            region: if let Target::Table(region) = target { Some(region.clone()) } else { None },
        }
    }

    pub(crate) fn with_steps(self, steps: Vec<Cell>) -> Self {
        Self { steps, ..self }
    }

    /// The position on which it runs with these `coordinates`, and this `memory`.
    #[cold]
    pub(crate) fn witness(&self, coordinates: &[i64], memory: &[i64]) -> Witness {
        match &self.region {
            Some(region) => {
                Witness::new(&region.coordinates(coordinates)[..region.axes().len()], &[])
            }
            None => Witness::new(coordinates, &memory[..self.witnesses.items.min(memory.len())]),
        }
    }

    /// Whether positions can run side by side, in vector passes. They would share the memory.
    pub(crate) fn suits_vectors(&self) -> bool {
        self.memory == 0
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.columns.iter().map(|column| column.bytes()).sum()
    }
}

/// Whether a batch would run a statement lane by lane, where native code is quicker.
fn is_slow_in_batches(statement: &Statement) -> bool {
    match statement {
        Statement::Let(_, Op::FloorDiv | Op::Mod, _, divisor) => matches!(divisor, Atom::Slot(_)),
        _ => matches!(statement, Statement::Loop(..) | Statement::Wide(..)),
    }
}
