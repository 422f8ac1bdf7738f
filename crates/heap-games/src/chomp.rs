//! Chomp: eat a cell of a bar of chocolate, with all that lies below and right of it.
//!
//! The top left cell is poison, so whoever is left with only that loses. No solver is known that
//! is better than search.

use std::ops::ControlFlow;

use game_core::{Error, Game, Impartial, Outcome, Step};

/// The longest side.
const LONGEST: u64 = u16::MAX as u64;

/// The rules. A position is the length of each row, and a move the row and column of a cell.
#[derive(Clone, Copy, Debug)]
pub struct Chomp {
    rows: u16,
    columns: u16,
}

impl Chomp {
    /// The game on a whole bar. Each side may have 1 to 65,535 cells.
    pub fn new(rows: u64, columns: u64) -> Result<Self, Error> {
        match (rows, columns) {
            (0, _) | (_, 0) => {
                Err(Error::invalid_input("a bar needs at least one row and one column"))
            }
            (..=LONGEST, ..=LONGEST) => Ok(Self { rows: rows as u16, columns: columns as u16 }),
            _ => Err(Error::invalid_input(format!(
                "a side may have at most {LONGEST} cells; use a smaller bar"
            ))),
        }
    }
}

impl Game for Chomp {
    type Position = Box<[u16]>;
    type Move = [u16; 2];
    type Value = Outcome;

    fn start(&self) -> Box<[u16]> {
        vec![self.columns; self.rows.into()].into()
    }

    fn moves(
        &self,
        rows: &Box<[u16]>,
        mut visit: impl FnMut([u16; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..self.rows).zip(rows).try_for_each(|(row, &len)| {
            (u16::from(row == 0)..len).try_for_each(|column| visit([row, column]))
        })
    }

    fn play(&self, rows: &Box<[u16]>, &[row, column]: &[u16; 2]) -> Step<Box<[u16]>, Outcome> {
        let mut rows = rows.clone();
        for len in &mut rows[row.into()..] {
            *len = column.min(*len);
        }
        Step::to(rows)
    }

    fn end(&self, _: &Box<[u16]>) -> Outcome {
        Outcome::Loss
    }

    /// A tall bar is turned on its side, where a position has fewer rows to copy and to keep.
    fn canonical(&self, rows: Box<[u16]>) -> Box<[u16]> {
        if rows.len() <= self.columns.into() {
            return rows;
        }
        (0..self.columns).map(|column| rows.partition_point(|&len| len > column) as u16).collect()
    }

    /// A position is a staircase across the bar, and there are (rows + columns choose rows).
    fn estimated_positions(&self) -> Option<u64> {
        let ratio = |row: u16| 1.0 + f64::from(self.columns) / f64::from(row);
        Some((1..=self.rows).map(ratio).product::<f64>().round() as u64)
    }

    fn allocated_bytes(&self, rows: &Box<[u16]>) -> usize {
        2 * rows.len() + 24
    }
}

impl Impartial for Chomp {}
