//! `solve`: the winner, the totals, the best moves and the line of play.

mod args;
mod batch;
mod report;
mod why;

pub(super) use args::SolveArgs;
use game_catalog::{InputData, Report};
use report::{Field, write_text};
use serde::Serialize;

use super::{Built, Request};
use crate::failure::Failure;
use crate::run::write_json;

/// The fields that only some games have.
pub(super) const OTHER_FIELDS: [&str; 8] =
    ["form", "outcome", "margin", "first", "second", "grundy", "distance", "parity_guarantee"];

#[derive(Serialize)]
struct WithInput<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<InputData>,
}

pub(super) fn run(request: &Request<'_>, args: &SolveArgs) -> Result<(), Failure> {
    if args.words.is_some() && args.print.as_deref() != Some("winner") {
        return Err(Failure::usage(
            "--words names the winners; add --print winner or leave it out",
        ));
    }
    if let Some(batch) = args.batch {
        if request.storage.is_some() {
            return Err(Failure::usage("a table is of one input; leave out --table or --batch"));
        }
        return batch::run(request, args, batch);
    }
    let job = request.job;
    job.tell_obstacle();
    let input = request.input.read(request.entry.input(), None, job)?;
    let drawn =
        (job.json && request.input.is_random() && args.print.is_none()).then(|| input.clone());
    let Built { mut instance, heading, .. } = request.build(input)?;
    let report = instance.solve(&args.question(job.json))?;
    let Some(name) = &args.print else {
        let whole = WithInput { report: &report, input: drawn };
        return job.report(&whole, |out| write_text(&report, &heading, out));
    };
    let field = Field::of(&report, name, args.words.as_ref())?;
    if let Some(explanation) = &report.explanation {
        job.note(explanation);
    }
    if name == "best_moves" && report.truncated {
        job.note(format_args!(
            "note: these are the first {} best moves, and there are more",
            report.best_moves.len()
        ));
    }
    job.print(|out| match field {
        _ if job.json => write_json(out, &field.named(name)),
        Field::Moves(moves) => moves.iter().try_for_each(|mv| writeln!(out, "{}", mv.name)),
        _ => field.write_on_a_line(out),
    })
}
