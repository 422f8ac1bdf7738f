//! The commands that take a game.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Args, Command};
use game_catalog::text::joined;
use game_catalog::{Entry, InputKind};

use super::arguments::{example_flags, parsed, with_games, with_rules};
use super::request::Request;
use super::storage::StorageArgs;
use super::{check, compare, generate, graph, grundy, pattern, play, positions, solve};
use crate::failure::Failure;
use crate::input::{FOR_NUMBERS, InputArgs};
use crate::program::Program;
use crate::run::Job;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GameCommand {
    Solve,
    Compare,
    Check,
    Generate,
    Positions,
    Pattern,
    Graph,
    Play,
    Grundy,
}

use GameCommand::{Check, Compare, Generate, Graph, Grundy, Pattern, Play, Positions, Solve};

impl GameCommand {
    pub(super) const ALL: [Self; 9] =
        [Solve, Compare, Check, Generate, Positions, Pattern, Graph, Play, Grundy];

    pub(super) fn name(self) -> &'static str {
        match self {
            Solve => "solve",
            Compare => "compare",
            Check => "check",
            Generate => "generate",
            Positions => "positions",
            Pattern => "pattern",
            Graph => "graph",
            Play => "play",
            Grundy => "grundy",
        }
    }

    /// `None` if no game has this command.
    pub(super) fn build(self, program: &Program) -> Option<Command> {
        let (about, add_args): (_, fn(Command) -> Command) = match self {
            Solve => ("Say who wins, by how much, and how", solve::SolveArgs::augment_args),
            Compare => (
                "Run every solver on one input: agreement, time and ratio",
                compare::CompareArgs::augment_args,
            ),
            Check => (
                "Test an outside program, and show a small input on which it fails",
                check::CheckArgs::augment_args,
            ),
            Generate => (
                "Write test files for a judge, with both winners in balance",
                generate::GenerateArgs::augment_args,
            ),
            Positions => (
                "Count, list or draw the won and lost positions",
                positions::PositionsArgs::augment_args,
            ),
            Pattern => {
                ("Find who wins at every size, and prove it", pattern::PatternArgs::augment_args)
            }
            Graph => {
                ("Draw every position and move, as SVG or DOT", graph::GraphArgs::augment_args)
            }
            Play => ("Play against perfect play", play::PlayArgs::augment_args),
            Grundy => return grundy::command(program),
        };
        let games = program.games.entries().iter().filter(|game| self.suits(game));
        let (name, example) = (self.name(), self.example(program, games.clone().next()?));
        let help = format!("{example}\n\n`{} {name} GAME --help` lists the flags.", program.name);
        let for_game = |game: &Entry| {
            let mut command = add_args(Command::new(game.name().to_owned()));
            if self.takes_input(game) {
                command = InputArgs::augment_args(command);
            }
            if self.takes_table(game) {
                command = StorageArgs::augment_args(command);
            }
            with_rules(command.mut_args(|arg| fit_to(game, arg)), game)
                .about(game.about().to_owned())
                .after_help(self.example(program, game))
        };
        let command = with_games(Command::new(name).about(about).after_help(help));
        Some(command.subcommands(games.map(for_game)))
    }

    fn example(self, program: &Program, game: &Entry) -> String {
        let input = if self.draws_inputs() { example_flags(game) } else { game.example().into() };
        let flags = match self {
            Check => "--answer winner -- python3 solution.py",
            Generate => "-o tests --cases 20",
            Pattern => "--count 1e18",
            Graph => "-o game.svg",
            _ => "",
        };
        let words = [&program.name, self.name(), game.name(), &input, flags];
        format!("Example:\n  {}", joined(words.iter().filter(|word| !word.is_empty()), " "))
    }

    fn suits(self, game: &Entry) -> bool {
        match self {
            Pattern => game.has_patterns(),
            Check | Generate => !matches!(game.input(), InputKind::Nothing | InputKind::Text),
            _ => true,
        }
    }

    fn draws_inputs(self) -> bool {
        matches!(self, Check | Generate)
    }

    fn takes_input(self, game: &Entry) -> bool {
        game.input() != InputKind::Nothing
            && !self.draws_inputs()
            && (self != Grundy || game.sequence_takes_input())
    }

    fn takes_table(self, game: &Entry) -> bool {
        game.has_table() && matches!(self, Solve | Play | Positions)
    }

    pub(super) fn run(self, game: &Entry, matches: &ArgMatches, job: &Job) -> Result<(), Failure> {
        let input = if self.takes_input(game) { parsed(matches)? } else { InputArgs::default() };
        let storage =
            if self.takes_table(game) { parsed(matches)? } else { StorageArgs::default() };
        job.inputs.add(input.source().into_iter().chain(storage.inputs()));
        let request = &Request::new(game, matches, input, storage.storage()?, job)?;
        let assisted = request.storage.as_ref().filter(|storage| storage.is_of_assistant());
        let result = match self {
            _ if let Some(storage) = assisted => request.assist(storage),
            Solve => solve::run(request, &parsed(matches)?),
            Compare => compare::run(request, &parsed(matches)?),
            Check => check::run(request, &parsed(matches)?),
            Generate => generate::run(request, &parsed(matches)?),
            Positions => positions::run(request, &parsed(matches)?),
            Pattern => pattern::run(request, &parsed(matches)?),
            Graph => graph::run(request, &parsed(matches)?),
            Play => play::run(request, &parsed(matches)?),
            Grundy => grundy::run(request, &parsed(matches)?),
        };
        if matches!(result, Err(Failure::Limit(_) | Failure::Interrupted)) && storage.has_progress()
        {
            job.note(
                "note: the table keeps each finished tier, and the next run goes on from there",
            );
        }
        result
    }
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
