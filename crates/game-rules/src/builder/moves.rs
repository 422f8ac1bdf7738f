//! The list of a position's moves, while it is being written.

use std::fmt;
use std::marker::PhantomData;

use super::function::Function;
use super::number::{Condition, Node, Number};
use super::numbers::Numbers;
use crate::{Each, Emit, Statement};

/// The most numbers in a move's name.
pub(super) const NUMBERS_A_NAME: usize = 3;

/// The moves of a position of `N` numbers, in a game whose values are `V`.
///
/// The closures that add to it run once, when the rules are built, and not for each position. So
/// Rust's `if` and `for` serve for what is the same in every position, and [`when`](Self::when) and
/// [`for_range`](Self::for_range) for what depends on it.
pub struct Moves<const N: usize, V> {
    pub(super) function: Function,
    pub(super) names: Vec<&'static str>,
    value: PhantomData<V>,
}

impl<const N: usize, V> Moves<N, V> {
    pub(super) fn new(function: Function) -> Self {
        Self { function, names: Vec::new(), value: PhantomData }
    }

    /// Adds a move to the position `to`. It gains nothing and passes the turn, unless its
    /// [`NewMove`] says otherwise.
    pub fn add(&mut self, name: &'static str, to: [Number; N]) -> NewMove<'_, N, V> {
        self.names.push(name);
        let to = to.into_iter().chain([(self.names.len() - 1).into()]).collect();
        NewMove { moves: self, to, gain: 0.into(), again: false.into() }
    }

    /// Has the moves that `then` adds only where `condition` holds.
    pub fn when(&mut self, condition: Condition, then: impl FnOnce(&mut Self)) {
        let (label, outer) = self.function.open();
        self.function.require(condition.into(), label);
        then(self);
        let body = self.function.close(outer);
        self.function.push(Statement::Block(label, body));
    }

    /// Has the moves that `each` adds for every number from `first` to `last`, both included.
    pub fn for_range(
        &mut self,
        first: impl Into<Number>,
        last: impl Into<Number>,
        each: impl FnOnce(Number, &mut Self),
    ) {
        let first = first.into();
        let (count, index) =
            (self.function.atom(last.into() - first + 1), self.function.new_slot());
        let (label, outer) = self.function.open();
        each(Number::of(Node::Slot(index)) + first, self);
        let body = self.function.close(outer);
        self.function.push(Statement::Each(Each { label, index, count, body }));
    }

    /// Has the moves that `each` adds for every one of `numbers`.
    pub fn for_each(&mut self, numbers: &Numbers, each: impl FnOnce(Number, &mut Self)) {
        self.for_range(0, numbers.len() - 1, |index, moves| each(numbers.at(index), moves));
    }
}

impl<const N: usize, V> fmt::Debug for Moves<N, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moves").field("names", &self.names).finish_non_exhaustive()
    }
}

/// A move that has just been [added](Moves::add).
#[derive(Debug)]
pub struct NewMove<'a, const N: usize, V> {
    moves: &'a mut Moves<N, V>,
    /// The next position, the place of the name among the names, and the name's numbers.
    to: Vec<Number>,
    gain: Number,
    again: Condition,
}

impl<const N: usize, V> NewMove<'_, N, V> {
    /// Puts a number after its name, as in `take 3`. A name may have three.
    pub fn number(&mut self, number: impl Into<Number>) -> &mut Self {
        self.to.push(number.into());
        self
    }

    /// Lets the same player move next.
    pub fn again(&mut self) -> &mut Self {
        self.again_if(true.into())
    }

    /// Lets the same player move next where `condition` holds.
    pub fn again_if(&mut self, condition: Condition) -> &mut Self {
        self.again = condition;
        self
    }
}

impl<const N: usize> NewMove<'_, N, i64> {
    /// Sets what the mover gains by it, which may be negative.
    pub fn gain(&mut self, points: impl Into<Number>) -> &mut Self {
        self.gain = points.into();
        self
    }
}

impl<const N: usize, V> Drop for NewMove<'_, N, V> {
    fn drop(&mut self) {
        let function = &mut self.moves.function;
        if self.to.len() > N + 1 + NUMBERS_A_NAME {
            function.refuse("a move's name has over three numbers; join some into one");
        }
        let to = self.to.iter().map(|&number| function.atom(number)).collect();
        let emit = Emit::new(to, function.atom(self.gain), function.atom(self.again.into()));
        function.push(Statement::Emit(emit));
    }
}
