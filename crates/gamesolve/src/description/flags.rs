//! Flags that change a game's rules.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches};

use crate::BuildError;
use crate::words::{quoted, shortened};

/// A flag that changes a game's rules. Its name must differ from those of the commands' flags.
///
/// ```
/// use gamesolve::Flag;
///
/// let most = Flag::value("most", "The most coins in one take").default("2");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Flag {
    pub(crate) name: String,
    pub(crate) help: String,
    arg: Arg,
}

impl Flag {
    /// `--name`, which is on or off.
    pub fn switch(name: &str, help: &str) -> Self {
        let arg = Arg::new(format!("rule {name}")).long(name.to_owned()).help(help.to_owned());
        let arg = arg.help_heading("Rules").action(ArgAction::SetTrue);
        Self { name: name.into(), help: help.into(), arg }
    }

    /// `--name VALUE`. The value may begin with a minus sign.
    pub fn value(name: &str, help: &str) -> Self {
        Self::switch(name, help).with(|arg| {
            arg.action(ArgAction::Set).value_name(name.to_uppercase()).allow_hyphen_values(true)
        })
    }

    /// Gives the value to use when the flag is left out.
    pub fn default(self, value: &str) -> Self {
        self.with(|arg| arg.default_value(value.to_owned()))
    }

    /// Allows only these values.
    pub fn choices(self, choices: &[&str]) -> Self {
        let choices = choices.iter().map(|&choice| choice.to_owned());
        self.with(|arg| arg.value_parser(PossibleValuesParser::new(choices)))
    }

    /// Lets the flag be given more than once.
    pub fn repeatable(self) -> Self {
        self.with(|arg| arg.action(ArgAction::Append))
    }

    fn with(self, change: impl FnOnce(Arg) -> Arg) -> Self {
        Self { arg: change(self.arg), ..self }
    }

    pub(crate) fn arg(&self) -> Arg {
        self.arg.clone()
    }
}

/// What the user gave for a game's [`Flag`]s.
#[derive(Debug)]
pub struct Flags {
    values: HashMap<String, Vec<String>>,
    /// The flags as they were typed, each after a space, for headings.
    pub(crate) typed: String,
}

impl Flags {
    pub(crate) fn new(flags: &[Flag], matches: &ArgMatches) -> Self {
        let values = flags.iter().map(|flag| {
            let given = matches.get_raw(flag.arg.get_id().as_str()).into_iter().flatten();
            (flag.name.clone(), given.map(|value| value.to_string_lossy().into_owned()).collect())
        });
        let values: HashMap<String, Vec<String>> = values.collect();
        let typed = flags.iter().filter(|flag| {
            matches.value_source(flag.arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        });
        let typed = typed.flat_map(|flag| {
            values[&flag.name].iter().map(|value| match flag.arg.get_action() {
                ArgAction::SetTrue => format!(" --{}", flag.name),
                _ => format!(" --{} {}", flag.name, value.replace(char::is_control, " ")),
            })
        });
        Self { typed: shortened(&typed.collect::<String>(), 70), values }
    }

    /// The value of a flag; a switch is a `bool`. It is an error if there is none, and no default.
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, BuildError> {
        self.all(name)?
            .pop()
            .ok_or_else(|| format!("--{name} is missing; this game needs it").into())
    }

    /// Every value given for a flag, in order.
    pub fn all<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Vec<T>, BuildError> {
        let values = self
            .values
            .get(name)
            .ok_or_else(|| format!("the game's description has no flag --{name}"))?;
        let parse = |value: &String| {
            // In `--set 1, 2, 5` the shell gives the flag only the first item.
            let parsed = if value.trim_end().ends_with(',') {
                Err("the list ends in a comma; write it without spaces, or put it in quotes".into())
            } else {
                value.parse().map_err(|error: T::Err| error.to_string())
            };
            parsed.map_err(|why| format!("--{name} {}: {why}", quoted(value)).into())
        };
        values.iter().map(parse).collect()
    }
}
