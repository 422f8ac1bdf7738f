//! A sequence under way: which method extends it, and when a period is looked for.

use game_core::{Error, Meter};

use super::keeper::{Computation, Keeper};
use super::period::{self, Period};
use super::values::{Values, with_cells};
use super::{outcomes, plain, sliding, sparse, spreading};
use crate::recipe::Recipe;
use crate::takes::Takes;

/// Values are numbered in 32 bits.
const MOST_HEAPS: u64 = u32::MAX as u64;

pub(crate) struct State {
    pub(crate) recipe: Recipe,
    pub(crate) period: Option<Period>,
    pub(super) outcome_period: Option<Period>,
    pub(super) values: Values,
    pub(super) checked: usize,
    method: Method,
    pub(super) keeper: Option<Keeper>,
}

enum Method {
    Plain,
    Outcomes(Box<outcomes::Finder>),
    Sliding(sliding::Windows),
    Spreading(spreading::Spread),
    Sparse(Box<sparse::Space>),
}

impl State {
    pub(crate) fn new(recipe: Recipe, meter: &Meter) -> Self {
        let method = match &recipe {
            Recipe::Subtraction(set @ Takes::Primes) => {
                Method::Spreading(spreading::Spread::new(set, meter))
            }
            Recipe::Subtraction(set) => {
                sliding::Windows::if_faster(set, meter).map_or(Method::Plain, Method::Sliding)
            }
            Recipe::Outcomes(rule) => {
                Method::Outcomes(Box::new(outcomes::Finder::new(rule, meter)))
            }
            Recipe::Any(_) => Method::Plain,
            Recipe::Splitting(rule) if rule.dividing.is_empty() => Method::Plain,
            Recipe::Splitting(rule) => Method::Sparse(Box::new(sparse::Space::new(rule))),
        };
        Self {
            recipe,
            period: None,
            outcome_period: None,
            values: Values::new(meter),
            checked: 0,
            method,
            keeper: None,
        }
    }

    pub(super) fn use_plain_method(&mut self) {
        self.method = Method::Plain;
    }

    /// The value of a heap that is computed, or follows from the period.
    #[inline]
    pub(crate) fn value(&self, heap: u64) -> u32 {
        match self.period {
            Some(period) if heap >= self.values.len() as u64 => {
                self.values.get(period.fold(heap) as usize)
            }
            _ => self.values.get(heap as usize),
        }
    }

    /// The least heap from `from` on that is known to have the value 0.
    pub(super) fn next_losing(&self, from: u64) -> Option<u64> {
        let place = match self.period {
            Some(period) if from >= period.start() => period.fold(from),
            _ => from,
        };
        let zero_after = |place: u64| {
            with_cells!(&self.values.cells, |cells| cells
                .get(place as usize..)?
                .iter()
                .position(|&cell| cell == 0))
        };
        let distance = zero_after(place).map(|distance| distance as u64).or_else(|| {
            let period = self.period?;
            Some(period.start() + period.length() + zero_after(period.start())? as u64 - place)
        })?;
        from.checked_add(distance)
    }

    /// Makes the value of every heap up to `heap` known, by whichever way is shorter.
    pub(crate) fn cover(&mut self, heap: u64, meter: &mut Meter) -> Result<(), Error> {
        if self.covers(heap) {
            Ok(())
        } else if self.recipe.has_theorem() {
            self.find_period(heap, meter).map(drop)
        } else {
            self.compute(heap, meter)
        }
    }

    /// Like `cover`, but it grows by a quarter at least, for a method that is slow to start.
    pub(crate) fn cover_amply(&mut self, heap: u64, meter: &mut Meter) -> Result<(), Error> {
        let len = self.values.len() as u64;
        self.cover(
            if heap < len { heap } else { heap.max((len + len / 4).min(MOST_HEAPS - 1)) },
            meter,
        )
    }

    pub(crate) fn covers(&self, heap: u64) -> bool {
        heap < self.values.len() as u64 || self.period.is_some()
    }

