//! The commands, and the door through which each reaches any game.

mod check;
mod choice;
mod compare;
mod graph;
mod grundy;
mod list;
mod play;
mod solve;
mod survey;
mod transcript;
mod typed_move;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use clap_complete::Shell;
use game_core::{Claim, Game, Meter, Outcome};

use crate::description::Info;
use crate::failure::Failure;
use crate::input::{InputArgs, Kind};
use crate::job::Job;
use crate::{App, Description, Flags, Verdict};

/// A [`Description`] without its types.
pub(crate) trait Entry: Send + Sync {
    fn info(&self) -> &Info;
    fn solver_names(&self) -> Vec<String>;
    fn run(&self, command: &str, matches: &ArgMatches, job: &Job) -> Result<(), Failure>;
}

impl<G: Game<Value: Verdict>> Entry for Description<G> {
    fn info(&self) -> &Info {
        &self.info
    }

    fn solver_names(&self) -> Vec<String> {
        self.methods.iter().map(|method| method.name.clone()).collect()
    }

    fn run(&self, command: &str, matches: &ArgMatches, job: &Job) -> Result<(), Failure> {
        let has_input = self.info.input != Kind::Nothing && command != "check";
        let input = if has_input { parsed(matches)? } else { InputArgs::default() };
        let request =
            Request { description: self, flags: Flags::new(&self.info.flags, matches), input, job };
        match command {
            "solve" => solve::run(&request, &parsed(matches)?),
            "check" => check::run(&request, &parsed(matches)?),
            "graph" => graph::run(&request, &parsed(matches)?),
            "play" => play::run(&request, &parsed(matches)?),
            _ => compare::run(&request, &parsed(matches)?),
        }
    }
}

fn parsed<A: FromArgMatches>(matches: &ArgMatches) -> Result<A, Failure> {
    A::from_arg_matches(matches).map_err(|error| Failure::Usage(error.to_string()))
}

/// A command's game, before its input is read.
struct Request<'a, G: Game> {
    description: &'a Description<G>,
    flags: Flags,
    input: InputArgs,
    job: &'a Job,
}

/// A game built from its input.
struct Instance<G> {
    game: G,
    heading: String,
    size: u64,
    _input_bytes: Claim,
}

impl<G: Game> Request<'_, G> {
    /// The game on the given input or, if there is a `size`, on a random one.
    fn instance(&self, size: Option<u64>) -> Result<Instance<G>, Failure> {
        let info = &self.description.info;
        let numbers = self.input.read(info.input, size, self.job)?;
        Ok(Instance {
            heading: numbers.heading(&(info.name.clone() + &self.flags.typed)),
            size: numbers.size(info.input),
            _input_bytes: Meter::new(&self.job.limits)
                .hold(8 * info.input_copies * numbers.len() as u64)?,
            game: self.description.build(numbers, &self.flags)?,
        })
    }
}

/// The JSON name of whoever wins when the first player has this outcome.
fn winner(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "first",
        Outcome::Loss => "second",
        Outcome::Draw => "tie",
    }
}

/// A command that takes a game.
struct GameCommand {
    name: &'static str,
    about: &'static str,
    add_args: fn(Command) -> Command,
    /// What its example has after the game's own example.
    example: &'static str,
}

const GAME_COMMANDS: [GameCommand; 5] = [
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
    fn example(&self, app: &App, game: &Info) -> String {
        let input = if self.name == "check" { "" } else { &game.example };
        let words = [&app.name, self.name, &game.name, input, self.example];
        format!(
            "Example:\n  {}",
            crate::words::joined(words.iter().filter(|word| !word.is_empty()), " ")
        )
    }

    fn for_game(&self, app: &App, game: &dyn Entry) -> Command {
        let info = game.info();
        let mut command =
            Command::new(info.name.clone()).args(info.flags.iter().map(crate::Flag::arg));
        command = (self.add_args)(command);
        if info.input != Kind::Nothing && self.name != "check" {
            command = InputArgs::augment_args(command);
        }
        let name_solvers = |arg: Arg| match arg.get_id().as_str() {
            "solver" | "solvers" => {
                arg.value_parser(PossibleValuesParser::new(game.solver_names()))
            }
            _ => arg,
        };
        command
            .mut_args(name_solvers)
            .about(info.about.clone())
            .visible_aliases(info.aliases.clone())
            .after_help(self.example(app, info))
    }

    /// `None` if no game has this command.
    fn build(&self, app: &App) -> Option<Command> {
        let games = app
            .games
            .iter()
            .filter(|game| self.name != "check" || game.info().input == Kind::Coins);
        let first = games.clone().next()?.info();
        let help = format!(
            "{}\n\n`{} {} GAME --help` lists the flags.",
            self.example(app, first),
            app.name,
            self.name
        );
        let command = with_games(Command::new(self.name).about(self.about).after_help(help));
        Some(command.subcommands(games.map(|game| self.for_game(app, &**game))))
    }
}

/// Makes `command` expect a game, which clap knows as a subcommand.
fn with_games(command: Command) -> Command {
    command
        .subcommand_required(true)
        .arg_required_else_help(true)
        .disable_help_subcommand(true)
        .subcommand_value_name("GAME")
        .subcommand_help_heading("Games")
}

pub(crate) fn all(app: &App) -> Vec<Command> {
    let name = &app.name;
    let mut commands = vec![
        Command::new("list")
            .about("List the games with their rules, flags and solvers")
            .after_help(format!("Example:\n  {name} list")),
    ];
    commands.extend(GAME_COMMANDS.iter().filter_map(|command| command.build(app)));
    if app.is_builtin {
        commands.extend([grundy::command(name), survey::command(name)]);
    }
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

pub(crate) fn run(app: &App, matches: &ArgMatches, job: &Job) -> Result<(), Failure> {
    let missing = || Failure::usage("the command is incomplete; see --help");
    match matches.subcommand().ok_or_else(missing)? {
        ("list", _) => list::run(app, job),
        ("survey", matches) => survey::run(matches, job),
        ("completions", matches) => {
            // clap_complete panics if it cannot write, so it writes to memory.
            let (shell, mut script) =
                (matches.get_one::<Shell>("shell").ok_or_else(missing)?, Vec::new());
            clap_complete::generate(*shell, &mut app.command(), &app.name, &mut script);
            job.print(|out| out.write_all(&script))
        }
        (command, matches) => {
            let (name, matches) = matches.subcommand().ok_or_else(missing)?;
            if command == "grundy" {
                return grundy::run(name, matches, job);
            }
            let game =
                app.games.iter().find(|game| game.info().name == name).ok_or_else(missing)?;
            game.run(command, matches, job)
        }
    }
}

fn has_moves<G: Game>(game: &G, position: &G::Position) -> bool {
    let mut has_moves = false;
    let _ = game.moves(position, |_| {
        has_moves = true;
        std::ops::ControlFlow::Break(())
    });
    has_moves
}
