//! The program: its games, its arguments and its exit code.

use std::ffi::OsString;
use std::iter;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use game_core::Game;

use crate::commands::{self, Entry};
use crate::failure::Failure;
use crate::job::{CommonArgs, Job};
use crate::supervisor::supervise;
use crate::{Description, Verdict, games};

/// A command-line program that solves the games it is given.
///
/// The [crate's front page](crate) has an example.
#[must_use]
pub struct App {
    pub(crate) name: String,
    pub(crate) games: Vec<Box<dyn Entry>>,
    pub(crate) is_builtin: bool,
}

impl App {
    /// A program with no games yet. `name` is what its help calls it.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), games: Vec::new(), is_builtin: false }
    }

    /// `gamesolve` itself, with all its games and commands.
    pub fn builtin() -> Self {
        games::add_all(Self { is_builtin: true, ..Self::new("gamesolve") })
    }

    /// Adds a game, in place of any that has the same name.
    pub fn game<G: Game<Value: Verdict> + 'static>(mut self, description: Description<G>) -> Self {
        self.games.retain(|game| game.info().name != description.info.name);
        self.games.push(Box::new(description));
        self
    }

    /// Does what the process's arguments say. Return the result from `main` at once: a command
    /// that was stopped may still be running on a thread of its own.
    #[must_use]
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// Like [`run`](Self::run), on these arguments, which do not include the program's name.
    #[must_use]
    pub fn run_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let arguments =
            iter::once(self.name.clone().into()).chain(arguments.into_iter().map(Into::into));
        let parsed = self.command().try_get_matches_from(arguments);
        match parsed.and_then(|matches| Ok((CommonArgs::from_arg_matches(&matches)?, matches))) {
            Ok((common, matches)) => ExitCode::from(self.run_parsed(&common, matches)),
            Err(error) => {
                let error = self.clarify(error);
                // A closed pipe is no reason to change the exit code.
                let _ = error.print();
                ExitCode::from(error.exit_code() as u8)
            }
        }
    }

    /// Replaces the advice that clap gives in terms of subcommands and `--`.
    fn clarify(&self, mut error: clap::Error) -> clap::Error {
        let text = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
        let (word, argument) =
            (text(ContextKind::InvalidSubcommand), text(ContextKind::InvalidArg));
        let is_game = self
            .games
            .iter()
            .any(|game| game.info().name == word || game.info().aliases.contains(&word));
        match error.kind() {
            ErrorKind::InvalidSubcommand if is_game => {
                let advice = format!(
                    "the game '{word}' cannot stand here; give a command first, and see its --help for the games that it takes\n"
                );
                return clap::Error::raw(ErrorKind::InvalidSubcommand, advice);
            }
            ErrorKind::UnknownArgument
                if argument.trim_start_matches('-').starts_with(char::is_numeric) =>
            {
                let advice =
                    "put a list with negative numbers in brackets and quotes, as in \"[3, -2, 5]\"";
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![advice.into()]));
            }
            ErrorKind::UnknownArgument => drop(error.remove(ContextKind::Suggested)),
            _ => {}
        }
        error
    }

    fn run_parsed(self, common: &CommonArgs, matches: ArgMatches) -> u8 {
        let job = Arc::new(Job::new(common, matches.subcommand_name() == Some("play")));
        let threads = common.threads;
        let result = supervise(&job, move |job| {
            if let Some(threads) = threads {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
                pool.build_global().map_err(|error| {
                    Failure::Limit(format!("cannot start {threads} threads: {error}"))
                })?;
            }
            commands::run(&self, &matches, job)
        });
        job.bar.clear();
        match &result {
            Ok(()) | Err(Failure::Found | Failure::ClosedPipe) => {}
            Err(Failure::Interrupted) => job.note(Failure::Interrupted),
            Err(failure) => job.note(format_args!("error: {failure}")),
        }
        result.map_or_else(|failure| failure.exit_code(), |()| 0)
    }

    pub(crate) fn command(&self) -> Command {
        let command = Command::new(self.name.clone())
            .subcommand_required(true)
            .arg_required_else_help(true)
            .max_term_width(100)
            .subcommands(commands::all(self));
        let command = CommonArgs::augment_args(command).about("Solves two-player games exactly");
        if self.is_builtin { command.version(env!("CARGO_PKG_VERSION")) } else { command }
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let games: Vec<_> = self.games.iter().map(|game| &game.info().name).collect();
        f.debug_struct("App")
            .field("name", &self.name)
            .field("games", &games)
            .finish_non_exhaustive()
    }
}
