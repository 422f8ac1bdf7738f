//! The ways to run rules.

/// How rules are run. Anything but `Fastest` is for tests, which compare the ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// Whichever is expected to be quickest.
    #[default]
    Fastest,
    /// The interpreter, one position at a time.
    Interpreter,
    /// Vector passes, where the rules allow them.
    Vectors,
    /// Native code from the first position on, where the host has it.
    Native,
    /// Ranges of moves in one step, however short they are. The other ways never use them.
    Ranges,
}
