//! `solve`: the winner, the totals, the best moves and the line of play.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Instant;

use clap::Args;
use game_core::{Error, Game, Limits, Outcome, Solution, Value};
use serde::Serialize;

use super::transcript::{Totals, Transcript};
use super::{Request, has_moves, winner};
use crate::description::{Answer, Engines, Method};
use crate::failure::Failure;
use crate::job::write_json;
use crate::{Description, Verdict, words};

const MOST_BEST_MOVES: usize = 100;
const BEST_MOVES_IN_TEXT: usize = 8;
/// Unasked, a win/lose game shows its line only if finding it takes no more memory than this.
const UNASKED_LINE_BYTES: u64 = 256 << 10;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct SolveArgs {
    /// Use this solver [default: the fastest that applies]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Show the whole line of play
    #[arg(long)]
    line: bool,
    /// Print only this field, and compute nothing else
    #[arg(long, value_name = "FIELD", value_parser = [
        "winner", "margin", "first", "second", "best_moves", "truncated", "line", "parity_guarantee", "game", "solver", "seconds",
    ])]
    print: Option<String>,
}

/// What has to be computed beside the value.
#[derive(Clone, Copy)]
struct Wanted {
    best_moves: bool,
    totals: bool,
    line: Line,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    None,
    Shortened,
    Whole,
}

impl Wanted {
    fn new(args: &SolveArgs, json: bool) -> Self {
        let field = args.print.as_deref();
        let line = match field {
            Some("line") => Line::Whole,
            None if args.line => Line::Whole,
            None if !json => Line::Shortened,
            _ => Line::None,
        };
        Self {
            best_moves: matches!(field, None | Some("best_moves" | "truncated")),
            totals: matches!(field, None | Some("first" | "second")),
            line,
        }
    }
}

#[derive(Serialize)]
#[serde(bound = "")]
struct Report<'a, G: Game> {
    game: &'a str,
    solver: &'a str,
    winner: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first: Option<i128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second: Option<i128>,
    best_moves: Vec<String>,
    truncated: bool,
    #[serde(flatten)]
    figures: BTreeMap<&'a str, i64>,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Transcript<'a, G>>,
    #[serde(skip)]
    value: G::Value,
    #[serde(skip)]
    best: Vec<G::Move>,
    /// The plies of the fastest win, where that was measured.
    #[serde(skip)]
    distance: Option<u64>,
}

pub(super) fn run<G: Game<Value: Verdict>>(
    request: &Request<'_, G>,
    args: &SolveArgs,
) -> Result<(), Failure> {
    let Request { description, job, .. } = *request;
    let instance = request.instance(None)?;
    let (game, wanted) = (&instance.game, Wanted::new(args, job.json));
    let mut report = description.with_solver(game, args.solver.as_deref(), job, |method| {
        Report::new(description, game, method, wanted, &job.limits)
    })??;

    if !G::Value::HAS_POINTS && wanted.line == Line::Whole {
        job.bar.label("distance");
        report.add_fastest_line(description, game, true, &job.limits).map_err(|error| {
            Failure::from(error).reword(|why| {
                format!(
                    "the line of play takes a search of every position: {why}, or leave out --line"
                )
            })
        })?;
    } else if !G::Value::HAS_POINTS && wanted.line == Line::Shortened {
        let modest = job.limits.clone().memory(UNASKED_LINE_BYTES);
        match report.add_fastest_line(description, game, false, &modest) {
            Err(error) if !error.is_limit() => return Err(error.into()),
            _ => {}
        }
    }
    for figure in description
        .figures
        .iter()
        .filter(|figure| args.print.as_ref().is_none_or(|field| *field == figure.field))
    {
        report.figures.extend((figure.of)(game).map(|value| (figure.field.as_str(), value)));
    }

    match args.print.as_deref() {
        Some("line") if job.json => {
            job.print(|out| write_json(out, &BTreeMap::from([("line", &report.line)])))
        }
        Some("line") => job.print(|out| write_json(out, &report.line)),
        Some(field) => {
            let (json, text) = report.field(field).ok_or_else(|| {
                Failure::Usage(format!(
                    "this game has no {field} on this input; --json shows the fields that it has"
                ))
            })?;
            if field == "best_moves" && report.truncated {
                job.note(format_args!(
                    "note: these are the first {MOST_BEST_MOVES} best moves, and there are more"
                ));
            }
            job.print(|out| {
                if job.json {
                    writeln!(out, "{{\"{field}\":{json}}}")
                } else {
                    write!(out, "{text}")
                }
            })
        }
        None => {
            job.report(&report, |out| report.write_text(description, game, &instance.heading, out))
        }
    }
}

