//! All that a front end needs to know about one game.
//!
//! [`Description`] gathers it, with its `solvers`. `input` and `flags` are what a game is built from.

mod flags;
mod input;
mod solvers;

use std::fmt;
use std::sync::Arc;

pub use flags::{Flag, Flags};
use game_core::solving::Claim;
use game_core::{Candidate, Error, Game, Limits, Meter, Outcome, Player, Solution};
use game_partizan::{Form, Partizan, Side, Turns};
use game_patterns::Adapter;
use game_tables::Label;
use heap_games::Sequence;
pub use input::{Input, InputData, InputKind};
pub(crate) use solvers::named;

use crate::{BuildError, Storage};

type Build<G> = Box<dyn Fn(InputData, &Flags) -> Result<G, BuildError> + Send + Sync>;
type Footprint = Box<dyn Fn(u64, &Flags) -> u64 + Send + Sync>;
type StartSequence =
    Box<dyn Fn(InputData, &Flags, &Limits) -> Result<Sequence, BuildError> + Send + Sync>;
type OfGame<G, T> = Box<dyn Fn(&G) -> T + Send + Sync>;
type OfPosition<G, T> = Box<dyn Fn(&G, &<G as Game>::Position) -> T + Send + Sync>;
type FromCoordinates<G> = Box<dyn Fn(&G, &[i128]) -> Option<<G as Game>::Position> + Send + Sync>;
type OnTable<G> =
    for<'g> fn(&Storage, &'g G, &Limits, &Label) -> Result<Option<Solution<'g, G>>, Error>;
type MoveName<G> = Box<dyn Fn(&G, &<G as Game>::Move) -> String + Send + Sync>;
type MoveDetail<G> =
    Box<dyn Fn(&G, &<G as Game>::Position, &<G as Game>::Move) -> String + Send + Sync>;

/// The part of a description that does not depend on the game's types.
pub(crate) struct Info {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) example: String,
    pub(crate) input: InputKind,
    pub(crate) parameters: Vec<String>,
    pub(crate) axes: Vec<String>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) footprint: Footprint,
    pub(crate) sequence: Option<StartSequence>,
    pub(crate) sequence_takes_input: bool,
    pub(crate) shares_solutions: bool,
}

impl Info {
    pub(crate) fn new(name: &str, about: &str, input: InputKind) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            aliases: Vec::new(),
            example: input.example(),
            input,
            parameters: input.names().iter().map(|&name| name.into()).collect(),
            axes: Vec::new(),
            flags: Vec::new(),
            footprint: Box::new(move |len, _| if input == InputKind::Text { len } else { 8 * len }),
            sequence: None,
            sequence_takes_input: false,
            shares_solutions: false,
        }
    }
}

/// A further number that `solve` reports.
pub(crate) struct Figure<G> {
    pub(crate) field: String,
    pub(crate) label: String,
    pub(crate) of: OfGame<G, Option<i64>>,
}

/// What only a partizan game can be asked.
pub(crate) struct Sides<G: Game> {
    pub(crate) form_of: fn(&G, &G::Position, &Limits) -> Result<Form, Error>,
    /// The same position with this mover.
    pub(crate) with_mover: fn(&G::Position, Side) -> G::Position,
}

/// A game as a front end sees it: its name, input, flags, labels and solvers.
///
/// Only [`new`](Self::new) is required. The engines `negamax`, `alpha-beta` and `minimax`, and
/// `retrograde` for a win/lose game, are always there. Add faster solvers in order, the fastest first: unless
/// one is asked for, the first that applies runs. Those that the game [brings](Game::solvers) come
/// after them; add one as a [`candidate`](Self::candidate) if users are to ask for it by name.
///
/// ```
/// use coins::take_left::{self, TakeLeft};
/// use game_catalog::{Catalog, Description};
///
/// let row = Description::new("row", "Take one or two", |coins, _| Ok(TakeLeft::new(coins)?))
///     .solver("dp", take_left::dp_margin)
///     .move_name(|_, take| format!("take {take}"));
/// let catalog = Catalog::new().game(row);
/// assert_eq!(catalog.get("row").unwrap().solvers(), ["dp", "negamax", "alpha-beta", "minimax"]);
/// ```
#[must_use]
pub struct Description<G: Game> {
    pub(crate) info: Info,
    build: Build<G>,
    /// The game's own, and then the engines that every game has.
    pub(crate) candidates: Vec<Candidate<'static, G>>,
    own_candidates: usize,
    pub(crate) on_table: Option<OnTable<G>>,
    pub(crate) adapter: Option<Arc<dyn Adapter<G>>>,
    pub(crate) move_name: MoveName<G>,
    pub(crate) move_detail: Option<MoveDetail<G>>,
    pub(crate) position_name: OfPosition<G, String>,
    pub(crate) position_line: Option<OfPosition<G, String>>,
    pub(crate) further_axes: fn(&G) -> Vec<&'static str>,
    pub(crate) coordinates: Option<OfPosition<G, Vec<i128>>>,
    pub(crate) position_at: Option<FromCoordinates<G>>,
    pub(crate) label: fn(&G, usize, i128) -> Option<String>,
    pub(crate) total: OfGame<G, Option<i64>>,
    pub(crate) taker: Option<OfPosition<G, Player>>,
    pub(crate) figures: Vec<Figure<G>>,
    pub(crate) sides: Option<Sides<G>>,
}

