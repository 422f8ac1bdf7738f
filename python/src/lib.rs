//! The native part of the Python package. Read its parts in this order:
//!
//! | Module | Holds |
//! |---|---|
//! | `errors` | how an exception crosses an engine, and what Rust's errors become |
//! | `packed`, `shape`, `key`, `footprint` | a Python position as Rust has it |
//! | `moves`, `choice`, `options`, `rules` | `Move`, and the functions of a game in CPython |
//! | `column`, `tree`, `compiled`, `guard` | the same functions as data, and their comparison with CPython |
//! | `game`, `lean`, `recent`, `watchdog` | a `Game` or a `ScoredGame` as a Rust one |
//! | `heaps`, `grundy` | `Heaps` as a Rust game, and its solvers |
//! | `partizan`, `form` | a sum with parts in which each side has its own moves, and its value |
//! | `provable`, `subject`, `pattern` | both kinds of game as the subject of a pattern, and the pattern that is found |
//! | `sum` | several games side by side, as one |
//! | `describe`, `origin` | those games as entries of the catalogue, beside the built-in ones |
//! | `worker`, `caller` | the thread that owns a solved game: its own or, for a tiny game, the caller's |
//! | `sent`, `crossing`, `session`, `array` | what crosses to that thread, and the questions put to it |
//! | `watch`, `exit` | rules whose data has changed, and rules that still run when Python exits |
//! | `differential`, `command` | `check`, and the command line with its rules files |
#![allow(clippy::needless_pass_by_value, reason = "PyO3 hands arguments over by value")]

mod array;
mod caller;
mod choice;
mod column;
mod command;
mod compiled;
mod crossing;
mod describe;
mod differential;
mod errors;
mod exit;
mod footprint;
mod form;
mod game;
mod grundy;
mod guard;
mod heaps;
mod key;
mod lean;
mod moves;
mod options;
mod origin;
mod packed;
mod partizan;
mod pattern;
mod provable;
mod recent;
mod rules;
mod sent;
mod session;
mod shape;
mod subject;
mod sum;
mod tree;
mod watch;
mod watchdog;
mod worker;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        column::Column,
        command::{run_command, save},
        compiled::Compiled,
        differential::search_inputs,
        exit::{begin_exit, running_threads},
        form::Form,
        moves::{Move, observe_moves},
        pattern::Pattern,
        provable::Function,
        session::Session,
        watch::Watch,
    };
}
