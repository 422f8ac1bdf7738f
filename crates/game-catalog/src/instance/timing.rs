//! The time that one solver takes.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use game_core::{Cancel, Error, Meter, Progress, catch};

use super::handle::{BUILT_IN, Instance};
use crate::{Worth, text};

/// A solver's progress says little about its finish before it has run this long.
const BEFORE_PROJECTING: Duration = Duration::from_millis(250);
/// A quick solver is repeated for this long, up to `MOST_SAMPLES` times.
const SAMPLING: Duration = Duration::from_millis(300);
const MOST_SAMPLES: usize = 201;

/// What [`Instance::time`] measured.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// The value of the start.
    pub value: Worth,
    /// The median time to find it.
    pub seconds: f64,
}

/// Why [`Instance::time`] has no time for a solver.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Skip {
    /// The solver's error.
    pub cause: Error,
    /// The same in words, with the time that it had and would need.
    pub reason: String,
}

impl Skip {
    /// Whether the solver does not cover these rules, however long it is given.
    pub fn is_unsuited(&self) -> bool {
        self.cause.is_unsuited()
    }
}

impl Instance {
    /// Times `solver` on the value alone, repeating it if it is quick.
    ///
    /// A solver whose progress, which goes to `show`, says that it will overrun its `allowance` is
    /// stopped early.
    pub fn time(
        &self,
        solver: &str,
        allowance: Option<Duration>,
        show: impl Fn(&Progress) + Send + Sync + 'static,
    ) -> Result<Timing, Skip> {
        let game = self.game();
        let too_slow = Cancel::new();
        let projection = Arc::new(OnceLock::new());
        let mut limits = game.limits().clone();
        if let Some(allowance) = allowance {
            let projection = Arc::clone(&projection);
            limits = limits.time(allowance).cancel(&too_slow).progress(move |progress| {
                show(progress);
                let (Some(total), done @ 1..) = (progress.total(), progress.done()) else { return };
                let seconds = progress.elapsed().as_secs_f64() * total as f64 / done as f64;
                // Early progress is the slowest, so only a clear overrun counts.
                if progress.elapsed() >= BEFORE_PROJECTING
                    && seconds > 3.0 * allowance.as_secs_f64()
                {
                    projection.get_or_init(|| seconds);
                    too_slow.cancel();
                }
            });
        }
        let is_cancelled = || Meter::new(game.limits()).check() == Err(Error::Cancelled);
        let explain = |cause: Error| {
            let allowed = text::seconds(allowance.unwrap_or_default().as_secs_f64());
            match (projection.get(), cause) {
                (Some(&seconds), _) if !is_cancelled() => Skip {
                    cause: Error::TimeLimit,
                    reason: format!(
                        "would take about {}, and has {allowed}",
                        text::seconds(seconds)
                    ),
                },
                (_, cause @ Error::TimeLimit) => {
                    Skip { cause, reason: format!("did not finish in {allowed}") }
                }
                (_, cause) => Skip { reason: cause.to_string(), cause },
            }
        };
        let sample = || {
            let started = Instant::now();
            let entered = self.entrants.iter().find(|(name, _)| name == solver);
            let value = entered.map_or_else(
                || game.value_by(solver.trim_start_matches(BUILT_IN), &limits),
                |(_, value)| catch(|| value(&limits)),
            );
            value.map(|value| (value, started.elapsed().as_secs_f64()))
        };

        let started = Instant::now();
        let sampling = allowance.map_or(SAMPLING, |allowance| SAMPLING.min(allowance / 2));
        let (value, first) = sample().map_err(explain)?;
        let mut samples = vec![first];
        while started.elapsed() < sampling && samples.len() < MOST_SAMPLES {
            match sample() {
                Ok((_, seconds)) => samples.push(seconds),
                Err(_) if is_cancelled() => return Err(explain(Error::Cancelled)),
                Err(_) => break,
            }
        }
        samples.sort_by(f64::total_cmp);
        Ok(Timing { value, seconds: samples[(samples.len() - 1) / 2] })
    }
}
