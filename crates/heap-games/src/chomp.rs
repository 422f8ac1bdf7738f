//! Chomp: eat a cell of a bar of chocolate, with all that lies below and right of it.
//!
//! The top left cell is poison, so whoever is left with only that loses. No solver is known that
//! is better than search.

use std::ops::ControlFlow;

use game_core::{Error, Game, Impartial, Outcome, Step, Tiered};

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

/// A key is the staircase from the last row up, from its lowest bit on: a 0 for each cell that a row
/// has more than the one below, and then a 1. So rows and columns may number 128 together.
impl Tiered for Chomp {
    type Key = u128;

    fn tier(&self, rows: &Box<[u16]>) -> u64 {
        rows.iter().map(|&len| u64::from(len)).sum()
    }

    fn key(&self, rows: &Box<[u16]>) -> u128 {
        (0..)
            .zip(rows.iter().rev())
            .fold(0, |key, (below, &len)| key | 1_u128.unbounded_shl(below + u32::from(len)))
    }

    fn position(&self, mut key: u128) -> Box<[u16]> {
        let mut rows = vec![0; key.count_ones() as usize];
        for (below, len) in (0..).zip(rows.iter_mut().rev()) {
            *len = (key.trailing_zeros() - below) as u16;
            key &= key - 1;
        }
        rows.into()
    }

    fn rules_id(&self) -> String {
        format!("chomp {}x{}, revision 1", self.rows, self.columns)
    }

    fn fits_key(&self) -> Result<(), Error> {
        if u32::from(self.rows) + u32::from(self.columns) > u128::BITS {
            return Err(Error::not_applicable(
                "its keys hold a bar with at most 128 rows and columns together; use a smaller one",
            ));
        }
        Ok(())
    }
}
