//! The time that one solver takes.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::Verdict;
use crate::words::seconds;
use crate::{Cancel, Error, Limits, Meter};

/// A solver's progress says little about its finish before it has run this long.
const BEFORE_PROJECTING: Duration = Duration::from_millis(250);
/// A quick solver is repeated for this long, up to `MOST_SAMPLES` times.
const SAMPLING: Duration = Duration::from_millis(300);
const MOST_SAMPLES: usize = 201;

/// The value with the median seconds to find it; or the error, with its reason in words.
///
/// A solver whose progress says that it will overrun its `allowance` is stopped early.
pub(super) fn time(
    solve: &dyn Fn(&Limits) -> Result<Verdict, Error>,
    given: &Limits,
    allowance: Option<Duration>,
    repeats: bool,
) -> Result<(Verdict, f64), (Error, String)> {
    let projection = Arc::new(OnceLock::new());
    let limits = allowance.map_or_else(|| given.clone(), |time| within(given, time, &projection));
    let is_cancelled = || Meter::new(given).check() == Err(Error::Cancelled);
    let explain = |cause: Error| {
        let allowed = seconds(allowance.unwrap_or_default().as_secs_f64());
        match (projection.get(), cause) {
            (Some(&needed), _) if !is_cancelled() => (
                Error::TimeLimit,
                format!("would take about {}, and has {allowed}", seconds(needed)),
            ),
            (_, Error::TimeLimit) if allowance.is_some() => {
                (Error::TimeLimit, format!("did not finish in {allowed}"))
            }
            (_, cause) => (cause.clone(), cause.to_string()),
        }
    };
    let sample = || {
        let started = Instant::now();
        solve(&limits).map(|verdict| (verdict, started.elapsed().as_secs_f64()))
    };

    let started = Instant::now();
    let sampling = allowance.map_or(SAMPLING, |allowance| SAMPLING.min(allowance / 2));
    let (verdict, first) = sample().map_err(explain)?;
    let mut samples = vec![first];
    while repeats && started.elapsed() < sampling && samples.len() < MOST_SAMPLES {
        match sample() {
            Ok((_, seconds)) => samples.push(seconds),
            Err(_) if is_cancelled() => return Err(explain(Error::Cancelled)),
            Err(_) => break,
        }
    }
    samples.sort_unstable_by(f64::total_cmp);
    Ok((verdict, samples[(samples.len() - 1) / 2]))
}

/// Limits that stop a solver after `time`, or once its `projection` in seconds is far past that.
fn within(given: &Limits, time: Duration, projection: &Arc<OnceLock<f64>>) -> Limits {
    let (too_slow, projection, shown) = (Cancel::new(), Arc::clone(projection), given.clone());
    given.clone().time(time).cancel(&too_slow).progress(move |progress| {
        shown.report(progress);
        let (Some(total), done @ 1..) = (progress.total(), progress.done()) else { return };
        let seconds = progress.elapsed().as_secs_f64() * total as f64 / done as f64;
        // Early progress is the slowest, so only a clear overrun counts.
        if progress.elapsed() >= BEFORE_PROJECTING && seconds > 3.0 * time.as_secs_f64() {
            projection.get_or_init(|| seconds);
            too_slow.cancel();
        }
    })
}
