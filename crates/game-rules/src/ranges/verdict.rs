//! Whether the ranges of a game are long enough to be worth answering in one step.

use super::{Domain, Kind, Obstacle, Ranged, is_loop};
use crate::sample::{Sampler, Source, Work};
use crate::tree::has;
use crate::{Backend, Cell, Program, Region};

const SAMPLED_CELLS: u64 = 24;
/// A loop over so many moves takes about as long as a range does.
const SHORT: u64 = 12;
/// What a range takes, and a cell beside its ranges.
const NANOSECONDS: f64 = 3.0;

/// The ranges that a solver uses, and what it tells of them.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    pub(crate) ranged: Option<Ranged>,
    /// What a position then takes on average.
    pub(crate) nanoseconds: f64,
    /// Why a long loop stays.
    pub(crate) obstacle: Option<Obstacle>,
}

impl Verdict {
    /// It has ranges only if, on a sample of the `region`, they stand for enough moves to pay.
    pub(crate) fn new(program: &Program, domain: Domain<'_>, region: &Region) -> Self {
        if !matches!(program.backend, Backend::Fastest | Backend::Ranges)
            || !has(&program.tree.moves, is_loop)
        {
            return Self::default();
        }
        let ranged = Ranged::new(&program.tree, domain);
        let code = (!ranged.kinds.is_empty()).then(|| ranged.code());
        let mut sampler = Sampler::new(Source::Code(code.as_ref().unwrap_or(&program.code)));
        let (mut all, mut cells) = (Work::default(), 0);
        for cell in region.scattered(SAMPLED_CELLS) {
            let work = sampler
                .moves(&if code.is_some() { cell } else { region.coordinates(&cell) }, &mut |_| {});
            all.ranges += work.ranges;
            all.in_ranges = all.in_ranges.saturating_add(work.in_ranges);
            all.iterations = all.iterations.saturating_add(work.iterations);
            cells += 1;
        }
        let in_loops = all.iterations.saturating_sub(all.in_ranges);
        let is_long = all.in_ranges > SHORT * all.ranges && all.in_ranges > in_loops;
        Self {
            nanoseconds: NANOSECONDS
                * (1.0 + all.ranges.saturating_add(in_loops) as f64 / cells.max(1) as f64),
            obstacle: ranged
                .obstacle
                .filter(|_| in_loops > SHORT * cells || program.backend == Backend::Ranges),
            ranged: Some(ranged)
                .filter(|_| code.is_some() && (is_long || program.backend == Backend::Ranges)),
        }
    }

    /// Sentences for an explanation, in which a cell's coordinates are those of `region`.
    pub(crate) fn remarks(&self, region: &Region) -> Vec<String> {
        let step = |kind: &Kind| {
            let [from, to] = [&Cell::default(), &kind.step].map(|cell| region.coordinates(cell));
            let changes: Vec<_> =
                (0..region.axes().len()).map(|axis| (to[axis] - from[axis]).to_string()).collect();
            format!("({})", changes.join(", "))
        };
        let mut steps: Vec<_> =
            self.ranged.iter().flat_map(|ranged| &ranged.kinds).map(step).collect();
        steps.sort();
        steps.dedup();
        let answered = (!steps.is_empty()).then(|| {
            format!("Each range of moves is answered in one step. From one move of a range to the next, the position changes by {}.", steps.join(" or "))
        });
        let stays = self
            .obstacle
            .map(|obstacle| format!("A long loop over moves is no range, since {obstacle}."));
        answered.into_iter().chain(stays).collect()
    }
}
