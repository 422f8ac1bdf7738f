//! Positions and moves without their types.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use game_core::{Error, Position};

use crate::Worth;

/// A position without its type. It means something only to the [`Instance`](crate::Instance) that it came from.
#[derive(Clone, Debug)]
pub struct AnyPosition(Rc<dyn Hashable>);

trait Hashable: Any + Debug {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<P: Position + 'static> Hashable for P {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl PartialEq for AnyPosition {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}

impl Eq for AnyPosition {}

impl Hash for AnyPosition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (*self.0).feed(hasher);
    }
}

impl AnyPosition {
    /// A position for an instance whose type the caller knows.
    pub fn new(position: impl Position + 'static) -> Self {
        Self(Rc::new(position))
    }

    /// The position itself, if it is a `P`.
    pub fn downcast_ref<P: 'static>(&self) -> Option<&P> {
        self.typed().ok()
    }

    pub(super) fn typed<P: 'static>(&self) -> Result<&P, Error> {
        typed(&*self.0)
    }
}

fn typed<T: 'static>(value: &dyn Any) -> Result<&T, Error> {
    let foreign = || Error::invalid_input("this position or move is another game's");
    value.downcast_ref().ok_or_else(foreign)
}

/// A move without its type. It means something only in the position that it came from.
#[derive(Clone)]
pub struct AnyMove {
    name: String,
    mv: Rc<dyn Any>,
}

impl AnyMove {
    pub(super) fn new(name: String, mv: impl Any) -> Self {
        Self { name, mv: Rc::new(mv) }
    }

    pub(super) fn typed<M: 'static>(&self) -> Result<&M, Error> {
        typed(&*self.mv)
    }

    /// What players type for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The move itself, if it is an `M`.
    pub fn downcast_ref<M: 'static>(&self) -> Option<&M> {
        self.mv.downcast_ref()
    }
}

impl Debug for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyMove").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a move leads to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// The next position.
    pub next: AnyPosition,
    /// What the mover gains.
    pub gain: Worth,
    /// Whether the same player moves next.
    pub is_again: bool,
}
