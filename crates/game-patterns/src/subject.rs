//! What a pattern is sought for.

use std::ops::ControlFlow;

use game_core::{Error, Game, Outcome, Value};
use game_rules::{Edge, Visit};
use num_bigint::BigInt;

use crate::{Definition, Function, WinningMove};

/// What a game's positions are.
#[derive(Clone, Debug)]
pub struct Shape {
    /// What a formula calls each coordinate, or the heap.
    pub names: Vec<String>,
    /// Whether a position is any number of heaps, and the pattern one of a heap's Grundy value.
    pub is_heaps: bool,
    /// Gives the name of a move from a position.
    pub move_name: Option<fn(&[BigInt], &WinningMove) -> String>,
}

impl Shape {
    /// That of so many integers, which are called `n`, or `a`, `b` and so on.
    pub fn of_integers(axes: usize) -> Self {
        let letters = if axes == 1 { 'n'..='n' } else { 'a'..='z' };
        let names = letters.take(axes).map(String::from).collect();
        Self { names, is_heaps: false, move_name: None }
    }

    pub(crate) fn axes(&self) -> usize {
        self.names.len()
    }
}

/// A user's own formula: 1 where the mover loses and else 0, or a heap's Grundy value.
pub struct Claim<'a> {
    /// As a Python expression.
    pub text: String,
    /// As data, or why it is not.
    pub function: Result<Function, Error>,
    /// As the user wrote it.
    pub value: Value64<'a>,
}

type Value64<'a> = Box<dyn Fn(&[i64]) -> i64 + 'a>;

/// One coordinate of the start.
#[derive(Clone, Debug)]
pub enum Seed {
    /// An integer.
    Number(BigInt),
    /// These numbers, and perhaps others that play reaches, stand for truths or words. No others mean anything.
    Labels(Vec<i64>),
}

/// A game on a few integers. Its tables come from the rules as they run, and its proof from
/// their definition. Rules that fail call [`raise`](game_core::raise).
pub trait Subject {
    /// What its positions are.
    fn shape(&self) -> Shape;

    /// Its rules as data, or [`Error::NotApplicable`] with what prevents that.
    fn definition(&self) -> Result<Definition, Error>;

    /// Visits the moves of a position, or the options of a heap.
    fn moves(&self, position: &[i64], visit: Visit<'_>);

    /// The outcome for a player who has no move.
    fn end(&self, position: &[i64]) -> Outcome;

    /// Where play begins, if a pattern may have other positions than the natural numbers.
    fn start(&self) -> Option<Vec<Seed>> {
        None
    }

    /// A Python expression for whether a coordinate has the label that this `number` stands for.
    fn label_test(&self, _axis: usize, _number: i64) -> Option<String> {
        None
    }

    /// Whether these numbers are a position.
    fn is_position(&self, numbers: &[i64]) -> bool;

    /// The position that stands for these numbers, if the game joins any.
    fn canonical(&self, _numbers: &[i64]) -> Option<Vec<i64>> {
        None
    }

    /// Does `work`, in which rules that run long should fail with [`Error::NotApplicable`].
    fn briefly(&self, work: &mut dyn FnMut()) {
        work()
    }

    /// How many values of each coordinate a table may have.
    fn longest_side(&self) -> i64 {
        i64::MAX
    }

    /// A formula to prove or refute, in place of a search for one.
    fn claim(&self) -> Option<Claim<'_>> {
        None
    }
}

/// A [`Game`] as a [`Subject`].
pub struct OfGame<'g, G: Game> {
    /// The game.
    pub game: &'g G,
    /// Whether a pattern's positions may be worked out from its start.
    pub follows_start: bool,
    /// See [`Subject::shape`].
    pub shape: Shape,
    /// See [`Subject::definition`].
    pub definition: Result<Definition, Error>,
    /// See [`Subject::longest_side`].
    pub longest_side: i64,
    /// The position that has these numbers, if there is one.
    pub position: fn(&G, &[i64]) -> Option<G::Position>,
    /// Adds the numbers of a position to a list.
    pub numbers: fn(&G::Position, &mut Vec<i64>),
}

impl<G: Game> Subject for OfGame<'_, G> {
    fn shape(&self) -> Shape {
        self.shape.clone()
    }

    fn definition(&self) -> Result<Definition, Error> {
        self.definition.clone()
    }

    fn moves(&self, position: &[i64], visit: Visit<'_>) {
        let width = if self.shape.is_heaps { usize::MAX } else { position.len() };
        let (Some(position), mut to) = ((self.position)(self.game, position), Vec::new()) else {
            return;
        };
        let _: ControlFlow<()> = self.game.moves(&position, |mv| {
            let step = self.game.play(&position, &mv);
            to.clear();
            (self.numbers)(step.next(), &mut to);
            to.truncate(width);
            visit(Edge::new(&to, 0, step.is_again()))
        });
    }

    fn end(&self, position: &[i64]) -> Outcome {
        let position = (self.position)(self.game, position);
        position.map_or(Outcome::Loss, |position| self.game.end(&position).outcome())
    }

    fn start(&self) -> Option<Vec<Seed>> {
        let mut numbers = Vec::new();
        (self.numbers)(&self.game.start(), &mut numbers);
        let seeds = numbers.into_iter().take(self.shape.axes()).map(|own| Seed::Number(own.into()));
        self.follows_start.then(|| seeds.collect())
    }

    fn is_position(&self, numbers: &[i64]) -> bool {
        (self.position)(self.game, numbers).is_some()
    }

    fn longest_side(&self) -> i64 {
        self.longest_side
    }
}
