//! The commands, a module each. `request` turns their arguments into a game, and `judge` a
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

use arguments::{example_flags, parsed, with_games, with_rules};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Args, Command};
use clap_complete::Shell;
use game_catalog::text::joined;
use game_catalog::{Entry, InputKind};
use request::{Built, Request};
use storage::StorageArgs;

use crate::failure::Failure;
use crate::input::{FOR_NUMBERS, InputArgs};
use crate::program::Program;
use crate::run::{CommonArgs, Job};

/// A command that takes a game.
struct GameCommand {
    name: &'static str,
    about: &'static str,
    add_args: fn(Command) -> Command,
    /// What its example has after the game's own example.
    example: &'static str,
}

const GAME_COMMANDS: [GameCommand; 8] = [
    GameCommand {
        name: "solve",
        about: "Say who wins, by how much, and how",
        add_args: solve::SolveArgs::augment_args,
        example: "",
    },
    GameCommand {
        name: "compare",
        about: "Run every solver on one input: agreement, time and ratio",
        add_args: compare::CompareArgs::augment_args,
        example: "",
    },
    GameCommand {
        name: "check",
        about: "Test an outside program, and show a small input on which it fails",
        add_args: check::CheckArgs::augment_args,
        example: "--answer winner -- python3 solution.py",
    },
    GameCommand {
        name: "generate",
        about: "Write test files for a judge, with both winners in balance",
        add_args: generate::GenerateArgs::augment_args,
        example: "-o tests --cases 20",
    },
    GameCommand {
        name: "positions",
        about: "Count, list or draw the won and lost positions",
        add_args: positions::PositionsArgs::augment_args,
        example: "",
    },
    GameCommand {
        name: "pattern",
        about: "Find who wins at every size, and prove it",
        add_args: pattern::PatternArgs::augment_args,
        example: "--count 1e18",
    },
    GameCommand {
        name: "graph",
        about: "Draw every position and move, as SVG or DOT",
        add_args: graph::GraphArgs::augment_args,
        example: "-o game.svg",
    },
    GameCommand {
        name: "play",
        about: "Play against perfect play",
        add_args: play::PlayArgs::augment_args,
        example: "",
    },
];

impl GameCommand {
    fn example(&self, program: &Program, game: &Entry) -> String {
        let input =
            if draws_inputs(self.name) { example_flags(game) } else { game.example().into() };
        let words = [&program.name, self.name, game.name(), &input, self.example];
        format!("Example:\n  {}", joined(words.iter().filter(|word| !word.is_empty()), " "))
    }

    fn for_game(&self, program: &Program, game: &Entry) -> Command {
        let mut command = (self.add_args)(Command::new(game.name().to_owned()));
        if takes_input(self.name, game) {
            command = InputArgs::augment_args(command);
        }
        if takes_table(self.name, game) {
            command = StorageArgs::augment_args(command);
        }
        with_rules(command.mut_args(|arg| fit_to(game, arg)), game)
            .about(game.about().to_owned())
            .after_help(self.example(program, game))
    }

    /// `None` if no game has this command.
    fn build(&self, program: &Program) -> Option<Command> {
        let has_command = |game: &&Entry| match self.name {
            "pattern" => game.has_patterns(),
            name => {
                !draws_inputs(name) || !matches!(game.input(), InputKind::Nothing | InputKind::Text)
            }
        };
        let games = program.games.entries().iter().filter(has_command);
        let help = format!(
            "{}\n\n`{} {} GAME --help` lists the flags.",
            self.example(program, games.clone().next()?),
            program.name,
            self.name
        );
        let command = with_games(Command::new(self.name).about(self.about).after_help(help));
        Some(command.subcommands(games.map(|game| self.for_game(program, game))))
    }
}

fn takes_input(command: &str, game: &Entry) -> bool {
    game.input() != InputKind::Nothing && !draws_inputs(command)
}

fn draws_inputs(command: &str) -> bool {
    matches!(command, "check" | "generate")
}

fn takes_table(command: &str, game: &Entry) -> bool {
    game.has_table() && matches!(command, "solve" | "play" | "positions")
}

/// Makes a command's argument offer only what `game` has.
fn fit_to(game: &Entry, arg: Arg) -> Arg {
    let is_text = game.input() == InputKind::Text;
    match arg.get_id().as_str() {
        "solver" | "solvers" => arg
            .value_parser(PossibleValuesParser::new(game.solvers().into_iter().map(str::to_owned))),
        "print" => {
            // Another game's field is still understood, to say that this game has none.
            let own = game.fields();
            let others = solve::OTHER_FIELDS.into_iter().filter(|field| !own.contains(field));
            let offered = own.iter().map(|&field| PossibleValue::new(field.to_owned()));
            arg.value_parser(PossibleValuesParser::new(
                offered.chain(others.map(|field| PossibleValue::new(field).hide(true))),
            ))
        }
        "numbers" if is_text => arg.value_name("TEXT").help("The text, unless --file gives it"),
        "file" if is_text => arg.help("Read the text from a file; - is standard input"),
        "batch" => arg.hide(is_text || game.input() == InputKind::Nothing),
        id if is_text && FOR_NUMBERS.contains(&id) => arg.hide(true),
        _ => arg,
    }
}

/// The first of the `arguments` that names a command with games.
pub(crate) fn named_in(arguments: &[std::ffi::OsString]) -> Option<&'static str> {
    let names = || GAME_COMMANDS.iter().map(|command| command.name).chain(["grundy", "survey"]);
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
    commands.extend(GAME_COMMANDS.iter().filter_map(|command| command.build(program)));
    commands.extend(grundy::command(program));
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
        (command, matches) => {
            let (name, matches) = matches.subcommand().ok_or_else(missing)?;
            let game = program.games.get(name).ok_or_else(missing)?;
            let has_input =
                takes_input(command, game) && (command != "grundy" || game.sequence_takes_input());
            let input = if has_input { parsed(matches)? } else { InputArgs::default() };
            let storage: StorageArgs =
                if takes_table(command, game) { parsed(matches)? } else { StorageArgs::default() };
            job.inputs.add(input.source().into_iter().chain(storage.inputs()));
            let request = &Request::new(game, matches, input, storage.storage()?, job)?;
            let assisted = request.storage.as_ref().filter(|storage| storage.is_of_assistant());
            let result = match command {
                _ if let Some(storage) = assisted => request.assist(storage),
                "solve" => solve::run(request, &parsed(matches)?),
                "compare" => compare::run(request, &parsed(matches)?),
                "check" => check::run(request, &parsed(matches)?),
                "generate" => generate::run(request, &parsed(matches)?),
                "positions" => positions::run(request, &parsed(matches)?),
                "pattern" => pattern::run(request, &parsed(matches)?),
                "graph" => graph::run(request, &parsed(matches)?),
                "play" => play::run(request, &parsed(matches)?),
                "grundy" => grundy::run(request, &parsed(matches)?),
                _ => Err(missing()),
            };
            if matches!(result, Err(Failure::Limit(_) | Failure::Interrupted))
                && storage.has_progress()
            {
                job.note(
                    "note: the table keeps each finished tier, and the next run goes on from there",
                );
            }
            result
        }
    }
}
