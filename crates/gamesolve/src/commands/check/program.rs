//! Runs the program under test once, and leaves nothing of it behind.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use game_core::{Limits, Meter};
use wait_timeout::ChildExt;

use crate::failure::Failure;

/// An answer is one word, so a program that prints more than this is stopped.
pub(super) const MOST_OUTPUT: u64 = 1 << 16;
const KEPT_ERRORS: usize = 1500;
const POLL: Duration = Duration::from_millis(20);

pub(super) enum Run {
    Printed(String),
    Flooded,
    /// With the end of its standard error.
    Crashed(ExitStatus, String),
    TimedOut,
}

/// A child in a process group of its own, all of which is killed when this is dropped.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to stop.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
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
    let mut command = Command::new(name);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut group = Group(command.spawn().map_err(|error| {
        Failure::Usage(format!(
            "cannot start {}: {error}; after -- give an executable and its arguments, as in `-- ./solution` or `-- python3 solution.py`",
            name.display()
        ))
    })?);
    let started = Instant::now();

    // A program that never reads its input only makes this write fail.
    serve(group.0.stdin.take(), move |mut pipe| drop(pipe.write_all(input.as_bytes())))?;
    let errors = serve(group.0.stderr.take(), read_tail)?;
    let output = serve(group.0.stdout.take(), |pipe| {
        let mut output = Vec::new();
        let _ = pipe.take(MOST_OUTPUT + 1).read_to_end(&mut output);
        output
    })?;

    let mut printed = None;
    let is_flood = |printed: &Option<Vec<u8>>| {
        printed.as_ref().is_some_and(|bytes| bytes.len() as u64 > MOST_OUTPUT)
    };
    let status = loop {
        let wait = POLL.min(timeout.saturating_sub(started.elapsed()));
        let status =
            group.0.wait_timeout(wait).map_err(|error| lacking("wait for the program", &error))?;
        printed = printed.or_else(|| output.try_recv().ok());
        if status.is_some() || is_flood(&printed) || started.elapsed() >= timeout {
            break status;
        }
        meter.check()?;
    };
    // Whatever it left running holds the pipes open until now.
    drop(group);
    let printed = printed.or_else(|| output.recv_timeout(10 * POLL).ok());
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    Ok(match (status, &printed) {
        _ if is_flood(&printed) => Run::Flooded,
        (Some(status), _) if !status.success() => {
            Run::Crashed(status, text(&errors.recv_timeout(10 * POLL).unwrap_or_default()))
        }
        (Some(_), Some(bytes)) => Run::Printed(text(bytes)),
        _ => Run::TimedOut,
    })
}

/// Works a pipe on a thread of its own, which ends when the pipe's other end closes.
fn serve<P: Send + 'static, T: Send + 'static>(
    pipe: Option<P>,
    work: impl FnOnce(P) -> T + Send + 'static,
) -> Result<Receiver<T>, Failure> {
    let (sender, receiver) = mpsc::channel();
    let spawned = thread::Builder::new()
        .stack_size(1 << 17)
        .spawn(move || pipe.map(|pipe| sender.send(work(pipe)).is_ok()));
    spawned.map(|_| receiver).map_err(|error| lacking("start a thread", &error))
}

fn read_tail(mut pipe: impl Read) -> Vec<u8> {
    let (mut tail, mut chunk) = (Vec::new(), [0; 4096]);
    while let Ok(len @ 1..) = pipe.read(&mut chunk) {
        tail.extend_from_slice(&chunk[..len]);
        tail.drain(..tail.len().saturating_sub(KEPT_ERRORS));
    }
    tail
}

fn lacking(what: &str, error: &io::Error) -> Failure {
    Failure::Limit(format!("cannot {what}: {error}; try fewer --threads"))
}
