//! The program: its games, its arguments and its exit code.

use std::ffi::OsString;
use std::io::{self, Write};
use std::iter;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Command, FromArgMatches};
use game_catalog::{Catalog, Description, Entry};
use game_core::Game;
use game_core::results::Raised;
use game_core::solving::catch;

use crate::commands;
use crate::failure::Failure;
use crate::program::{Host, Program};
use crate::run::{CommonArgs, Job, has_extension, supervise, thread_pool};

/// A command-line program that solves the games it is given.
///
/// The [crate's front page](crate) has an example.
#[must_use]
pub struct App(pub(crate) Program);

impl App {
    /// A program with no games yet. `name` is what its help calls it.
    pub fn new(name: &str) -> Self {
        Self(Program { name: name.into(), games: Catalog::new(), is_builtin: false, host: None })
    }

    /// `gamesolve` itself, with all its games and commands.
    pub fn builtin() -> Self {
        Self(Program { games: Catalog::builtin(), is_builtin: true, ..Self::new("gamesolve").0 })
    }

    /// Adds a game, in place of any that has the same name.
    pub fn game<G: Game + 'static>(self, description: Description<G>) -> Self {
        Self(Program { games: self.0.games.game(description), ..self.0 })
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
        ExitCode::from(self.0.run(arguments).unwrap_or_else(|raised| {
            // There is nowhere left to report a failure to write here.
            let _ = writeln!(io::stderr(), "error: {raised}");
            Failure::Raised(raised).exit_code()
        }))
    }
}

impl Program {
    /// The exit code, unless the rules raise an error of their own.
    pub(crate) fn run(
        self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<u8, Raised> {
        let arguments: Vec<OsString> = iter::once(self.name.clone().into())
            .chain(arguments.into_iter().map(Into::into))
            .collect();
        let command_name = commands::named_in(&arguments[1..]);
        let parsed = commands::root(&self).try_get_matches_from(&arguments).or_else(|error| {
            if error.kind() != ErrorKind::UnknownArgument {
                return Err(error);
            }
            commands::root(&self)
                .try_get_matches_from(shield_negative_numbers(commands::root(&self), arguments))
        });
        match parsed.and_then(|matches| Ok((CommonArgs::from_arg_matches(&matches)?, matches))) {
            Ok((common, matches)) => self.run_parsed(&common, matches),
            Err(error) => {
                let error = self.clarify(error, command_name);
                // A closed pipe is no reason to change the exit code.
                let _ = error.print();
                Ok(error.exit_code() as u8)
            }
        }
    }

    /// Replaces the advice that clap gives in terms of subcommands and `--`.
    fn clarify(&self, mut error: clap::Error, command: Option<&str>) -> clap::Error {
        if error.kind() == ErrorKind::UnknownArgument {
            error.remove(ContextKind::Suggested);
        }
        let Some(word) = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string) else {
            return error;
        };
        let is_game = self.games.get(&word).is_some();
        let is_rules_file = self.is_builtin && has_extension(word.as_ref(), "py");
        let advice = match command {
            Some("survey") if is_rules_file => {
                "survey takes no rules file, only a family of built-in games; use `grundy` for one game".into()
            }
            Some("check") if is_game || word == "check" => {
                "check needs a game whose input is numbers, and this one's is not".into()
            }
            Some("grundy") if is_game => format!("grundy needs a game of heaps, and '{word}' is none"),
            None if is_game || (is_rules_file && self.host.is_some()) => {
                format!("give a command before the game, as in `{} solve {word}`", self.name)
            }
            _ if is_rules_file && self.host.is_none() => format!(
                "'{word}' is a rules file; those need a command before them, and the gamesolve of the Python package: run `pip install ./python` in a clone of the repository"
            ),
            Some(command) if is_game || is_rules_file => {
                format!("'{word}' cannot stand here; see `{} {command} --help`", self.name)
            }
            Some(command) if let Some(games) = stone_games(&word) && self.games.get("line").is_some() => {
                let commands = games.iter().map(|(name, game)| format!("\n  {name}: {} {command} {game}", self.name));
                format!("the Stone Games have other names here:{}", commands.collect::<Vec<_>>().concat())
            }
            _ => return error,
        };
        clap::Error::raw(ErrorKind::InvalidSubcommand, advice + "\n")
    }

