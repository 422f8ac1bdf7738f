//! Flags that change a game's rules.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::text::joined;
use crate::{BuildError, FlagError};

/// A flag that changes a game's rules.
///
/// On the command line, a command's own flag of the same name becomes `--gamesolve-NAME`. Only
/// `help` and the flags that every command takes, such as `json`, cannot give way.
///
/// ```
/// use game_catalog::Flag;
///
/// let most = Flag::value("most", "The most coins in one take").default("2");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Flag {
    name: String,
    help: String,
    takes: Takes,
    default: Option<String>,
    choices: Vec<String>,
    is_repeatable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Takes {
    Nothing,
    Text,
    Numbers,
}

impl Flag {
    /// A flag that is on or off.
    pub fn switch(name: &str, help: &str) -> Self {
        Self { takes: Takes::Nothing, ..Self::value(name, help) }
    }

    /// A flag with a value, which may begin with a minus sign.
    pub fn value(name: &str, help: &str) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            takes: Takes::Text,
            default: None,
            choices: Vec::new(),
            is_repeatable: false,
        }
    }

    /// A flag whose value is a list of integers. However users write it, the game gets plain
    /// numbers with spaces between them.
    pub fn numbers(name: &str, help: &str) -> Self {
        Self { takes: Takes::Numbers, ..Self::value(name, help) }
    }

    /// Gives the value to use when the flag is left out.
    pub fn default(self, value: &str) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    /// Allows only these values.
    pub fn choices(self, choices: &[&str]) -> Self {
        Self { choices: choices.iter().map(|&choice| choice.into()).collect(), ..self }
    }

    /// Lets the flag be given more than once, each time with a value.
    pub fn repeatable(self) -> Self {
        let takes = if self.is_switch() { Takes::Text } else { self.takes };
        Self { is_repeatable: true, takes, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it does, in a line.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// Whether it is on or off, with the value `true` or `false`.
    pub fn is_switch(&self) -> bool {
        self.takes == Takes::Nothing
    }

    /// Whether its value is a list of [numbers](Self::numbers).
    pub fn is_numbers(&self) -> bool {
        self.takes == Takes::Numbers
    }

    /// Whether it may be given more than once.
    pub fn is_repeatable(&self) -> bool {
        self.is_repeatable
    }

    /// Its value when it is left out.
    pub fn default_value(&self) -> Option<&str> {
        self.default.as_deref().or(self.is_switch().then_some("false"))
    }

    /// The only values that it may have; none if it may have any.
    pub fn allowed_values(&self) -> &[String] {
        &self.choices
    }
}

/// What the user gave for a game's [`Flag`]s.
#[derive(Clone, Debug)]
pub struct Flags {
    given: HashMap<String, (Flag, Vec<String>)>,
}

impl Flags {
    pub(crate) fn new(flags: &[Flag]) -> Self {
        let given = flags.iter().map(|flag| (flag.name.clone(), (flag.clone(), Vec::new())));
        Self { given: given.collect() }
    }

    /// Gives a flag a value: in place of the last or, if it is repeatable, after it.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), FlagError> {
        let (flag, values) = self.given.get_mut(name).ok_or_else(|| unknown(name))?;
        if !flag.choices.is_empty() && !flag.choices.iter().any(|choice| choice == value) {
            let why = format!("use one of {}", joined(&flag.choices, ", "));
            return Err(FlagError::bad_value(name, value, why));
        }
        if !flag.is_repeatable {
            values.clear();
        }
        values.push(value.into());
        Ok(())
    }

    /// Those that were given, in order of name, as a command line has them.
    pub(crate) fn as_typed(&self) -> String {
        let mut words = Vec::new();
        for (name, (flag, values)) in &self.given {
            let given = values.iter().filter(|value| !flag.is_switch() || *value == "true");
            words.extend(given.map(|value| {
                (name, if flag.is_switch() { String::new() } else { format!(" {value}") })
            }));
        }
        words.sort_by_key(|&(name, _)| name);
        joined(words.iter().map(|(name, value)| format!("--{name}{value}")), " ")
    }

    /// The value of a flag; a switch is a `bool`. It is an error if there is none, and no default.
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, BuildError> {
        let missing = || FlagError::new("").flag(name, "").text(" is missing; this game needs it");
        Ok(self.all(name)?.pop().ok_or_else(missing)?)
    }

    /// Every value given for a flag, in order.
    pub fn all<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Vec<T>, BuildError> {
        let (flag, values) = self.given.get(name).ok_or_else(|| unknown(name))?;
        let default = flag.default_value().filter(|_| values.is_empty());
        let parse = |value: &str| {
            // In `1, 2, 5` a shell gives the flag only the first item.
            if value.trim_end().ends_with(',') {
                let why = "the list ends in a comma; write it without spaces, or put it in quotes";
                return Err(FlagError::bad_value(name, value, why).into());
            }
            value.parse().map_err(|why| FlagError::bad_value(name, value, why).into())
        };
        values.iter().map(String::as_str).chain(default).map(parse).collect()
    }
}

fn unknown(name: &str) -> FlagError {
    FlagError::new("the game's description has no flag ").flag(name, "")
}
