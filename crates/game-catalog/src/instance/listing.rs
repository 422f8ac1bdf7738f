//! Every position of a game, with its value.

use std::fmt;

use game_core::Game;

use super::any::AnyPosition;
use crate::{Description, Worth};

/// A position with its value, as [`Instance::for_each_position`](crate::Instance::for_each_position) visits it.
pub struct Listed<'a> {
    pub(super) position: &'a dyn Nameable,
    pub(super) value: Worth,
    pub(super) distance: Option<u64>,
    pub(super) grundy: Option<u64>,
}

/// Most visitors only count, so a position is put into words only when that is asked for.
pub(super) trait Nameable {
    fn name(&self) -> String;
    fn line(&self) -> Option<String>;
    fn coordinates(&self) -> Option<Vec<i128>>;
    fn untyped(&self) -> AnyPosition;
}

impl<G: Game + 'static> Nameable for (&Description<G>, &G, &G::Position) {
    fn name(&self) -> String {
        (self.0.position_name)(self.1, self.2)
    }

    fn line(&self) -> Option<String> {
        Some(self.0.position_line.as_ref()?(self.1, self.2))
    }

    fn coordinates(&self) -> Option<Vec<i128>> {
        Some(self.0.coordinates.as_ref()?(self.1, self.2))
    }

    fn untyped(&self) -> AnyPosition {
        AnyPosition::new(self.2.clone())
    }
}

impl Listed<'_> {
    /// Its value for the mover.
    pub fn value(&self) -> Worth {
        self.value
    }

    /// The plies to the end, if they are [measured](crate::Instance::measure_distances).
    pub fn distance(&self) -> Option<u64> {
        self.distance
    }

    /// Its Grundy value, if those are [measured](crate::Instance::measure_grundy_values).
    pub fn grundy(&self) -> Option<u64> {
        self.grundy
    }

    /// The position in words.
    pub fn name(&self) -> String {
        self.position.name()
    }

    /// The position on one line.
    pub fn name_on_a_line(&self) -> String {
        let name = self.position.line().unwrap_or_else(|| self.name());
        if name.contains('\n') { name.lines().collect::<Vec<_>>().join("; ") } else { name }
    }

    /// The position as numbers, if the game has [coordinates](Description::coordinates).
    pub fn coordinates(&self) -> Option<Vec<i128>> {
        self.position.coordinates()
    }

    /// The position, for further questions.
    pub fn position(&self) -> AnyPosition {
        self.position.untyped()
    }
}

impl fmt::Debug for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listed")
            .field("name", &self.name())
            .field("value", &self.value)
            .finish_non_exhaustive()
    }
}
