//! Measures whether ranking moves pays, while the search runs.
//!
//! Now and then a position with a small tree gets the other way. Its work is compared with what is
//! usual at its depth.

use std::ops::Range;

/// Deeper positions keep the order given.
pub(super) const MOST_DEPTH: usize = 256;
/// Trials are at depths with this usual work. Below it, ranking shows its cost but not its gain.
const TRIAL_WORK: Range<f32> = 256.0..16384.0;
/// Of `n` such positions, about the root of this times `n` are trials.
const TRIALS: u64 = 4;
/// So many of the first are left out, where they would come too thick.
const FIRST_TRIAL: u64 = 16;
/// One tree counts as at most this many usual ones.
const MOST_RATIO: f32 = 8.0;
/// Each way begins as if it had done as usual so often, and remembers at most so many results.
const RESULTS: Range<f32> = 64.0..4096.0;
/// With points, most look-ups of a batch miss the cache in vain, which the count of work does not show.
const RATIO_WITH_POINTS: f32 = 0.75;
/// The usual work is that of about so many of the latest trees.
const TREES: f32 = 32.0;

pub(super) struct Payoff {
    usual_work: [f32; MOST_DEPTH],
    /// Ranking pays if its work is below this part of that in the order given.
    most_ratio: f32,
    given: Mean,
    ranked: Mean,
    choices: u64,
    trials: u64,
}

/// Of work over the usual.
#[derive(Clone, Copy)]
struct Mean {
    ratio: f32,
    results: f32,
}

impl Payoff {
    pub(super) fn new(has_points: bool) -> Self {
        let most_ratio = if has_points { RATIO_WITH_POINTS } else { 1.0 };
        let even = Mean { ratio: 1.0, results: RESULTS.start };
        Self {
            usual_work: [0.0; MOST_DEPTH],
            most_ratio,
            given: even,
            ranked: even,
            choices: 0,
            trials: 0,
        }
    }

    /// The gain of ranking grows with the tree, so it has the benefit of the doubt.
    #[inline]
    pub(super) fn favours_ranking(&self) -> bool {
        let doubt = 2.0 / self.given.results.min(self.ranked.results).sqrt();
        self.ranked.ratio < (self.most_ratio + doubt) * self.given.ratio
    }

    /// The work that a position at this `depth` usually takes, or 0 if none has been searched.
    #[inline]
    pub(super) fn usual_work(&self, depth: usize) -> f32 {
        self.usual_work[depth]
    }

    #[inline]
    pub(super) fn is_large(&self, depth: usize) -> bool {
        !(1.0..TRIAL_WORK.end).contains(&self.usual_work[depth])
    }

    /// Whether to rank the moves of the next position at this `depth`.
    #[inline]
    pub(super) fn choose(&mut self, depth: usize) -> bool {
        let is_fit = TRIAL_WORK.contains(&self.usual_work[depth]);
        self.choices += u64::from(is_fit);
        let is_trial = is_fit && (self.trials + FIRST_TRIAL).pow(2) < TRIALS * self.choices;
        self.trials += u64::from(is_trial);
        self.favours_ranking() != is_trial
    }

    #[inline]
    pub(super) fn note(&mut self, depth: usize, is_ranked: bool, work: u32) {
        let (usual, work) = (self.usual_work[depth], work as f32);
        if TRIAL_WORK.contains(&usual) {
            let mean = if is_ranked { &mut self.ranked } else { &mut self.given };
            mean.results = RESULTS.end.min(mean.results + 1.0);
            mean.ratio += ((work / usual).min(MOST_RATIO) - mean.ratio) / mean.results;
        }
        self.usual_work[depth] = if usual == 0.0 { work } else { usual + (work - usual) / TREES };
    }
}
