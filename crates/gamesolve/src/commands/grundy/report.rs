//! What is known of a sequence.

use std::io::{self, Write};

use heap_games::{Period, Sequence};
use serde::{Serialize, Serializer};

use crate::words::{self, grouped};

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
    losing: Vec<u64>,
    truncated: bool,
    period: Option<PeriodReport>,
    outcome_period: Option<PeriodReport>,
    #[serde(skip_serializing_if = "Values::is_unasked")]
    values: Values<'a>,
}

struct Values<'a> {
    sequence: &'a Sequence,
    last: u64,
    is_asked: bool,
}

impl Values<'_> {
    fn is_unasked(&self) -> bool {
        !self.is_asked
    }

    fn up_to(&self, last: u64) -> impl Iterator<Item = u32> {
        (0..=last.min(self.last)).zip(self.sequence.iter()).map(|(_, value)| value)
    }
}

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.up_to(u64::MAX))
    }
}

impl<'a> Report<'a> {
    pub(super) fn new(sequence: &'a Sequence, last: u64, with_values: bool, stopped: bool) -> Self {
        let (max, max_at) = sequence.record().unwrap_or_default();
        let mut losing: Vec<_> =
            sequence.losing().take_while(|&heap| heap <= last).take(MOST_LOSING + 1).collect();
        let truncated = losing.len() > MOST_LOSING;
        losing.truncate(MOST_LOSING);
        Self {
            up_to: last,
            checked_up_to: sequence.checked().saturating_sub(1),
            stopped,
            max,
            max_at,
            losing,
            truncated,
            period: sequence.period().map(Into::into),
            outcome_period: sequence.outcome_period().map(Into::into),
            values: Values { sequence, last, is_asked: with_values },
        }
    }

    pub(super) fn write_text(&self, title: &str, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{title}, heaps 0 to {}{}",
            grouped(self.up_to),
            if self.stopped { " (stopped early)" } else { "" }
        )?;
        let shown = if self.values.is_asked { u64::MAX } else { VALUES_IN_TEXT - 1 };
        write!(out, "Values:       ")?;
        self.values.up_to(shown).try_for_each(|value| write!(out, " {value}"))?;
        writeln!(out, "{}", if shown < self.up_to { " ..." } else { "" })?;
        writeln!(out, "Largest value: {}, first at heap {}", self.max, grouped(self.max_at))?;

        let first = words::joined(self.losing.iter().take(LOSING_IN_TEXT), " ");
        let all = grouped(self.losing.len() as u64);
        match self.losing[..] {
            _ if self.truncated => writeln!(out, "Losing heaps:  {first} ... (over {all})")?,
            [.., last] if self.losing.len() > LOSING_IN_TEXT => {
                writeln!(out, "Losing heaps:  {first} ... {last} ({all} in all)")?
            }
            _ => writeln!(out, "Losing heaps:  {first}")?,
        }

        let checked = grouped(self.checked_up_to);
        let describe = |period: Option<PeriodReport>| match period {
            Some(period) => format!(
                "{} from heap {}, proved on heaps 0 to {checked}",
                grouped(period.length),
                grouped(period.start)
            ),
            None if self.values.sequence.can_prove_period() => {
                format!("not proved up to {checked}")
            }
            None => {
                format!("not proved up to {}; no theorem covers this game", grouped(self.up_to))
            }
        };
        writeln!(out, "Period:        {}", describe(self.period))?;
        writeln!(out, "Of outcomes:   {}", describe(self.outcome_period))
    }
}
