//! A description without its types.

use std::fmt;
use std::sync::Arc;

use game_core::{Game, Limits, Value};
use heap_games::Sequence;

use crate::description::{Info, named};
use crate::instance::Typed;
use crate::storage::{label, no_table};
use crate::{Description, Error, Flag, Flags, InputData, InputKind, Instance, Storage};

/// A [`Description`] without its types. Clones share it.
#[derive(Clone)]
pub struct Entry(pub(crate) Arc<dyn Described>);

pub(crate) trait Described: Send + Sync {
    fn info(&self) -> &Info;
    fn solvers(&self) -> Vec<&str>;
    fn has_patterns(&self) -> bool;
    fn has_points(&self) -> bool;
    fn figures(&self) -> Vec<&str>;
    fn build(
        self: Arc<Self>,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        storage: Option<&Storage>,
    ) -> Result<Instance, Error>;
    fn has_table(&self) -> bool {
        false
    }
    fn assist(&self, _: InputData, _: &Flags, _: &Limits, _: &Storage) -> Result<(), Error> {
        Err(no_table().into())
    }
}

impl<G: Game + 'static> Described for Description<G> {
    fn info(&self) -> &Info {
        &self.info
    }

    fn solvers(&self) -> Vec<&str> {
        named(&self.candidates).into_iter().map(|(name, _)| name).collect()
    }

    fn has_patterns(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.method().is_proof())
    }

    fn has_points(&self) -> bool {
        G::Value::HAS_POINTS
    }

    fn figures(&self) -> Vec<&str> {
        let of_sides = self.sides.iter().flat_map(|_| ["form", "outcome"]);
        self.figures.iter().map(|figure| figure.field.as_str()).chain(of_sides).collect()
    }

    fn build(
        self: Arc<Self>,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        storage: Option<&Storage>,
    ) -> Result<Instance, Error> {
        let candidate = |storage: &Storage| {
            self.table_candidate(storage.clone(), label(&self.info.name, flags, &input))
        };
        let on_table = storage.map(candidate).transpose()?;
        Ok(Instance::new(Box::new(Typed::new(self, input, flags, limits, on_table)?), limits))
    }

    fn has_table(&self) -> bool {
        self.on_table.is_some()
    }

    fn assist(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        storage: &Storage,
    ) -> Result<(), Error> {
        let (solve, label) =
            (self.on_table.ok_or_else(no_table)?, label(&self.info.name, flags, &input));
        let (game, _footprint) = Description::build(self, input, flags, limits)?;
        Ok(solve(storage, &game, limits, &label).map(drop)?)
    }
}

impl<G: Game + 'static> From<Description<G>> for Entry {
    fn from(description: Description<G>) -> Self {
        Self(Arc::new(description))
    }
}

impl Entry {
    /// The game's name.
    pub fn name(&self) -> &str {
        &self.0.info().name
    }

    /// Its other names.
    pub fn aliases(&self) -> &[String] {
        &self.0.info().aliases
    }

    /// Its rules, in a line.
    pub fn about(&self) -> &str {
        &self.0.info().about
    }

    /// Flags and input that a command line can show as an example.
    pub fn example(&self) -> &str {
        &self.0.info().example
    }

    /// What it is built from.
    pub fn input(&self) -> InputKind {
        self.0.info().input
    }

    /// The names of the numbers of its input, and then of any row.
    pub fn parameters(&self) -> &[String] {
        &self.0.info().parameters
    }

    /// The flags that change its rules.
    pub fn flags(&self) -> &[Flag] {
        &self.0.info().flags
    }

    /// Its flags with none given, to be [set](Flags::set).
    pub fn default_flags(&self) -> Flags {
        Flags::new(self.flags())
    }

    /// The names of its solvers, the fastest first.
    pub fn solvers(&self) -> Vec<&str> {
        self.0.solvers()
    }

    /// Whether it is scored, and not only won or lost.
    pub fn has_points(&self) -> bool {
        self.0.has_points()
    }

    /// Whether it has a [`sequence`](Self::sequence).
    pub fn has_sequence(&self) -> bool {
        self.0.info().sequence.is_some()
    }

    /// Whether its instances may [have a pattern](Instance::find_pattern).
    pub fn has_patterns(&self) -> bool {
        self.0.has_patterns()
    }

    /// Whether one instance can [answer for other inputs](Instance::solve_other).
    pub fn shares_solutions(&self) -> bool {
        self.0.info().shares_solutions
    }

    /// The fields that its [`Report`](crate::Report) can have.
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = vec!["winner"];
        if self.has_points() {
            fields.extend(["margin", "first", "second"]);
        }
        if !self.has_points() || self.has_sequence() {
            fields.extend(["grundy", "distance"]);
        }
        fields.extend(["best_moves", "truncated", "move_values", "line"]);
        fields.extend(self.0.figures());
        fields.extend(["game", "solver", "seconds"]);
        fields
    }

    /// The bytes that the game takes on an input of `len` numbers.
    pub fn footprint(&self, len: u64, flags: &Flags) -> u64 {
        (self.0.info().footprint)(len, flags)
    }

    /// The game on this input. It and all its answers keep to `limits`.
    pub fn build(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
    ) -> Result<Instance, Error> {
        Arc::clone(&self.0).build(input, flags, limits, None)
    }

    /// Whether it can be [built with a table](Self::build_with_table).
    pub fn has_table(&self) -> bool {
        self.0.has_table()
    }

    /// Like [`build`](Self::build), but its one solver is `tiers`, on the table in `storage`.
    pub fn build_with_table(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        storage: &Storage,
    ) -> Result<Instance, Error> {
        Arc::clone(&self.0).build(input, flags, limits, Some(storage))
    }

    /// Does this process's share of the table in `storage`, and then answers the process of rank 0
    /// until that has dropped its instance.
    pub fn assist(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        storage: &Storage,
    ) -> Result<(), Error> {
        self.0.assist(input, flags, limits, storage)
    }

    /// Whether the rules of its sequence may depend on [an input](Self::sequence_on).
    pub fn sequence_takes_input(&self) -> bool {
        self.0.info().sequence_takes_input
    }

    /// The Grundy values of its single heaps, none of them computed yet.
    pub fn sequence(&self, flags: &Flags, limits: &Limits) -> Result<Sequence, Error> {
        self.sequence_on(InputData::Nothing, flags, limits, None)
    }

    /// Like [`sequence`](Self::sequence), under the rules of this `input`, and with its values
    /// kept in a `table` if there is one.
    pub fn sequence_on(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
        table: Option<&std::path::Path>,
    ) -> Result<Sequence, Error> {
        let missing = || game_core::Error::not_applicable("this game is not one of single heaps");
        let start = self.0.info().sequence.as_ref().ok_or_else(missing)?;
        let label = label(self.name(), flags, &input);
        let sequence = start(input, flags, limits).map_err(Error::from_builder)?;
        Ok(match table {
            Some(folder) => sequence.table(folder, label)?,
            None => sequence,
        })
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("name", &self.name()).finish_non_exhaustive()
    }
}
