//! A game's flags and input: as clap arguments, and back again as data.

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches};
use game_catalog::text::{joined, shortened};
use game_catalog::{Entry, Flag, FlagError, Flags, InputData, Instance, Storage};

use crate::failure::Failure;
use crate::input::{InputArgs, read_list};
use crate::run::Job;

fn id(flag: &Flag) -> String {
    format!("rule {}", flag.name())
}

pub(super) fn flag_arg(flag: &Flag) -> Arg {
    let arg = Arg::new(id(flag))
        .long(flag.name().to_owned())
        .help(flag.help().to_owned())
        .help_heading("Rules");
    if flag.is_switch() {
        return arg.action(ArgAction::SetTrue);
    }
    let action = if flag.is_repeatable() { ArgAction::Append } else { ArgAction::Set };
    let arg = arg.action(action).value_name(flag.name().to_uppercase()).allow_hyphen_values(true);
    let arg = arg.default_values(flag.default_value().map(str::to_owned));
    match flag.allowed_values() {
        [] => arg,
        choices => arg.value_parser(PossibleValuesParser::new(choices)),
    }
}

/// A command's game with its flags, before its input is read.
pub(super) struct Request<'a> {
    pub(super) entry: &'a Entry,
    pub(super) flags: Flags,
    /// The game's name, and the flags as they were typed.
    pub(super) title: String,
    pub(super) input: InputArgs,
    pub(super) storage: Option<Storage>,
    pub(super) job: &'a Job,
}

/// A game built from its input.
pub(super) struct Built {
    pub(super) instance: Instance,
    pub(super) heading: String,
    pub(super) size: u64,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        entry: &'a Entry,
        matches: &ArgMatches,
        input: InputArgs,
        storage: Option<Storage>,
        job: &'a Job,
    ) -> Result<Self, Failure> {
        let mut flags = entry.default_flags();
        let mut typed = String::new();
        for flag in entry.flags() {
            let id = id(flag);
            let is_offered = matches.try_contains_id(&id).unwrap_or(false);
            if !is_offered || matches.value_source(&id) != Some(ValueSource::CommandLine) {
                continue;
            }
            for value in
                matches.get_raw(&id).into_iter().flatten().map(|value| value.to_string_lossy())
            {
                typed.extend([" --", flag.name()]);
                if !flag.is_switch() {
                    typed.extend([" ", &value.replace(char::is_control, " ")]);
                }
                let set =
                    plain_value(flag, &value).and_then(|value| flags.set(flag.name(), &value));
                set.map_err(|error| Failure::from(&error))?;
            }
        }
        Ok(Self {
            entry,
            flags,
            title: entry.name().to_owned() + &shortened(&typed, 70),
            input,
            storage,
            job,
        })
    }

    /// The game on the given input or, if there is a `size`, on a random one.
    pub(super) fn read(&self, size: Option<u64>) -> Result<Built, Failure> {
        self.build(self.input.read(self.entry.input(), size, self.job)?)
    }

    /// Does a share of the work, for the process that reports.
    pub(super) fn assist(&self, storage: &Storage) -> Result<(), Failure> {
        let input = self.input.read(self.entry.input(), None, self.job)?;
        Ok(self.entry.assist(input, &self.flags, &self.job.limits, storage)?)
    }

    pub(super) fn build(&self, input: InputData) -> Result<Built, Failure> {
        let heading = input.heading(&self.title, self.entry.input());
        let size = input.size(self.entry.input());
        let Self { entry, flags, job, .. } = self;
        let mut instance = match &self.storage {
            Some(storage) => entry.build_with_table(input, flags, &job.limits, storage)?,
            None => entry.build(input, flags, &job.limits)?,
        };
        let bar = self.job.bar.clone();
        instance.on_stage(move |stage| bar.label(stage));
        Ok(Built { instance, heading, size })
    }
}

fn plain_value(flag: &Flag, value: &str) -> Result<String, FlagError> {
    // A list that the shell cut at a space is left for the game's flags to refuse.
    if !flag.is_numbers() || value.trim_end().ends_with(',') {
        return Ok(value.into());
    }
    let numbers =
        read_list::<i64>(value).map_err(|why| FlagError::bad_value(flag.name(), value, why))?;
    Ok(joined(numbers, " "))
}
