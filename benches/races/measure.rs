//! How one race is measured.
//!
//! Each entrant first runs once in a process of its own, which gives its peak memory and shows
//! whether it finishes. Those that are quick then take turns in this process, so that a noisy
//! moment hits all alike, and each gets its median.

use std::io::read_to_string;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use benches::{Runner, Workload};
use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(90);
/// An entrant slower than this keeps the time of its one run.
const REPEATED_BELOW: f64 = 6.0;
const ROUNDS_FOR: Duration = Duration::from_secs(2);
const FEWEST_ROUNDS: usize = 5;

pub(crate) struct Measured {
    pub(crate) answer: Option<i64>,
    pub(crate) seconds: f64,
    /// The time in each round, if it took part in rounds.
    pub(crate) samples: Vec<f64>,
    /// Beyond what the process held with its input built; `None` except on Linux.
    pub(crate) peak_bytes: Option<u64>,
}

pub(crate) fn race(index: usize, race: &Workload) -> Vec<Result<Measured, String>> {
    let mut results: Vec<_> = race
        .entrants
        .iter()
        .enumerate()
        .map(|(entrant, own)| {
            own.prepare
                .as_ref()
                .map_err(|&reason| reason.to_owned())
                .and_then(|_| in_child(index, entrant))
        })
        .collect();
    let repeated = race.entrants.iter().zip(&mut results).filter_map(|(entrant, result)| {
        let measured = result.as_mut().ok().filter(|measured| measured.seconds < REPEATED_BELOW)?;
        Some((entrant.prepare.as_ref().ok()?(), measured, Vec::new()))
    });
    let (mut repeated, started, mut rounds): (Vec<_>, _, _) =
        (repeated.collect(), Instant::now(), 0);
    while !repeated.is_empty() && (rounds < FEWEST_ROUNDS || started.elapsed() < ROUNDS_FOR) {
        for (runner, measured, samples) in &mut repeated {
            let batch = (0.005 / measured.seconds).ceil() as u32;
            samples.push((0..batch).map(|_| timed(runner).1).sum::<f64>() / f64::from(batch));
        }
        rounds += 1;
    }
    for (_, measured, samples) in repeated {
        measured.seconds = quartiles(&samples)[1];
        measured.samples = samples;
    }
    results
}

/// The lower quartile, the median and the upper quartile.
pub(crate) fn quartiles(numbers: &[f64]) -> [f64; 3] {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| {
        let place = (sorted.len() - 1) as f64 * f64::from(quarter) / 4.0;
        f64::midpoint(sorted[place.floor() as usize], sorted[place.ceil() as usize])
    })
}

fn timed(runner: &Runner) -> (Option<i64>, f64) {
    let started = Instant::now();
    (runner(), started.elapsed().as_secs_f64())
}

pub(crate) fn this_program() -> Command {
    Command::new(std::env::current_exe().expect("the program has a path"))
}

fn in_child(race: usize, entrant: usize) -> Result<Measured, String> {
    let arguments = ["--entrant".into(), race.to_string(), entrant.to_string()];
    let mut child =
        this_program().args(arguments).stdout(Stdio::piped()).spawn().expect("the program starts");
    let status = child.wait_timeout(PATIENCE).expect("the child can be waited for");
    let _ = child.kill();
    let _ = child.wait();
    assert!(
        status.ok_or(format!("did not finish in {} s", PATIENCE.as_secs()))?.success(),
        "an entrant failed"
    );
    let output = child.stdout.take().and_then(|pipe| read_to_string(pipe).ok()).unwrap_or_default();
    let [answer, seconds, peak] = output.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("the child printed {output:?}")
    };
    Ok(Measured {
        answer: answer.parse().ok(),
        seconds: seconds.parse().expect("a time"),
        samples: Vec::new(),
        peak_bytes: peak.parse().ok(),
    })
}

pub(crate) fn run_if_child(arguments: &[String]) -> bool {
    let [flag, race, entrant] = arguments else { return false };
    let (true, Ok(race), Ok(entrant)) =
        (flag == "--entrant", race.parse::<usize>(), entrant.parse::<usize>())
    else {
        return false;
    };
    let runner =
        benches::races()[race].entrants[entrant].prepare.as_ref().expect("it takes part")();
    let before = memory_status("RssAnon:");
    let (answer, seconds) = timed(&runner);
    // Pages of the program itself, read in meanwhile, are not the solver's memory.
    let code = memory_status("RssFile:").unwrap_or(0);
    let peak = memory_status("VmHWM:")
        .zip(before)
        .map(|(peak, anonymous)| peak.saturating_sub(anonymous + code));
    let word = |number: Option<i128>| number.map_or("none".into(), |number| number.to_string());
    println!("{} {seconds} {}", word(answer.map(i128::from)), word(peak.map(i128::from)));
    true
}

/// A field of Linux's `/proc/self/status`, in bytes.
pub(crate) fn memory_status(field: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

pub(crate) fn time(seconds: f64) -> String {
    let (amount, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{amount:.*} {unit}", 2_usize.saturating_sub(amount.log10() as usize))
}

pub(crate) fn memory(bytes: Option<u64>) -> String {
    bytes.map_or("unknown".into(), |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)))
}