impl<'a, G: Game<Value: Verdict>> Report<'a, G> {
    /// The outer error is the solver's, after which another may be tried.
    fn new(
        description: &'a Description<G>,
        game: &'a G,
        method: &'a Method<G>,
        wanted: Wanted,
        limits: &Limits,
    ) -> Result<Result<Self, Failure>, Error> {
        let started = Instant::now();
        let Answer { value, solution } = method.solve(game, limits)?;
        let seconds = started.elapsed().as_secs_f64();

        let sum = wanted.totals.then(|| (description.total)(game)).flatten();
        let mut totals = sum.zip(value.margin()).map(|(sum, margin)| Totals::sharing(sum, margin));
        let needs_line = G::Value::HAS_POINTS
            && (wanted.line != Line::None || (wanted.totals && totals.is_none()));
        let (mut best, mut line) = (Vec::new(), None);
        if wanted.best_moves || needs_line {
            let mut solution = match solution {
                Some(solution) => solution,
                None => match moves_for(description, game, &method.name, value, limits) {
                    Ok(solution) => solution?,
                    Err(failure) => return Ok(Err(failure)),
                },
            };
            if wanted.best_moves {
                best = solution.best_moves_of(&game.start(), MOST_BEST_MOVES + 1)?;
            }
            if needs_line {
                let transcript =
                    Transcript::new(description, game, &mut solution, wanted.line == Line::Whole)?;
                totals = Some(transcript.totals);
                line = (wanted.line != Line::None).then_some(transcript);
            }
        }
        let truncated = best.len() > MOST_BEST_MOVES;
        best.truncate(MOST_BEST_MOVES);
        Ok(Ok(Self {
            game: &description.info.name,
            solver: &method.name,
            winner: winner(value.outcome()),
            margin: value.margin(),
            first: totals.map(|totals| totals.first),
            second: totals.map(|totals| totals.second),
            best_moves: best.iter().map(|mv| (description.move_name)(game, mv)).collect(),
            truncated,
            figures: BTreeMap::new(),
            seconds,
            line,
            value,
            best,
            distance: None,
        }))
    }

    fn add_fastest_line(
        &mut self,
        description: &'a Description<G>,
        game: &'a G,
        whole: bool,
        limits: &Limits,
    ) -> Result<(), Error> {
        let mut solution = G::Value::with_distance(game, limits)?;
        self.distance = solution.distance()?;
        self.line = Some(Transcript::new(description, game, &mut solution, whole)?);
        Ok(())
    }

    /// One field as JSON, and as lines of text.
    fn field(&self, field: &str) -> Option<(String, String)> {
        let word = |word: &str| (serde_json::Value::from(word).to_string(), format!("{word}\n"));
        let bare = |value: &dyn ToString| (value.to_string(), value.to_string() + "\n");
        Some(match field {
            "game" => word(self.game),
            "solver" => word(self.solver),
            "winner" => word(self.winner),
            "margin" => bare(&self.margin?),
            "first" => bare(&self.first?),
            "second" => bare(&self.second?),
            "truncated" => bare(&self.truncated),
            "seconds" => bare(&self.seconds),
            "best_moves" => (
                serde_json::Value::from(self.best_moves.clone()).to_string(),
                self.best_moves.iter().flat_map(|mv| [mv, "\n"]).collect(),
            ),
            figure => bare(self.figures.get(figure)?),
        })
    }

    fn verdict(&self, with_advice: bool) -> String {
        let (verdict, advice) = match self.value.outcome() {
            Outcome::Win => ("The first player wins", ", so go first"),
            Outcome::Loss => ("The second player wins", ", so go second"),
            Outcome::Draw if self.margin.is_some() => ("It is a tie", ""),
            Outcome::Draw => ("It is a draw", ""),
        };
        let how = match (self.first.zip(self.second).zip(self.margin), self.distance) {
            (Some(((first, second), margin)), _) if margin < 0 => {
                format!(", {second} to {first} (margin {margin})")
            }
            (Some(((first, second), margin)), _) => {
                format!(", {first} to {second} (margin {margin})")
            }
            (None, Some(plies)) => format!(" in {}", words::count(plies, "ply")),
            (None, None) => String::new(),
        };
        format!("{verdict}{how}{}.", if with_advice { advice } else { "" })
    }

    fn write_text(
        &self,
        description: &Description<G>,
        game: &G,
        heading: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(out, "{heading}\n{}", self.verdict(description.taker.is_none()))?;
        let start = game.start();
        let shown = self
            .best
            .iter()
            .take(BEST_MOVES_IN_TEXT)
            .map(|mv| description.move_text(game, &start, mv));
        let shown = words::joined(shown, "; ");
        match self.best.len() {
            0 if has_moves(game, &start) => writeln!(out, "Every first move loses.")?,
            0 => writeln!(out, "The first player has no move.")?,
            1 => writeln!(out, "Best first move: {shown}.")?,
            2..=BEST_MOVES_IN_TEXT => writeln!(out, "Best first moves: {shown}.")?,
            all => {
                let over = if self.truncated { "over " } else { "" };
                writeln!(
                    out,
                    "Best first moves: {shown}; and {over}{} more.",
                    all - BEST_MOVES_IN_TEXT
                )?;
            }
        }
        for figure in &description.figures {
            if let Some(value) = self.figures.get(figure.field.as_str()) {
                writeln!(out, "{} {value}.", figure.label)?;
            }
        }
        match &self.line {
            Some(line) => line.write(out)?,
            None => writeln!(out, "--line searches every position for the fastest win.")?,
        }
        writeln!(out, "\nSolved by {} in {}.", self.solver, words::seconds(self.seconds))
    }
}

/// A solution for the moves that the value-only solver `name` cannot give.
fn moves_for<'g, G: Game>(
    description: &Description<G>,
    game: &'g G,
    name: &str,
    value: G::Value,
    limits: &Limits,
) -> Result<Result<Solution<'g, G>, Error>, Failure> {
    match description.solution(game, limits) {
        Ok(solution) if solution.value() != value => Err(Failure::Disagreement(format!(
            "{name} gives {value} and the engine {}; `compare` shows every solver's answer",
            solution.value()
        ))),
        Err(error) if error.is_limit() => Err(Failure::from(error).reword(|why| {
            format!("{name} gives only the value, and the engine for the moves failed: {why}, or use --print winner")
        })),
        result => Ok(result),
    }
}
