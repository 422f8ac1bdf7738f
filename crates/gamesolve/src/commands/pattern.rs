//! `pattern`: who wins at every size.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use game_catalog::text::{joined, parse_integer};
use game_catalog::{PatternReport, Winner};
use game_patterns::{BigUint, DEFAULT_TIME, Finding, Numeration, Pattern, Refutation};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Built, Request};
use crate::drawing::machine::Format;
use crate::failure::Failure;
use crate::run::OutputFile;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct PatternArgs {
    /// Count the lost positions whose numbers are all from 0 to N
    #[arg(long, value_name = "N", value_parser = any_size)]
    count: Option<BigUint>,
    /// Write the automaton: .svg, .dot for Graphviz, or .txt for Walnut
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn any_size(text: &str) -> Result<BigUint, String> {
    text.parse().or_else(|_| parse_integer::<u64>(text).map(Into::into))
}

/// A JSON number of any size.
struct Integer(BigUint);

impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string())
            .map_err(serde::ser::Error::custom)?
            .serialize(serializer)
    }
}

#[derive(Default, Serialize)]
struct Report<'a> {
    found: bool,
    proved: bool,
    checked: u64,
    formula: Option<&'a str>,
    formula_proved: bool,
    base: Value,
    states: Option<usize>,
    count: Option<Integer>,
    /// Its start and its length.
    period: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<Winner>,
    /// Why there is no pattern, or no proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    /// Where a rules file's formula is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Vec<Integer>>,
}

pub(super) fn run(request: &Request<'_>, args: &PatternArgs) -> Result<(), Failure> {
    let job = request.job;
    let output = args.output.as_deref().map(|path| {
        Ok::<_, Failure>((Format::of(path).map_err(Failure::Usage)?, OutputFile::new(path, job)?))
    });
    let (output, Built { instance, heading, .. }) = (output.transpose()?, request.read(None)?);
    // A fifth of a time limit is left over, for the count and the report.
    let time = job
        .deadline
        .map_or(DEFAULT_TIME, |end| end.saturating_duration_since(Instant::now()) * 4 / 5);
    let PatternReport { finding, winner } = instance.find_pattern(time)?;
    match &finding {
        Finding::Pattern(pattern) => {
            let last = args.count.as_ref().filter(|_| pattern.is_proved());
            let count = last.map(|last| pattern.count(last.clone())).transpose()?.map(Integer);
            if let Some((format, file)) = &output {
                let text = format.text(&pattern.machine()?).map_err(Failure::Limit)?;
                file.write(job, |out| out.write_all(text.as_bytes()))?;
            }
            let report = Report { count, winner, period: pattern.period()?, ..Report::of(pattern) };
            job.report(&report, |out| {
                writeln!(out, "{heading}\n{pattern}")?;
                report.write_answers(pattern, args, out)
            })
        }
        Finding::Nothing { reason, .. } if output.is_some() => {
            Err(Failure::Usage(format!("there is no automaton to write, since {reason}")))
        }
        Finding::Nothing { reason, .. } => {
            let report = Report { reason: Some(reason), ..Report::default() };
            job.report(&report, |out| writeln!(out, "{heading}\nNo pattern was found: {reason}."))
        }
        Finding::Wrong(Refutation { position, .. }) => {
            let numbers = position.iter().cloned().map(Integer).collect();
            let report = Report { position: Some(numbers), ..Report::default() };
            let position = joined(position, " ");
            job.report(&report, |out| {
                writeln!(out, "The file's formula is wrong in position {position}.")
            })?;
            Err(Failure::Found)
        }
    }
}

impl<'a> Report<'a> {
    fn of(pattern: &'a Pattern) -> Self {
        let base = match pattern.numeration() {
            Some(Numeration::Base(base)) => json!(base),
            other => json!(other.map(Numeration::name)),
        };
        Self {
            found: true,
            proved: pattern.is_proved(),
            checked: pattern.checked(),
            formula: pattern.formula(),
            formula_proved: pattern.is_formula_proved(),
            base,
            states: pattern.states(),
            reason: pattern.obstacle(),
            ..Self::default()
        }
    }

    fn write_answers(
        &self,
        pattern: &Pattern,
        args: &PatternArgs,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if let Some((start, length)) = self.period {
            writeln!(out, "From {start} on, it repeats with period {length}.")?;
        }
        if let Some(winner) = self.winner {
            writeln!(out, "On this input the {winner} player wins.")?;
        }
        let what =
            if pattern.shape().is_heaps { "single heaps" } else { "positions with all numbers" };
        match (&args.count, &self.count) {
            (Some(last), Some(Integer(count))) => {
                writeln!(out, "Lost {what} from 0 to {last}: {count}.")
            }
            (Some(_), None) => writeln!(out, "A conjecture is not counted."),
            _ => Ok(()),
        }
    }
}