    fn run_parsed(self, common: &CommonArgs, matches: ArgMatches) -> Result<u8, Raised> {
        let host = self.host.unwrap_or(Host {
            around: |command| command(),
            files_read: Vec::new,
            stack: 0,
        });
        let is_interactive = matches.subcommand_name() == Some("play");
        let job = Arc::new(Job::new(common, is_interactive, host.files_read));
        let pool = thread_pool(common.threads.map(Into::into), host.stack).or_else(|failure| {
            // A survey is sized for all the cores, but the other commands can do with one.
            let can_do_with_one =
                common.threads.is_none() && matches.subcommand_name() != Some("survey");
            if can_do_with_one { thread_pool(Some(1), host.stack) } else { Err(failure) }
        });
        let result = pool.and_then(|pool| {
            supervise(&job, &pool, move |job| {
                let mut result = Ok(());
                (host.around)(&mut || result = catch(|| commands::run(&self, &matches, job)));
                result
            })
        });
        let result = match result {
            Ok(()) | Err(Failure::ClosedPipe) => job.publish(),
            failure => failure,
        };
        job.drafts.discard();
        job.bar.clear();
        match &result {
            Ok(()) | Err(Failure::Found | Failure::ClosedPipe) => {}
            Err(Failure::Interrupted) => job.note(Failure::Interrupted),
            Err(Failure::Raised(raised)) => return Err(raised.clone()),
            Err(failure) => job.note(format_args!("error: {failure}")),
        }
        if matches!(result, Err(Failure::Limit(_))) {
            job.note_obstacle(true);
        }
        let is_late = job.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if let (Err(Failure::Limit(_)), Some(progress)) =
            (&result, job.limits.latest_progress().filter(|own| is_late && own.done() > 0))
        {
            job.note(format_args!("note: it stopped {progress}"));
        }
        Ok(result.map_or_else(|failure| failure.exit_code(), |()| 0))
    }
}

/// The well-known problems that a `word` such as `stone-game-ii` may mean, each with its built-in game.
fn stone_games(word: &str) -> Option<[(&'static str, &'static str); 6]> {
    word.to_lowercase().starts_with("stone").then_some([
        ("Stone Game", "take-ends"),
        ("Stone Game II", "line --take 1..2m --recall largest"),
        ("Stone Game III", "line --take 1..3"),
        ("Stone Game IV", "subtraction --set squares"),
        ("Stone Game VII", "line --ends either --pay remaining"),
        ("Stone Game VIII, with its first two stones added up", "line --take any --pay removed"),
    ])
}

/// Puts a space before each argument such as `-1e+6` or `-1,2`, which clap would take for a flag,
/// unless it is a flag's value.
fn shield_negative_numbers(mut command: Command, mut arguments: Vec<OsString>) -> Vec<OsString> {
    command.build();
    let mut command = &command;
    let mut is_value = false;
    for argument in arguments.iter_mut().skip(1).take_while(|argument| *argument != "--") {
        let text = argument.to_string_lossy().into_owned();
        if std::mem::take(&mut is_value) {
            continue;
        }
        command = command.find_subcommand(&text).unwrap_or(command);
        let flag = command
            .get_arguments()
            .find(|arg| arg.get_long().is_some() && arg.get_long() == text.strip_prefix("--"));
        is_value = flag
            .is_some_and(|flag| flag.get_action().takes_values() && !flag.is_require_equals_set());
        if text.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric)) {
            *argument = format!(" {text}").into();
        }
    }
    arguments
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let games: Vec<_> = self.0.games.entries().iter().map(Entry::name).collect();
        f.debug_struct("App")
            .field("name", &self.0.name)
            .field("games", &games)
            .finish_non_exhaustive()
    }
}
