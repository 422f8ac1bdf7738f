//! The commands, a module each. `of_game` lists those that take a game. `request` turns their arguments into a game, and `judge` a
//! game into a judge's problem. `transcript` prints a line of play, and `columns` any other table.

mod arguments;
mod check;
#[cfg(feature = "cluster")]
mod cluster;
mod columns;
mod compare;
mod generate;
mod graph;
mod grundy;
mod judge;
mod list;
mod matrix;
mod of_game;
mod pattern;
mod play;
mod positions;
mod request;
mod solve;
mod storage;
mod survey;
mod table;
mod transcript;
mod typed_move;
mod words;

use arguments::parsed;
use clap::{Arg, ArgMatches, Args, Command};
use clap_complete::Shell;
use of_game::GameCommand;
use request::{Built, Request};

use crate::failure::Failure;
use crate::program::Program;
use crate::run::{CommonArgs, Job};

/// The first of the `arguments` that names a command with games.
pub(crate) fn named_in(arguments: &[std::ffi::OsString]) -> Option<&'static str> {
    let names = || GameCommand::ALL.map(GameCommand::name).into_iter().chain(["survey"]);
    arguments.iter().find_map(|word| names().find(|name| word == name))
}

/// The program, with all its commands.
pub(crate) fn root(program: &Program) -> Command {
    let command = Command::new(program.name.clone())
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100)
        .subcommands(all(program));
    let command = CommonArgs::augment_args(command).about("Solves two-player games exactly");
    if program.is_builtin { command.version(env!("CARGO_PKG_VERSION")) } else { command }
}

fn all(program: &Program) -> Vec<Command> {
    let name = &program.name;
    let mut commands = vec![
        Command::new("list")
            .about("List the games with their rules, flags and solvers")
            .after_help(format!("Example:\n  {name} list")),
    ];
    commands.extend(GameCommand::ALL.iter().filter_map(|command| command.build(program)));
    commands.extend(table::command(program));
    commands.extend(program.is_builtin.then(|| survey::command(name)));
    commands.push(
        Command::new("completions")
            .about("Print a script that completes this program's arguments in a shell")
            .arg(
                Arg::new("shell")
                    .required(true)
                    .value_name("SHELL")
                    .value_parser(clap::value_parser!(Shell)),
            )
            .after_help(format!("Example:\n  source <({name} completions bash)")),
    );
    commands
}

pub(crate) fn run(program: &Program, matches: &ArgMatches, job: &Job) -> Result<(), Failure> {
    let missing = || Failure::usage("the command is incomplete; see --help");
    match matches.subcommand().ok_or_else(missing)? {
        ("list", _) => list::run(program, job),
        ("table", matches) => table::run(&parsed(matches)?, job),
        ("survey", matches) => survey::run(&program.games, matches, job),
        ("completions", matches) => {
            // clap_complete panics if it cannot write, so it writes to memory.
            let (shell, mut script) =
                (matches.get_one::<Shell>("shell").ok_or_else(missing)?, Vec::new());
            clap_complete::generate(*shell, &mut root(program), &program.name, &mut script);
            job.print(|out| out.write_all(&script))
        }
        (name, matches) => {
            let command = GameCommand::ALL.into_iter().find(|command| command.name() == name);
            let (game, matches) = matches.subcommand().ok_or_else(missing)?;
            let (command, game) = command.zip(program.games.get(game)).ok_or_else(missing)?;
            command.run(game, matches, job)
        }
    }
}
