//! What a race has measured, as data and as a table.

use std::fmt;

use bytesize::ByteSize;

use super::Verdict;
use crate::words::{grouped, seconds, significant};
use crate::{Error, Outcome};

/// The results of a [`Race`](crate::Race). They display as a table for each size.
#[derive(Clone, Debug)]
pub struct Results(pub(super) Vec<Heat>);

/// The part of a race that is run at one size. It displays as a table.
#[derive(Clone, Debug)]
pub struct Heat {
    size: usize,
    runs: Vec<Run>,
    skips: Vec<Skip>,
}

/// An engine reports an overflow, where another solver may wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A plain function of the user's.
    Dp,
    /// An engine that cannot know how long it will take.
    Search,
    Engine,
    Other,
}

/// A solver that finished.
#[derive(Clone, Debug)]
pub struct Run {
    solver: String,
    kind: Kind,
    verdict: Verdict,
    seconds: f64,
    ratio: f64,
    peak_bytes: u64,
}

/// A solver that did not finish.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skip {
    /// Its name.
    pub solver: String,
    /// Its error.
    pub cause: Error,
    /// The same in words, with the time that it had and would need.
    pub reason: String,
}

impl Results {
    /// One for each size, in order.
    pub fn heats(&self) -> &[Heat] {
        &self.0
    }
}

impl Heat {
    pub(super) fn new(size: usize, mut runs: Vec<Run>, skips: Vec<Skip>) -> Self {
        let fastest = runs.iter().map(|run| run.seconds).fold(f64::INFINITY, f64::min);
        let base = runs.iter().find(|run| run.kind == Kind::Dp).map_or(fastest, |run| run.seconds);
        for run in &mut runs {
            run.ratio = run.seconds.max(1e-9) / base.max(1e-9);
        }
        Self { size, runs, skips }
    }

    /// The size of its game.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The solvers that finished, in the order in which they were entered.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Those that did not.
    pub fn skips(&self) -> &[Skip] {
        &self.skips
    }

    /// Whether two solvers gave different values.
    pub fn has_disagreement(&self) -> bool {
        self.runs.windows(2).any(|pair| pair[0].verdict != pair[1].verdict)
    }

    /// An overflow that stopped every engine. The solvers that finished have then most likely wrapped.
    pub fn unchecked_overflow(&self) -> Option<&Error> {
        let is_unchecked = !self.runs.is_empty()
            && !self.runs.iter().any(|run| matches!(run.kind, Kind::Search | Kind::Engine));
        let mut causes = self.skips.iter().map(|skip| &skip.cause);
        causes.rfind(|cause| is_unchecked && matches!(cause, Error::Overflow { .. }))
    }

    /// Why no solver finished, if none did: at best, the error of one that suits the game.
    pub fn refusal(&self) -> Option<&Error> {
        let suited = self.skips.iter().find(|skip| !skip.cause.is_unsuited());
        suited.or(self.skips.last()).filter(|_| self.runs.is_empty()).map(|skip| &skip.cause)
    }

    pub(super) fn require_agreement(&self) -> Result<(), Error> {
        if self.has_disagreement() {
            let values =
                self.runs.iter().map(|run| format!("{} gives {}", run.solver, run.value()));
            let values = values.collect::<Vec<_>>().join(", ");
            return Err(Error::Disagreement { size: self.size, values });
        }
        self.unchecked_overflow().or(self.refusal()).cloned().map_or(Ok(()), Err)
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut runs: Vec<_> = self.runs.iter().collect();
        runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let Some(fastest) = runs.first() else { return Ok(()) };
        let value = if fastest.margin().is_some() { "Margin" } else { "Winner" };
        let mut rows = vec![["Solver", value, "Time", "Ratio", "Memory"].map(String::from)];
        rows.extend(runs.iter().map(|run| {
            let memory = run.peak_bytes().map_or("-".into(), |bytes| ByteSize(bytes).to_string());
            [run.solver.clone(), run.value(), seconds(run.seconds), significant(run.ratio), memory]
        }));
        let [names, values, times, ratios, memories] = [0, 1, 2, 3, 4]
            .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        writeln!(f)?;
        for [solver, value, time, ratio, memory] in &rows {
            writeln!(
                f,
                " {solver:names$}  {value:>values$}  {time:>times$}  {ratio:>ratios$}  {memory:>memories$}"
            )?;
        }
        writeln!(f)
    }
}

impl Run {
    pub(super) fn new(
        solver: &str,
        kind: Kind,
        verdict: Verdict,
        seconds: f64,
        peak_bytes: u64,
    ) -> Self {
        Self { solver: solver.into(), kind, verdict, seconds, ratio: 1.0, peak_bytes }
    }

    /// The solver's name.
    pub fn solver(&self) -> &str {
        &self.solver
    }

    /// The first player's outcome.
    pub fn outcome(&self) -> Outcome {
        self.verdict.0
    }

    /// The first player's margin, in a scored game.
    pub fn margin(&self) -> Option<i64> {
        self.verdict.1
    }

    /// The median time to find the value.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The most memory that it held at once. `None` for a plain function, whose memory nothing counts.
    pub fn peak_bytes(&self) -> Option<u64> {
        Some(self.peak_bytes).filter(|&bytes| bytes > 0)
    }

    /// That time over your [DP's](crate::Race::dp) or, if you entered none, over the fastest solver's.
    pub fn ratio(&self) -> f64 {
        self.ratio
    }

    fn value(&self) -> String {
        self.margin().map_or(self.outcome().winner().into(), |margin| margin.to_string())
    }
}

impl fmt::Display for Heat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        for Skip { solver, reason, .. } in &self.skips {
            writeln!(f, "Skipped {solver}: {reason}.")?;
        }
        match &self.runs[..] {
            [] => Ok(()),
            _ if self.unchecked_overflow().is_some() => {
                writeln!(f, "The engines overflow, so the answers above may have wrapped.")
            }
            [only] => writeln!(f, "Only {} ran, so nothing was compared.", only.solver),
            _ if self.has_disagreement() => writeln!(f, "THE SOLVERS DISAGREE."),
            [_, _] => writeln!(f, "Both solvers agree."),
            all => writeln!(f, "All {} solvers agree.", all.len()),
        }
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, heat)| {
            let gap = if index > 0 { "\n" } else { "" };
            write!(f, "{gap}Size {}\n{heat}", grouped(heat.size as u64))
        })
    }
}
