//! The native part of the Python package. Read its parts in this order:
//!
//! | Module | Holds |
//! |---|---|
//! | `errors` | how an exception crosses an engine, and what Rust's errors become |
//! | `key`, `moves`, `options` | a Python position, a `Move` and a heap's options, as Rust has them |
//! | `rules`, `grid`, `heaps` | the three ways in which Python's rules are a `Game` |
//! | `compiled`, `table`, `reach` | lowered rules, the solver of a grid, and whether a table of all positions pays |
//! | `describe`, `origin` | those games as entries of the catalogue, beside the built-in ones |
//! | `worker`, `crossing`, `session` | the thread that owns a solved game, what crosses to it, and the questions put to it |
//! | `watch`, `exit` | rules whose data has changed, and rules that still run when Python exits |
//! | `differential`, `command` | `check`, and the command line with its rules files |

mod command;
mod compiled;
mod crossing;
mod describe;
mod differential;
mod errors;
mod exit;
mod grid;
mod heaps;
mod key;
mod moves;
mod options;
mod origin;
mod reach;
mod rules;
mod session;
mod table;
mod watch;
mod worker;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        command::{run_command, save},
        compiled::{Column, Compiled},
        differential::search_rows,
        exit::{begin_exit, running_threads},
        moves::{Move, observe_moves},
        session::Session,
        watch::Watch,
    };
}
