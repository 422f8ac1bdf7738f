//! What a solver can do.

bitflags::bitflags! {
    /// What a solver declares that it can do, or what a question needs of one.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Abilities: u16 {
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
        /// It knows its size before it starts, as a table does and a search does not.
        const KNOWN_SIZE = 1 << 6;
        /// It runs the rules, and reports an overflow, where a hand-written solver may wrap.
        const ENGINE = 1 << 7;
        /// Preparing it is a search for a proof about all positions, which may take long and come
        /// to nothing. The planner tries that only where the other solvers would take long too.
        const PROOF = 1 << 8;
    }
}
