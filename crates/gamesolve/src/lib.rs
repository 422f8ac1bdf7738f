//! The `gamesolve` command line, as a library.
//!
//! Give an [`App`] one [`Description`] of your game, and your program has `solve`, `compare`,
//! `graph`, `play` and `check` for it. The built-in games come in by the same door.
//!
//! ```no_run
//! use coins::take_left::{self, TakeLeft};
//! use gamesolve::{App, Description};
//!
//! fn main() -> std::process::ExitCode {
//!     let game = Description::new("row", "Take one or two coins", |coins, _| Ok(TakeLeft::new(coins)?))
//!         .solver("dp", take_left::dp_margin)
//!         .sweep()
//!         .move_name(|_, take| format!("take {take}"));
//!     App::new("my-games").game(game).run()
//! }
//! ```

mod app;
mod commands;
mod description;
mod drawing;
mod failure;
mod games;
mod input;
mod job;
mod output;
mod supervisor;
mod words;

pub use app::App;
pub use description::{BuildError, Description, Flag, Flags, Verdict};
pub use game_core;
pub use input::Input;
