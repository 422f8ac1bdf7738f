//! `list`: the games, their rules, flags and solvers.

use serde::Serialize;

use crate::failure::Failure;
use crate::program::Program;
use crate::run::Job;

#[derive(Serialize)]
struct Listing<'a> {
    games: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    aliases: &'a [String],
    rules: &'a str,
    input: &'a str,
    flags: Vec<ListedFlag<'a>>,
    solvers: Vec<&'a str>,
}

#[derive(Serialize)]
struct ListedFlag<'a> {
    name: &'a str,
    help: &'a str,
}

pub(super) fn run(program: &Program, job: &Job) -> Result<(), Failure> {
    let games = program.games.entries().iter().map(|game| Listed {
        name: game.name(),
        aliases: game.aliases(),
        rules: game.about(),
        input: game.input().describe(),
        flags: game
            .flags()
            .iter()
            .map(|flag| ListedFlag { name: flag.name(), help: flag.help() })
            .collect(),
        solvers: game.solvers(),
    });
    let listing = Listing { games: games.collect() };
    job.report(&listing, |out| {
        for (index, game) in listing.games.iter().enumerate() {
            write!(out, "{}{}", if index > 0 { "\n" } else { "" }, game.name)?;
            if !game.aliases.is_empty() {
                write!(out, " (or {})", game.aliases.join(", "))?;
            }
            writeln!(out, ": {}\n  input:    {}", game.rules, game.input)?;
            for flag in &game.flags {
                writeln!(out, "  --{:7} {}", flag.name, flag.help)?;
            }
            writeln!(out, "  solvers:  {}", game.solvers.join(", "))?;
        }
        Ok(())
    })
}
