//! What a solver answers, and how it goes about that.

bitflags::bitflags! {
    /// What a solver declares that it can answer, or what a question needs of one.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Abilities: u8 {
        /// It values any position, and so gives moves. Without this it values only the start.
        const MOVES = 1;
        /// It solves a win/lose game in which play can return to a position, or never end.
        const CYCLES = 1 << 1;
        /// It measures [distances](crate::Solution::distance).
        const DISTANCES = 1 << 2;
        /// It finds [Grundy values](crate::Solution::grundy_of).
        const GRUNDY = 1 << 3;
        /// It values every position on its way to the start's value, and so suits a list of them.
        const EVERY_POSITION = 1 << 4;
        /// Its list is of the cells of a grid, whether or not play reaches them.
        const GRID = 1 << 5;
        /// Its games must end, so any winning move will do, and none is tested for leading back.
        const ENDING = 1 << 6;
    }
}

/// How a solver works, which tells the [`Planner`](crate::Planner) when to run it.
///
/// All but a hand-written one are *engines*: they run the rules, and report an overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// It is written for one game, which must end. Its arithmetic may wrap.
    HandWritten,
    /// It cannot know its size before it starts.
    Search,
    /// It knows its size before it starts.
    Table,
    /// A table that must first find which cells play reaches. The later solvers take turns with it meanwhile.
    GrowingTable,
    /// It works on disk, down the tiers of a game that must end.
    Tiers,
    /// Preparing it seeks a proof about all positions, which may take long and come to nothing.
    /// The planner tries that only where the other solvers would take long too.
    Proof,
    /// The same, where the other solvers must not try first: they might never finish listing the
    /// moves of the start.
    UrgentProof,
}

impl Method {
    /// Whether it seeks a proof.
    pub fn is_proof(self) -> bool {
        matches!(self, Self::Proof | Self::UrgentProof)
    }
}

/// A number that a position of a win/lose game has beside its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The plies of the fastest win against the slowest loss.
    Distance,
    /// The Grundy value.
    Grundy,
}

impl Measure {
    pub(crate) fn ability(self) -> Abilities {
        match self {
            Self::Distance => Abilities::DISTANCES,
            Self::Grundy => Abilities::GRUNDY,
        }
    }
}

/// How much work a [`Measure`] is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// None by another solver than the one that found the value.
    AtHand,
    /// So little that nobody notices it.
    Unnoticed,
    /// A wait of seconds. If that is enough, each later list of positions has the measure too.
    ForLists,
    /// All that the limits allow.
    Any,
}
