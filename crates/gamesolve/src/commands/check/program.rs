//! Runs the program under test once, and leaves nothing of it behind.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use game_core::{Limits, Meter};
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::failure::Failure;

/// An answer is one word, so a program that prints more than this is stopped.
pub(super) const MOST_OUTPUT: usize = 1 << 16;
const KEPT_ERRORS: usize = 1500;
const POLL: Duration = Duration::from_millis(10);
/// How long a pipe may stay open after its program has gone. Only a process that left its group
/// holds it that long, and what was printed by then is the answer.
const LINGERING: Duration = Duration::from_secs(3);

pub(crate) enum Run {
    Printed(String),
    Flooded,
    /// With the end of its standard error.
    Crashed(ExitStatus, String),
    TimedOut,
}

/// A child in a process group of its own, all of which is killed when this is dropped.
struct Group(Box<dyn ChildWrapper>);

impl Drop for Group {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to stop.
        let _ = self.0.start_kill();
        let _ = self.0.inner_mut().kill();
    }
}

pub(super) fn run(
    program: &[OsString],
    input: String,
    timeout: Duration,
    limits: &Limits,
) -> Result<Run, Failure> {
    let mut meter = Meter::new(limits);
    meter.check()?;
    let (name, arguments) =
        program.split_first().ok_or_else(|| Failure::usage("name the program after --"))?;
    let mut command = CommandWrap::with_new(name, |command| {
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    });
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut group = Group(command.spawn().map_err(|error| {
        Failure::Usage(format!(
            "cannot start {}: {error}; after -- give an executable and its arguments, as in `-- ./solution` or `-- python3 solution.py`",
            name.display()
        ))
    })?);
    let started = Instant::now();

    // A program that never reads its input only makes this write fail.
    let stdin = group.0.stdin().take();
    spawn(move || drop(stdin.map(|mut pipe| pipe.write_all(input.as_bytes()))))?;
    let errors = Pipe::read(group.0.stderr().take(), KEPT_ERRORS)?;
    let output = Pipe::read(group.0.stdout().take(), MOST_OUTPUT + 1)?;

    let mut pause = Duration::from_micros(20);
    let status = loop {
        // A program closes its output as it exits, so that is what is waited for.
        if !output.receive(POLL.min(timeout.saturating_sub(started.elapsed()))) {
            thread::sleep(pause);
            pause = POLL.min(2 * pause);
        }
        let is_late = started.elapsed() >= timeout;
        let status = group
            .0
            .inner_mut()
            .try_wait()
            .map_err(|error| lacking("wait for the program", &error))?;
        if status.is_some() || is_late || output.len() > MOST_OUTPUT {
            break status;
        }
        meter.check()?;
    };
    // Whatever it left running holds the pipes open until now.
    drop(group);
    let printed = output.finish(&mut meter)?;
    Ok(match status {
        _ if output.len() > MOST_OUTPUT => Run::Flooded,
        Some(status) if !status.success() => Run::Crashed(status, errors.finish(&mut meter)?),
        Some(_) => Run::Printed(printed),
        None => Run::TimedOut,
    })
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Failure> {
    let spawned = thread::Builder::new().stack_size(1 << 17).spawn(work);
    spawned.map(drop).map_err(|error| lacking("start a thread", &error))
}

/// The end of what a program has written to a pipe, which a thread of its own keeps empty.
struct Pipe {
    tail: Arc<Mutex<Vec<u8>>>,
    /// Has a message when the tail is full, and is disconnected when the pipe is closed.
    news: Receiver<()>,
}

impl Pipe {
    fn read(pipe: Option<impl Read + Send + 'static>, kept: usize) -> Result<Self, Failure> {
        let tail = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&tail);
        let (sender, news) = mpsc::sync_channel(1);
        spawn(move || {
            let Some(mut pipe) = pipe else { return };
            let mut chunk = [0; 4096];
            while let (Ok(len @ 1..), Ok(mut tail)) = (pipe.read(&mut chunk), shared.lock()) {
                tail.extend_from_slice(&chunk[..len]);
                if let Some(surplus) = tail.len().checked_sub(kept) {
                    tail.drain(..surplus);
                    let _ = sender.try_send(());
                }
            }
        })?;
        Ok(Self { tail, news })
    }

    fn len(&self) -> usize {
        self.tail.lock().map_or(0, |tail| tail.len())
    }

    /// Waits for news, and says whether the pipe is still open.
    fn receive(&self, wait: Duration) -> bool {
        self.news.recv_timeout(wait) != Err(RecvTimeoutError::Disconnected)
    }

    /// What was written, once the reader has caught up with a program that has gone.
    fn finish(&self, meter: &mut Meter) -> Result<String, Failure> {
        let started = Instant::now();
        while self.receive(POLL) && started.elapsed() < LINGERING {
            meter.check()?;
        }
        Ok(self
            .tail
            .lock()
            .map(|tail| String::from_utf8_lossy(&tail).trim().to_owned())
            .unwrap_or_default())
    }
}

fn lacking(what: &str, error: &io::Error) -> Failure {
    Failure::Limit(format!("cannot {what}: {error}; try fewer --threads"))
}

#[test]
fn a_reader_that_lags_still_gets_the_answer() {
    struct Lagging(&'static [u8]);

    impl Read for Lagging {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            thread::sleep(Duration::from_millis(300));
            self.0.read(buffer)
        }
    }

    let pipe = Pipe::read(Some(Lagging(b"42\n")), MOST_OUTPUT).unwrap();
    assert_eq!(pipe.finish(&mut Meter::new(&Limits::new())).unwrap(), "42");
}
