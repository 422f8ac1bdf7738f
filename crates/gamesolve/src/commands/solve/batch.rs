//! `solve --batch`: every case of a file, in one process.

use std::io::{self, Write};

use game_catalog::text::Number;
use game_catalog::{InputData, InputKind, Question, Report};
use game_core::Meter;
use game_core::solving::Buffer;

use super::SolveArgs;
use super::report::{Field, write_text};
use crate::commands::Request;
use crate::failure::Failure;
use crate::input::{Batch, Cases};

pub(super) fn run(request: &Request<'_>, args: &SolveArgs, batch: Batch) -> Result<(), Failure> {
    match request.entry.input() {
        InputKind::Nothing | InputKind::Text => Err(Failure::usage(
            "a case is made of numbers, and this game takes none; leave out --batch",
        )),
        kind if kind.is_unsigned() => solve_all(request, args, batch, InputData::Heaps),
        _ => solve_all(request, args, batch, InputData::Coins),
    }
}

fn solve_all<T: Number>(
    request: &Request<'_>,
    args: &SolveArgs,
    batch: Batch,
    as_input: fn(Vec<T>) -> InputData,
) -> Result<(), Failure> {
    let Request { entry, flags, job, .. } = request;
    let Cases { numbers, cases } = request.input.read_cases::<T>(entry.input(), batch, job)?;
    let numbers_of = |case: usize| &numbers[cases[case].1.clone()];
    let input = |case: usize| as_input(numbers_of(case).to_vec());
    let blame = |case: usize, failure: Failure| {
        failure.reword(|why| format!("case {}, line {}: {why}", case + 1, cases[case].0))
    };

    // The table of the case with the largest heap serves all the others.
    let largest = (0..cases.len()).max_by_key(|&case| numbers_of(case).iter().max());
    let shared = largest.filter(|_| entry.shares_solutions()).map(|case| {
        let question =
            args.solver.iter().fold(Question::value(), |question, solver| question.solver(solver));
        let solved = request.build(input(case)).and_then(|mut built| {
            built.instance.solve(&question)?;
            Ok(built.instance)
        });
        solved.map_err(|failure| blame(case, failure))
    });
    let mut shared = shared.transpose()?;

    // Nothing is printed unless every case has its answer.
    let mut meter = Meter::new(&job.limits);
    let mut out = Held(meter.buffer());
    let question = args.question(job.json);
    meter.expect(cases.len() as u64);
    for case in 0..cases.len() {
        let mut answer = || {
            let report = match &mut shared {
                Some(instance) => instance.solve_other(input(case), flags, &question)?,
                None => entry.build(input(case), flags, &job.limits)?.solve(&question)?,
            };
            let heading = || {
                format!("Case {}: {}", case + 1, input(case).heading(&request.title, entry.input()))
            };
            write_case(&report, case == 0, args, job.json, heading, &mut out)
        };
        answer().map_err(|failure| blame(case, failure))?;
        meter.advance(1)?;
    }
    job.print(|printed| {
        let (open, close) = if job.json { ("{\"cases\":[", "]}\n") } else { ("", "") };
        [open.as_bytes(), &out.0, close.as_bytes()]
            .into_iter()
            .try_for_each(|part| printed.write_all(part))
    })
}

fn write_case(
    report: &Report,
    is_first: bool,
    args: &SolveArgs,
    json: bool,
    heading: impl FnOnce() -> String,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let field = |name| Field::of(report, name, args.words.as_ref()).map(|field| (name, field));
    let field = args.print.as_deref().map(field).transpose()?;
    if !is_first && (json || field.is_none()) {
        out.write_all(if json { b"," } else { b"\n" })?;
    }
    match field {
        Some((name, field)) if json => {
            serde_json::to_writer(out, &field.named(name)).map_err(io::Error::from)?
        }
        None if json => serde_json::to_writer(out, report).map_err(io::Error::from)?,
        Some((_, field)) => field.write_on_a_line(out)?,
        None => write_text(report, &heading(), out)?,
    }
    Ok(())
}

/// Output that waits in memory, within the limit.
struct Held(Buffer<u8>);

impl Write for Held {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes.iter().copied()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
