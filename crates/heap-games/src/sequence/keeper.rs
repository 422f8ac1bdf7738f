//! Takes a sequence's values from a stored table, and saves those that follow.

use std::path::Path;
use std::time::{Duration, Instant};

use game_core::{Error, Meter};
use game_tables::{Label, SequenceTable};

use super::values::Values;
use crate::recipe::Recipe;

/// The values that are computed afresh, to show that the rules are those of the table.
const SAMPLE: u64 = 256;
/// A run that is killed loses about this much work.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// A sequence under way.
pub(super) trait Computation {
    fn values(&mut self) -> &mut Values;
    /// Appends stored values.
    fn restore(&mut self, values: &[u64], meter: &Meter) -> Result<(), Error>;
    /// Computes values until there are `len`.
    fn compute_until(&mut self, len: usize, meter: &mut Meter) -> Result<(), Error>;
}

pub(super) struct Keeper {
    table: SequenceTable,
    saved_at: Instant,
    /// How many values to compute before looking at the clock.
    stride: usize,
}

impl Keeper {
    /// `sample` gives that many of the first values, computed afresh.
    pub(super) fn open(
        recipe: &Recipe,
        folder: &Path,
        label: Label,
        sample: impl FnOnce(u64) -> Result<Vec<u32>, Error>,
    ) -> Result<Self, Error> {
        let rules_id = recipe.rules_id().ok_or_else(|| {
            Error::not_applicable("only a built-in rule can keep its values in a table")
        })?;
        let table = SequenceTable::open(folder, label, &rules_id, &sample(SAMPLE)?)?;
        Ok(Self { table, saved_at: Instant::now(), stride: 1 << 10 })
    }

    /// Makes `state` have `len` values. It reads no more than that, so a run goes as it would
    /// without a table.
    pub(super) fn extend(
        &mut self,
        state: &mut impl Computation,
        len: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        state.values().reserve(len)?;
        let heaps = state.values().len() as u64..len as u64;
        self.table.read(heaps, meter, |values, meter| state.restore(values, meter))?;
        while state.values().len() < len {
            let started = Instant::now();
            let end = len.min(state.values().len() + self.stride);
            state.compute_until(end, meter)?;
            if state.values().len() < len {
                self.stride = if started.elapsed() < SAVE_EVERY / 2 {
                    2 * self.stride
                } else {
                    self.stride - self.stride / 8
                };
            }
            if self.saved_at.elapsed() >= SAVE_EVERY {
                self.save(state.values(), false)?;
            }
        }
        Ok(())
    }

    pub(super) fn save(&mut self, values: &Values, is_complete: bool) -> Result<(), Error> {
        self.table.save(values.len() as u64, is_complete, |heap| values.get(heap as usize))?;
        self.saved_at = Instant::now();
        Ok(())
    }
}
