//! `solve`: the winner, the totals, the best moves and the line of play.

mod batch;
mod report;

use clap::Args;
use game_catalog::{LineKind, Question};
use report::{Field, write_text};

use super::{Built, Request};
use crate::failure::Failure;
use crate::input::Batch;
use crate::run::write_json;

/// The fields that only some games have.
pub(super) const OTHER_FIELDS: [&str; 5] =
    ["margin", "first", "second", "grundy", "parity_guarantee"];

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
    #[arg(long, value_name = "FIELD")]
    print: Option<String>,
    /// Solve each case of the file: a line or, with --counted, a count and that many numbers
    #[arg(long, value_name = "END", help_heading = "Input")]
    batch: Option<Batch>,
}

impl SolveArgs {
    /// What has to be computed beside the value.
    fn question(&self, json: bool) -> Question {
        let field = self.print.as_deref();
        let line = match field {
            Some("line") => LineKind::Whole,
            None if self.line => LineKind::Whole,
            None if !json => LineKind::Shortened,
            _ => LineKind::None,
        };
        let question = Question::value()
            .best_moves(matches!(field, None | Some("best_moves" | "truncated")))
            .totals(matches!(field, None | Some("first" | "second")))
            .unique_totals(matches!(field, Some("first" | "second")))
            .grundy(matches!(field, None | Some("grundy")))
            .line(line)
            .details(field.is_none() && !json);
        match &self.solver {
            Some(solver) => question.solver(solver),
            None => question,
        }
    }
}

pub(super) fn run(request: &Request<'_>, args: &SolveArgs) -> Result<(), Failure> {
    if let Some(batch) = args.batch {
        if request.storage.is_some() {
            return Err(Failure::usage("a table is of one input; leave out --table or --batch"));
        }
        return batch::run(request, args, batch);
    }
    let job = request.job;
    let Built { mut instance, heading, .. } = request.read(None)?;
    let report = instance.solve(&args.question(job.json))?;
    let Some(name) = &args.print else {
        return job.report(&report, |out| write_text(&report, &heading, out));
    };
    let field = Field::of(&report, name)?;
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
