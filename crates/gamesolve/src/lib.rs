//! The `gamesolve` command line, as a library.
//!
//! Give an [`App`] one [`Description`] of your game, and your program has `solve`, `compare`,
//! `positions`, `graph`, `play` and `check` for it. The built-in games come in by the same door.
//!
//! [`Description::tiers`] adds `--table`. The default feature `cluster` then adds `--hosts`, for
//! several machines.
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
mod drawing;
#[doc(hidden)]
pub mod embedding;
mod failure;
mod input;
mod program;
mod run;

pub use app::App;
pub use game_catalog::{BuildError, Description, Flag, Flags, Input};
pub use {game_catalog, game_core};
