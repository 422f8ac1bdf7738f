//! The flags of `solve`.

use clap::Args;
use game_catalog::{LineKind, Question};
use game_core::planning::Effort;

use crate::commands::words::Words;
use crate::input::Batch;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct SolveArgs {
    /// Use this solver [default: the fastest that applies]
    #[arg(long, value_name = "NAME")]
    pub(super) solver: Option<String>,
    /// Show the whole line of play
    #[arg(long)]
    line: bool,
    /// Print only this field, and compute nothing else
    #[arg(long, value_name = "FIELD")]
    pub(super) print: Option<String>,
    /// With --print winner: the words for the first player, the second, and perhaps a tie, as in Alice,Bob
    #[arg(long, value_name = "FIRST,SECOND[,TIE]", allow_hyphen_values = true)]
    pub(super) words: Option<Words>,
    /// Show what every first move is worth
    #[arg(long)]
    why: bool,
    /// Say which solver ran, and why
    #[arg(long)]
    explain: bool,
    /// Solve each case of the file: a line or, with --counted, a count and that many numbers
    #[arg(long, value_name = "END", help_heading = "Input")]
    pub(super) batch: Option<Batch>,
}

impl SolveArgs {
    /// What has to be computed beside the value.
    pub(super) fn question(&self, json: bool) -> Question {
        let field = self.print.as_deref();
        let line = match field {
            Some("line") => LineKind::Whole,
            None if self.line => LineKind::Whole,
            None if !json && !self.why => LineKind::Shortened,
            _ => LineKind::None,
        };
        let question =
            Question::value()
                .best_moves(matches!(field, None | Some("best_moves" | "truncated")))
                .move_values(field.map_or(self.why, |field| field == "move_values"))
                .totals(matches!(field, None | Some("first" | "second")))
                .unique_totals(matches!(field, Some("first" | "second")))
                .grundy(field.is_none())
                .needs_grundy(field == Some("grundy"))
                .needs_distance(field == Some("distance"))
                .form(field.map_or(Some(Effort::Unnoticed), |field| {
                    (field == "form").then_some(Effort::Any)
                }))
                .outcome(matches!(field, None | Some("outcome")))
                .explain(self.explain)
                .line(line)
                .details(field.is_none() && !json);
        match &self.solver {
            Some(solver) => question.solver(solver),
            None => question,
        }
    }
}
