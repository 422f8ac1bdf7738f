//! What is known of a sequence.

use std::cell::Cell;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use game_catalog::text::{grouped, joined};
use heap_games::{Period, Sequence};
use serde::{Serialize, Serializer};

const MOST_LOSING: usize = 5_000_000;
const VALUES_IN_TEXT: u64 = 40;
const LOSING_IN_TEXT: usize = 20;

#[derive(Clone, Copy, Serialize)]
struct PeriodReport {
    start: u64,
    length: u64,
    /// Always true: a period that only looks right is not reported.
    proved: bool,
}

impl From<Period> for PeriodReport {
    fn from(period: Period) -> Self {
        Self { start: period.start(), length: period.length(), proved: true }
    }
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    up_to: u64,
    /// The last heap that the search for a period looked at.
    checked_up_to: u64,
    stopped: bool,
    pub(super) max: u32,
    max_at: u64,
    losing: Losing<'a>,
    truncated: bool,
    period: Option<PeriodReport>,
    outcome_period: Option<PeriodReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<&'a Values<'a>>,
}

/// The values up to the last heap, for as long as each list of them has time.
pub(super) struct Values<'a> {
    sequence: &'a Sequence,
    last: u64,
    allowance: Option<Duration>,
    cut_at: Cell<Option<u64>>,
}

impl<'a> Values<'a> {
    pub(super) fn new(sequence: &'a Sequence, last: u64, allowance: Option<Duration>) -> Self {
        Self { sequence, last, allowance, cut_at: Cell::new(None) }
    }

    /// Each heap from `first` on, with its value.
    pub(super) fn from(&self, first: u64) -> impl Iterator<Item = (u64, u32)> {
        let started = Instant::now();
        (first..=self.last).map_while(move |heap| {
            if heap % 4096 == 0
                && self.allowance.is_some_and(|allowance| started.elapsed() > allowance)
            {
                self.cut_at.set(Some(self.cut_at().map_or(heap, |earlier| earlier.min(heap))));
                return None;
            }
            Some((heap, self.sequence.get(heap)?))
        })
    }

    /// The first heap that some list had no time for.
    pub(super) fn cut_at(&self) -> Option<u64> {
        self.cut_at.get()
    }
}

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.from(0).map(|(_, value)| value))
    }
}

/// The first `count` losing heaps, which are not stored.
struct Losing<'a> {
    sequence: &'a Sequence,
    count: usize,
    last: u64,
}

impl Serialize for Losing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.sequence.losing().take(self.count))
    }
}

impl<'a> Report<'a> {
    pub(super) fn new(values: &'a Values<'a>, with_values: bool, stopped: bool) -> Self {
        let Values { sequence, last, .. } = *values;
        let (max, max_at) = sequence.record().unwrap_or_default();
        let heaps = sequence.losing().take_while(|&heap| heap <= last).take(MOST_LOSING + 1);
        let (count, last_losing) = heaps.fold((0, 0), |(count, _), heap| (count + 1, heap));
        Self {
            up_to: last,
            checked_up_to: sequence.checked().saturating_sub(1),
            stopped,
            max,
            max_at,
            losing: Losing { sequence, count: count.min(MOST_LOSING), last: last_losing },
            truncated: count > MOST_LOSING,
            period: sequence.period().map(Into::into),
            outcome_period: sequence.outcome_period().map(Into::into),
            values: with_values.then_some(values),
        }
    }

    pub(super) fn write_text(&self, title: &str, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{title}, heaps 0 to {}{}",
            grouped(self.up_to),
            if self.stopped { " (stopped early)" } else { "" }
        )?;
        let Losing { sequence, count, last } = self.losing;
        write!(out, "Values:       ")?;
        if let Some(values) = self.values {
            values.from(0).try_for_each(|(_, value)| write!(out, " {value}"))?;
            writeln!(out)?;
        } else {
            let shown =
                sequence.iter().take(VALUES_IN_TEXT.min(self.up_to.saturating_add(1)) as usize);
            writeln!(
                out,
                " {}{}",
                joined(shown, " "),
                if self.up_to >= VALUES_IN_TEXT { " ..." } else { "" }
            )?;
        }
        if sequence.is_of_outcomes() {
            writeln!(out, "               (1 where the mover wins, and 0 where the mover loses)")?;
        } else {
            writeln!(out, "Largest value: {}, first at heap {}", self.max, grouped(self.max_at))?;
        }

        let first = joined(sequence.losing().take(count.min(LOSING_IN_TEXT)), " ");
        let all = grouped(count as u64);
        if self.truncated {
            writeln!(out, "Losing heaps:  {first} ... (over {all})")?;
        } else if count > LOSING_IN_TEXT {
            writeln!(out, "Losing heaps:  {first} ... {last} ({all} in all)")?;
        } else {
            writeln!(out, "Losing heaps:  {first}")?;
        }

        let checked = grouped(self.checked_up_to);
        let describe = |period: Option<PeriodReport>| match period {
            Some(period) => format!(
                "{} from heap {}, proved on heaps 0 to {checked}",
                grouped(period.length),
                grouped(period.start)
            ),
            None if sequence.can_prove_period() => {
                format!("not proved up to {checked}")
            }
            None => {
                format!("not proved up to {}; no theorem covers this game", grouped(self.up_to))
            }
        };
        writeln!(out, "Period:        {}", describe(self.period))?;
        if sequence.is_of_outcomes() {
            return Ok(());
        }
        writeln!(out, "Of outcomes:   {}", describe(self.outcome_period))
    }
}
