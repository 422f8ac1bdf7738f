//! What a running command has around it: limits, a progress bar and the output.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::Args;
use game_core::{Cancel, Limits, Progress};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::failure::Failure;

/// The flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Output and limits", about = None, long_about = None)]
pub(crate) struct CommonArgs {
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Use at most this many threads [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Use at most this much memory, such as 2GiB [default: most of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Stop after this long, such as 30s or 5m
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
}

fn parse_size(text: &str) -> Result<u64, String> {
    match text.parse::<ByteSize>() {
        Ok(size) if text.ends_with(char::is_alphabetic) => Ok(size.as_u64()),
        _ => Err("write a number and a unit, such as 256MiB or 2GiB".into()),
    }
}

pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text)
        .map_err(|_| "write a number and a unit, such as 500ms, 30s or 5m".into())
}

/// The limit that was `given`, or four fifths of what the machine and its container have free;
/// and in either case no more than `ulimit -v` allows.
fn memory_limit(given: Option<u64>) -> u64 {
    let free = || {
        let mut system = sysinfo::System::new().ok()?;
        system.refresh_memory();
        let container =
            system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        let known = [Some(system.available_memory()), container].into_iter().flatten();
        known.filter(|&bytes| bytes > 0).min().map(|bytes| bytes / 5 * 4)
    };
    #[cfg(unix)]
    let address_space = rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    let address_space: Option<u64> = None;
    // Stacks and the allocator's arenas take address space long before they take memory.
    let usable =
        address_space.map(|bytes| (bytes.saturating_sub(256 << 20) / 5 * 4).max(bytes / 16));
    given.or_else(free).into_iter().chain(usable).min().unwrap_or(u64::MAX)
}

pub(crate) struct Job {
    pub(crate) json: bool,
    pub(crate) cancel: Cancel,
    pub(crate) deadline: Option<Instant>,
    pub(crate) limits: Limits,
    pub(crate) bar: Arc<Bar>,
    /// Set while a stopped command is saying how far it got, which is worth waiting for.
    winding_up: AtomicBool,
}

impl Job {
    /// An `interactive` job has its time limit for each question, since people think slowly.
    pub(crate) fn new(args: &CommonArgs, interactive: bool) -> Self {
        let (cancel, bar) = (Cancel::new(), Arc::new(Bar::new()));
        let shown = Arc::clone(&bar);
        let mut limits = Limits::new()
            .memory(memory_limit(args.memory_limit))
            .cancel(&cancel)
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
        Self { json: args.json, cancel, deadline, limits, bar, winding_up: AtomicBool::new(false) }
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

/// A progress bar that appears, on a terminal only, once a job has run for a second.
pub(crate) struct Bar {
    started: Instant,
    label: Mutex<String>,
    shown: Mutex<Option<ProgressBar>>,
}

impl Bar {
    fn new() -> Self {
        Self { started: Instant::now(), label: Mutex::default(), shown: Mutex::default() }
    }

    /// Names the work that the bar shows from now on.
    pub(crate) fn label(&self, label: &str) {
        if let Ok(mut current) = self.label.lock() {
            label.clone_into(&mut current);
        }
    }

    pub(crate) fn show(&self, progress: &Progress) {
        self.show_count(progress.done(), progress.total());
    }

    pub(crate) fn show_count(&self, done: u64, total: Option<u64>) {
        if self.started.elapsed() < Duration::from_secs(1) {
            return;
        }
        let (Ok(label), Ok(mut shown)) = (self.label.lock(), self.shown.lock()) else { return };
        let total = total.filter(|&total| done <= total);
        let template = match total {
            Some(_) => "{prefix} [{bar:30}] {percent}% {msg}",
            None => "{prefix} {spinner} {msg}",
        };
        let Ok(style) = ProgressStyle::with_template(template) else { return };
        let bar = shown.get_or_insert_with(|| ProgressBar::new(0));
        bar.set_style(style.progress_chars("=> "));
        bar.update(|state| {
            state.set_len(total.unwrap_or(done));
            state.set_pos(done);
        });
        bar.set_prefix(label.clone());
        let count = if done > 0 { format!("{}, ", HumanCount(done)) } else { String::new() };
        bar.set_message(format!("{count}{} s", self.started.elapsed().as_secs()));
    }

    pub(crate) fn clear(&self) {
        if let Some(bar) = self.shown.lock().ok().and_then(|mut shown| shown.take()) {
            bar.finish_and_clear();
        }
    }
}
