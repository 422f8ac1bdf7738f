//! What the commands share in setting up and reading their arguments.

use clap::{Arg, ArgMatches, Command, FromArgMatches};
use game_catalog::text::joined;
use game_catalog::{Entry, InputKind};

use super::request::flag_arg;
use crate::failure::Failure;

pub(super) fn parsed<A: FromArgMatches>(matches: &ArgMatches) -> Result<A, Failure> {
    A::from_arg_matches(matches).map_err(|error| Failure::Usage(error.to_string()))
}

/// The flags that begin a game's example, for a command that needs no input.
pub(super) fn example_flags(game: &Entry) -> String {
    let words: Vec<_> = game.example().split(' ').collect();
    let is_rule =
        |pair: &&[&str]| pair[0].starts_with("--") && game.input() != InputKind::OptionalCoins;
    joined(words.chunks(2).take_while(is_rule).flatten(), " ")
}

/// Adds `game`'s aliases and flags. A flag of the command's gives way to one of the same name.
pub(super) fn with_rules(command: Command, game: &Entry) -> Command {
    let flags: Vec<_> = game.flags().iter().map(flag_arg).collect();
    let give_way = |arg: Arg| match arg
        .get_long()
        .filter(|&long| flags.iter().any(|flag| flag.get_long() == Some(long)))
    {
        Some(long) => {
            let renamed = format!("gamesolve-{long}");
            arg.long(renamed)
        }
        None => arg,
    };
    command.mut_args(give_way).args(&flags).visible_aliases(game.aliases().to_vec())
}

/// Makes `command` expect a game, which clap knows as a subcommand.
pub(super) fn with_games(command: Command) -> Command {
    command
        .subcommand_required(true)
        .arg_required_else_help(true)
        .disable_help_subcommand(true)
        .subcommand_value_name("GAME")
        .subcommand_help_heading("Games")
}
