//! What a running command has around it: limits, a progress bar and the output.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use game_core::{Cancel, Limits};
use serde::Serialize;

use super::bar::Bar;
use super::drafts::Drafts;
use super::inputs::{FilesRead, Inputs};
use super::{CommonArgs, memory};
use crate::failure::Failure;

pub(crate) struct Job {
    pub(crate) json: bool,
    pub(crate) cancel: Cancel,
    pub(crate) deadline: Option<Instant>,
    pub(crate) limits: Limits,
    pub(crate) bar: Arc<Bar>,
    pub(crate) inputs: Inputs,
    pub(crate) drafts: Drafts,
    /// What `--memory-limit` says, which the whole process is held to.
    pub(super) given_memory: Option<u64>,
    /// Set while a stopped command is saying how far it got, which is worth waiting for.
    winding_up: AtomicBool,
    /// Set by a command that solves one game, until it has said what prevents a pattern.
    tells_obstacle: AtomicBool,
}

impl Job {
    /// An `interactive` job has its time limit for each question, since people think slowly.
    pub(crate) fn new(args: &CommonArgs, interactive: bool, files_read: FilesRead) -> Self {
        let (cancel, bar) = (Cancel::new(), Arc::new(Bar::new()));
        let shown = Arc::clone(&bar);
        let mut limits = Limits::new()
            .memory(memory::limit(args.memory_limit))
            .cancel(&cancel)
            .keeping_obstacle()
            .progress(move |progress| shown.show(progress));
        let deadline = args
            .time_limit
            .filter(|_| !interactive)
            .and_then(|time| Instant::now().checked_add(time));
        if let Some(deadline) = deadline {
            limits = limits.deadline(deadline);
        } else if let Some(time) = args.time_limit {
            limits = limits.time(time);
        }
        Self {
            json: args.json,
            cancel,
            deadline,
            limits,
            bar,
            inputs: Inputs::new(files_read),
            drafts: Drafts::default(),
            given_memory: args.memory_limit,
            winding_up: AtomicBool::new(false),
            tells_obstacle: AtomicBool::new(false),
        }
    }

    /// Gives the output files their content.
    pub(crate) fn publish(&self) -> Result<(), Failure> {
        // The game may have read more files since the outputs were named.
        self.drafts.publish(|target| self.inputs.refuse_as_output(target))
    }

    pub(crate) fn tell_obstacle(&self) {
        self.tells_obstacle.store(true, Ordering::Relaxed);
    }

    /// Says what prevents a pattern, once. Unless the command `has_failed`, that must be final.
    pub(crate) fn note_obstacle(&self, has_failed: bool) {
        if let Some(obstacle) = self.limits.obstacle().filter(|own| own.is_final || has_failed)
            && self.tells_obstacle.swap(false, Ordering::Relaxed)
        {
            self.note(format_args!(
                "{}: {}",
                if has_failed { "note" } else { "warning" },
                obstacle.text
            ));
        }
    }

    pub(crate) fn set_winding_up(&self, winding_up: bool) {
        self.winding_up.store(winding_up, Ordering::Relaxed);
    }

    pub(crate) fn is_winding_up(&self) -> bool {
        self.winding_up.load(Ordering::Relaxed)
    }

    /// Says something on standard error.
    pub(crate) fn note(&self, message: impl Display) {
        self.bar.clear();
        // There is nowhere left to report a failure to write here.
        let _ = writeln!(io::stderr(), "{message}");
    }

    pub(crate) fn print(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.bar.clear();
        self.print_beside_bar(write)
    }

    /// Like `print`, for output that comes while the work goes on.
    pub(crate) fn print_beside_bar(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        if io::stdout().is_terminal() {
            self.bar.clear();
        }
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out)?;
        Ok(out.flush()?)
    }

    /// Prints `report` as JSON or, by `text`, for people.
    pub(crate) fn report(
        &self,
        report: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.print(|out| if self.json { write_json(out, report) } else { text(out) })
    }
}

pub(crate) fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
