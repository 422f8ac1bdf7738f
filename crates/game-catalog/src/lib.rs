//! Games by name, for any front end.
//!
//! A [`Description`] says how to build a game from input and [`Flag`]s, what to call its moves, and
//! which solvers it has. A [`Catalog`] holds descriptions without their types, each as an
//! [`Entry`]. An entry builds an [`Instance`], which owns a game and its solution, and answers
//! with owned reports. Nothing here reads arguments or input files, or prints;
//! [`Entry::build_with_table`] keeps the answers in a folder.
//!
//! ```
//! use game_catalog::{Catalog, InputData, Question};
//! use game_core::Limits;
//!
//! let catalog = Catalog::builtin();
//! let line = catalog.get("line").unwrap();
//! let mut flags = line.default_flags();
//! flags.set("take", "1..3")?;
//!
//! let mut instance = line.build(InputData::Coins(vec![1, 2, 3, 7]), &flags, &Limits::new())?;
//! let report = instance.solve(&Question::new())?;
//! assert_eq!(report.margin, Some(-1));
//! assert_eq!(report.best_moves[0].name, "left 3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalog;
mod description;
mod entry;
mod error;
mod games;
mod instance;
mod outline;
mod reports;
mod storage;
#[doc(hidden)]
pub mod text;

pub use catalog::Catalog;
pub use description::{Description, Flag, Flags, Input, InputData, InputKind};
pub use entry::Entry;
pub use error::{BuildError, Error, FlagError};
pub use instance::{AnyMove, AnyPosition, Instance, LineKind, Listed, Played, Question};
pub use reports::{
    Diagram, Figure, Line, MoveEdge, MoveValue, NamedMove, PositionBox, Report, Totals, Turn,
    Winner, Worth,
};
pub use storage::Storage;
#[doc(hidden)]
pub use {instance::PatternReport, outline::Outline};