    pub(super) fn compute(&mut self, heap: u64, meter: &mut Meter) -> Result<(), Error> {
        let missing = heap.saturating_add(1).saturating_sub(self.values.len() as u64);
        meter.require(missing)?;
        meter.expect(missing);
        self.extend(heap.saturating_add(1), meter)
    }

    pub(super) fn find_period(
        &mut self,
        heap: u64,
        meter: &mut Meter,
    ) -> Result<Option<Period>, Error> {
        if heap < u64::MAX && !self.recipe.has_theorem() {
            self.compute(heap, meter)?;
        } else if heap < MOST_HEAPS {
            meter.expect((heap + 1).saturating_sub(self.values.len() as u64));
        }
        let goal = heap.saturating_add(1);
        while self.period.is_none() && (self.checked as u64) < goal.max(self.values.len() as u64) {
            // Searching each time the sequence has grown by a quarter costs five searches in all.
            let len = self.values.len() as u64;
            if self.checked as u64 == len {
                self.extend(goal.min((len + len / 4 + 64).min(MOST_HEAPS).max(len + 1)), meter)?;
            }
            with_cells!(&self.values.cells, |cells| {
                let period = period::of_values(&self.recipe, cells, meter)?;
                if self.outcome_period.is_none() {
                    self.outcome_period = period::of_outcomes(&self.recipe, cells, period, meter)?;
                }
                self.period = period;
            });
            self.checked = self.values.len();
        }
        Ok(self.period)
    }

    /// Reads or computes values until there are `len`.
    fn extend(&mut self, len: u64, meter: &mut Meter) -> Result<(), Error> {
        if len > MOST_HEAPS {
            return Err(Error::too_many("heaps to compute", MOST_HEAPS));
        }
        let Some(mut keeper) = self.keeper.take() else {
            return self.compute_until(len as usize, meter);
        };
        let result = keeper.extend(self, len as usize, meter);
        self.keeper = Some(keeper);
        result
    }

    /// Saves the values, if there is a table, after work that had this `result`.
    pub(super) fn saving<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        let Some(mut keeper) = self.keeper.take() else { return result };
        let is_damaged = result.as_ref().is_err_and(Error::is_caused_by::<game_tables::TableError>);
        let saved = if is_damaged { Ok(()) } else { keeper.save(&self.values, result.is_ok()) };
        self.keeper = Some(keeper);
        saved.and(result)
    }
}

impl Computation for State {
    fn values(&mut self) -> &mut Values {
        &mut self.values
    }

    fn restore(&mut self, values: &[u64], meter: &Meter) -> Result<(), Error> {
        if let Method::Outcomes(finder) = &mut self.method {
            finder.forget();
        }
        for &value in values {
            // No value is larger than its heap, but for a first outcome.
            let value = u32::try_from(value)
                .ok()
                .filter(|&value| value as usize <= self.values.len().max(1));
            let value = value.ok_or_else(|| {
                game_tables::TableError::because(
                    "the table is damaged: it has a value that no heap can have",
                )
            })?;
            while !with_cells!(&mut self.values.cells, |cells| self
                .values
                .record
                .push(cells, value)?)
            {
                self.values.widen(meter)?;
            }
        }
        Ok(())
    }

    fn compute_until(&mut self, len: usize, meter: &mut Meter) -> Result<(), Error> {
        while self.values.len() < len {
            self.values.reserve(len)?;
            let record = &mut self.values.record;
            // Each method stops early at a value that needs wider cells.
            with_cells!(&mut self.values.cells, |cells| match &mut self.method {
                Method::Plain => plain::extend(&self.recipe, cells, record, len, meter)?,
                Method::Outcomes(finder) => finder.extend(cells, record, len, meter)?,
                Method::Sliding(windows) => windows.extend(cells, record, len, meter)?,
                Method::Spreading(spread) => spread.extend(cells, record, len, meter)?,
                Method::Sparse(space) => space.extend(cells, record, len, meter)?,
            });
            if self.values.len() < len {
                self.values.widen(meter)?;
            }
        }
        Ok(())
    }
}