impl<R: Partizan + 'static> Description<Turns<R>> {
    /// Adds the solver `forms`, and the fields `form` and `outcome` of a report.
    pub fn partizan(mut self) -> Self {
        self.sides = Some(Sides {
            form_of: |game, (position, _), limits| game.form_of(position, limits),
            with_mover: |(position, _), mover| (position.clone(), mover),
        });
        self.with_engines(Turns::engines()).candidate(Turns::candidate())
    }
}

impl<G: Game + 'static> Description<G> {
    /// A game called `name`, with its rules in the one line `about`.
    ///
    /// `build` makes the game. The type of its first argument says what [`Input`] users give.
    pub fn new<I: Input>(
        name: &str,
        about: &str,
        build: impl Fn(I, &Flags) -> Result<G, BuildError> + Send + Sync + 'static,
    ) -> Self {
        let mut candidates = Candidate::engines();
        candidates.insert(2, Candidate::minimax());
        Self {
            info: Info::new(name, about, I::KIND),
            build: Box::new(move |data, flags| build(I::from_data(data)?, flags)),
            candidates,
            own_candidates: 0,
            on_table: None,
            adapter: None,
            move_name: Box::new(|_, mv| format!("{mv:?}")),
            move_detail: None,
            position_line: None,
            further_axes: |_| Vec::new(),
            position_name: Box::new(|_, position| format!("{position:?}")),
            coordinates: None,
            position_at: None,
            label: |_, _, _| None,
            total: Box::new(|_| None),
            taker: None,
            figures: Vec::new(),
            sides: None,
        }
    }

    /// Adds another name for the game.
    pub fn alias(mut self, alias: &str) -> Self {
        self.info.aliases.push(alias.into());
        self
    }

    /// Sets the flags and input that the help shows as an example.
    pub fn example(mut self, arguments: &str) -> Self {
        self.info.example = arguments.into();
        self
    }

    /// Adds a flag that changes the rules.
    pub fn flag(mut self, flag: Flag) -> Self {
        self.info.flags.push(flag);
        self
    }

    /// Gives a position as numbers, for the lists and plots of a grid.
    pub fn coordinates(
        mut self,
        coordinates: impl Fn(&G, &G::Position) -> Vec<i128> + Send + Sync + 'static,
    ) -> Self {
        self.coordinates = Some(Box::new(coordinates));
        self
    }

    /// Names the [coordinates](Self::coordinates), for a table of values.
    pub fn axes(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.info.axes = names.into_iter().map(Into::into).collect();
        self
    }

    /// Gives the position with these [coordinates](Self::coordinates), if the solvers know one.
    pub fn position_at(
        mut self,
        position: impl Fn(&G, &[i128]) -> Option<G::Position> + Send + Sync + 'static,
    ) -> Self {
        self.position_at = Some(Box::new(position));
        self
    }

    /// Says what a number on an axis of the coordinates stands for, if it is no plain number.
    #[doc(hidden)]
    pub fn labels(self, label: fn(&G, usize, i128) -> Option<String>) -> Self {
        Self { label, ..self }
    }

    /// Sets the short name of a move, which players type and JSON shows. The default is `Debug`.
    pub fn move_name(
        mut self,
        name: impl Fn(&G, &G::Move) -> String + Send + Sync + 'static,
    ) -> Self {
        self.move_name = Box::new(name);
        self
    }

    /// Sets what is said beside a move's name, such as the coin that it takes in this position.
    pub fn move_detail(
        mut self,
        detail: impl Fn(&G, &G::Position, &G::Move) -> String + Send + Sync + 'static,
    ) -> Self {
        self.move_detail = Some(Box::new(detail));
        self
    }

    /// Sets how `graph` and `play` show a position, on one line or several. The default is `Debug`.
    pub fn position_name(
        mut self,
        name: impl Fn(&G, &G::Position) -> String + Send + Sync + 'static,
    ) -> Self {
        self.position_name = Box::new(name);
        self
    }

    /// The names of this game's axes, as far as they have some.
    pub(crate) fn axes_of(&self, game: &G) -> Vec<String> {
        let further = (self.further_axes)(game).into_iter().map(String::from);
        self.info.axes.iter().cloned().chain(further).collect()
    }

    /// Names the axes after those of [`axes`](Self::axes), which only some games of this kind have.
    pub(crate) fn further_axes(self, further_axes: fn(&G) -> Vec<&'static str>) -> Self {
        Self { further_axes, ..self }
    }

    /// Sets how a list shows a position. By default that is its name, with its lines joined.
    pub fn position_line(
        mut self,
        line: impl Fn(&G, &G::Position) -> String + Send + Sync + 'static,
    ) -> Self {
        self.position_line = Some(Box::new(line));
        self
    }

    /// Gives the sum of both players' totals, if it is the same in every line of play.
    ///
    /// The totals then follow from the margin alone, and `check` can ask a program for them.
    pub fn total(mut self, total: impl Fn(&G) -> Option<i64> + Send + Sync + 'static) -> Self {
        self.total = Box::new(total);
        self
    }

    /// Gives the bytes that the game and a few of its positions take, for an input of this length.
    ///
    /// They count against the memory limit before the game is built. The default is the input's own.
    pub fn footprint(mut self, bytes: impl Fn(u64, &Flags) -> u64 + Send + Sync + 'static) -> Self {
        self.info.footprint = Box::new(bytes);
        self
    }

    /// Gives the Grundy values of single heaps under these flags, for the command `grundy`.
    pub fn sequence(
        mut self,
        start: impl Fn(&Flags, &Limits) -> Result<Sequence, BuildError> + Send + Sync + 'static,
    ) -> Self {
        self.info.sequence = Some(Box::new(move |_, flags, limits| start(flags, limits)));
        self
    }

    /// Says that the input sets only the start and not the rules, and that every solver can value
    /// any position. The cases of a batch then share one solution.
    pub fn shares_solutions(mut self) -> Self
    where
        G: Game<Value = Outcome>,
    {
        self.info.shares_solutions = true;
        self
    }

    /// Says who is shown as moving in a position, where one player chooses for both.
    pub fn taker(
        mut self,
        taker: impl Fn(&G, &G::Position) -> Player + Send + Sync + 'static,
    ) -> Self {
        self.taker = Some(Box::new(taker));
        self
    }

    /// Adds a number to `solve`'s report, as the JSON `field` and after `label` in the text.
    pub fn figure(
        mut self,
        field: &str,
        label: &str,
        of: impl Fn(&G) -> Option<i64> + Send + Sync + 'static,
    ) -> Self {
        self.figures.push(Figure { field: field.into(), label: label.into(), of: Box::new(of) });
        self
    }
}

impl<G: Game> Description<G> {
    /// The game, and its footprint, which is claimed first.
    pub(crate) fn build(
        &self,
        input: InputData,
        flags: &Flags,
        limits: &Limits,
    ) -> Result<(G, Claim), crate::Error> {
        let claim = Meter::new(limits).hold((self.info.footprint)(input.len() as u64, flags))?;
        Ok(((self.build)(input, flags).map_err(crate::Error::from_builder)?, claim))
    }

    /// Who is shown as making a move that `mover` chooses, and what that player gains by it.
    #[inline]
    pub(crate) fn credit(
        &self,
        game: &G,
        position: &G::Position,
        mover: Player,
        gain: G::Value,
    ) -> (Player, G::Value) {
        let taker = self.taker.as_ref().map_or(mover, |taker| taker(game, position));
        (taker, if taker == mover { gain } else { -gain })
    }
}

impl<G: Game> fmt::Debug for Description<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Description").field("name", &self.info.name).finish_non_exhaustive()
    }
}
