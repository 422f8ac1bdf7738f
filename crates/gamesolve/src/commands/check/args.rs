//! The flags of `check`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::commands::judge::ProblemArgs;
use crate::run::parse_time;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub(super) problem: ProblemArgs,
    /// How many cases to try
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) cases: u32,
    /// How long one run of the program may take
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_time)]
    pub(super) timeout: Duration,
    /// Add a failing input and its answer to this folder, as its next pair of test files
    #[arg(long, value_name = "DIR")]
    pub(super) save: Option<PathBuf>,
    /// The program and its arguments. It reads the count, unless the game fixes it, and then the numbers
    #[arg(last = true, required = true)]
    pub(super) program: Vec<OsString>,
}

impl CheckArgs {
    /// Those for checking a `program` on behalf of another command.
    pub(crate) fn new(
        problem: &ProblemArgs,
        program: &[OsString],
        timeout: Duration,
        cases: u32,
    ) -> Self {
        Self { problem: problem.clone(), cases, timeout, save: None, program: program.into() }
    }
}
