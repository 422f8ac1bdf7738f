//! Games by name.

use crate::{Entry, games};

/// Games by name, in the order in which they were added.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Catalog {
    entries: Vec<Entry>,
}

impl Catalog {
    /// A catalogue with no games yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// All the built-in games.
    pub fn builtin() -> Self {
        Self { entries: games::all() }
    }

    /// Adds a game's [`Description`](crate::Description), in place of any that has the same name.
    pub fn game(mut self, game: impl Into<Entry>) -> Self {
        let entry = game.into();
        self.entries.retain(|old| old.name() != entry.name());
        self.entries.push(entry);
        self
    }

    /// The game with this name or, failing that, this alias.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        let has_alias = |entry: &&Entry| entry.aliases().iter().any(|alias| alias == name);
        let named = self.entries.iter().find(|entry| entry.name() == name);
        named.or_else(|| self.entries.iter().find(has_alias))
    }

    /// Every game.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }
}
