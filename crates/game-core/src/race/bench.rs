//! A race under criterion.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, SamplingMode};

use super::Race;

impl<G> Race<'_, G> {
    /// Benchmarks each solver at each size, as `group/solver/size`. It needs the feature `criterion`.
    ///
    /// Each solver first runs once. One that does not apply, or overruns its time, is left out.
    ///
    /// # Panics
    ///
    /// Unless the solvers agree, or if one fails while it is timed, as after a deadline: the time of a
    /// wrong answer or of an error means nothing. Also if a size is given twice.
    pub fn bench(&self, criterion: &mut Criterion, group: &str) {
        for (place, size) in self.sizes.iter().enumerate() {
            assert!(!self.sizes[..place].contains(size), "{group}: give the size {size} only once");
        }
        let agreed = |&size: &usize| {
            let game = (self.game_of_size)(size);
            let heat = self.heat(size, &game, 0, false);
            match heat.and_then(|heat| heat.require_agreement().map(|()| heat)) {
                Ok(heat) => (game, heat),
                Err(error) => panic!("{group}: {error}"),
            }
        };
        let heats: Vec<_> = self.sizes.iter().map(agreed).collect();

        let mut group = criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat);
        for (game, heat) in &heats {
            let has_finished = |name: &str| heat.runs().iter().any(|run| run.solver() == name);
            for entrant in self.entrants.iter().filter(|entrant| has_finished(&entrant.name)) {
                group.bench_function(BenchmarkId::new(&entrant.name, heat.size()), |bencher| {
                    bencher.iter(|| {
                        (entrant.solve)(black_box(game), &self.limits).unwrap_or_else(|error| {
                            panic!("{} failed while it was timed: {error}", entrant.name)
                        })
                    })
                });
            }
        }
        group.finish();
    }
}
