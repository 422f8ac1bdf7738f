//! Each plan by itself, on one thread and on several, against plain minimax.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::reached::Halt;
use super::sample::Sample;
use super::survey::Survey;
use super::values::{Rules, Values};
use crate::position::coordinates;
use crate::{Game, Limits, Meter, Minimax, Outcome, Planner, Step, Value};

type Heaps = [i32; 3];

#[derive(Clone, Debug)]
struct Take {
    counters: Heaps,
    /// It is missing from one cell in so many, or from none.
    gaps: Option<u32>,
    again: bool,
}

/// Rules that panic wherever play does not go.
#[derive(Clone, Debug)]
struct Random<V> {
    start: Heaps,
    takes: Vec<Take>,
    reached: Option<HashSet<Heaps>>,
    value: fn(i64) -> V,
}

fn noise([a, b, c]: Heaps, salt: usize) -> u32 {
    ((a * 7919 + b * 104_729 + c * 31 + salt as i32) as u32).wrapping_mul(0x9E37_79B9) >> 12
}

impl<V: Value> Game for Random<V> {
    type Position = Heaps;
    type Move = usize;
    type Value = V;

    fn start(&self) -> Heaps {
        self.start
    }

    fn moves(&self, heaps: &Heaps, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        assert!(
            self.reached.as_ref().is_none_or(|all| all.contains(heaps)),
            "{heaps:?} is not reached"
        );
        let is_legal = |&mv: &usize| {
            let Take { counters, gaps, .. } = &self.takes[mv];
            (0..3).all(|heap| (0..=self.start[heap] + 2).contains(&(heaps[heap] - counters[heap])))
                && gaps.is_none_or(|gaps| !noise(*heaps, mv).is_multiple_of(gaps))
        };
        (0..self.takes.len()).filter(is_legal).try_for_each(visit)
    }

    fn play(&self, heaps: &Heaps, &mv: &usize) -> Step<Heaps, V> {
        let Take { counters, again, .. } = self.takes[mv];
        let gain = if V::SCORED { i64::from(noise(*heaps, mv + 9) % 7) - 3 } else { 0 };
        Step::new(
            std::array::from_fn(|heap| heaps[heap] - counters[heap]),
            (self.value)(gain),
            again,
        )
    }

    fn end(&self, heaps: &Heaps) -> V {
        (self.value)(i64::from(noise(*heaps, 0) % 3) - 1)
    }
}

fn random<V: Value>() -> impl Strategy<Value = Random<V>> {
    let start = prop_oneof![
        [40..130, 40..130, 0..1],
        [0..3, 40..90, 40..90],
        [0..1, 0..1, 100..9000],
        [5..40, 0..4, 30..70],
        [40..200, 30..50, 0..2]
    ];
    let gaps = prop_oneof![8 => Just(None), 1 => (2..5_u32).prop_map(Some), 1 => Just(Some(500))];
    let take =
        (prop_oneof![[0..2, 0..2, 0..2], [0..4, -1..3, -2..4]], gaps, prop::bool::weighted(0.2));
    let take = take.prop_map(|(counters, gaps, again)| Take { counters, gaps, again });
    (start, vec(take, 1..9)).prop_map(|(start, mut takes)| {
        takes.retain(|take| take.counters > [0; 3]);
        let units = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].into_iter().skip(takes.len() % 2);
        takes.extend(units.map(|counters| Take { counters, gaps: None, again: false }));
        let mut game =
            Random { start, takes, reached: None, value: |number| V::from_number(number).unwrap() };
        let mut reached = HashSet::new();
        let listed = Minimax::new(&game).solve().unwrap().for_each_position(|entry| {
            reached.insert(*entry.position());
            ControlFlow::Continue(())
        });
        game.reached = listed.ok().map(|()| reached);
        game
    })
}

/// Returns whether a vector plan has run, and whether threads have.
fn assert_each_plan_agrees<V: Value>(game: &Random<V>) -> [bool; 2] {
    let (mut minimax, mut has_run) = (Minimax::new(game).solve().unwrap(), [false; 2]);
    let mut asked: Vec<_> = game.reached.iter().flatten().copied().collect();
    asked.sort_by_key(|&heaps| (heaps != game.start, noise(heaps, 1)));
    asked.truncate(40);
    let meter = &mut Meter::new(&Limits::new());
    let (root, rules) = (coordinates(&game.start), Rules { own: game, shared: Some(game) });
    let sample = Sample::new(game, root, meter).unwrap();
    'plans: for (plan, skims) in
        sample.plans().into_iter().flat_map(|plan| [(plan, true), (plan, false)])
    {
        let mut survey =
            Survey::new(plan, sample.layout(plan.order).unwrap(), &root, skims, meter).unwrap();
        loop {
            match survey.step(game, meter) {
                Ok(true) => {}
                Ok(false) => break,
                Err(_) => continue 'plans,
            }
        }
        assert!(
            skims || survey.reached.spans.cells() == game.reached.as_ref().unwrap().len() as u64
        );
        let mut values = Values::new(survey.reached);
        values.sharing = [Duration::ZERO; 2];
        for heaps in &asked {
            let cell = coordinates(heaps);
            let Some(index) = values.reached.index(&cell) else {
                continue;
            };
            match values.at(&rules, index, meter) {
                Ok(value) => assert_eq!(V::decode(value), minimax.value_of(heaps).unwrap()),
                Err(Halt::Unreached | Halt::Misfit(_) | Halt::Far(_)) if skims => continue 'plans,
                Err(Halt::Misfit(_)) => continue 'plans,
                Err(Halt::Failed(error)) => panic!("{error}"),
                Err(Halt::Unreached | Halt::Far(_) | Halt::Sparse) => {
                    panic!("a whole survey has missed a cell")
                }
            }
        }
        has_run = [has_run[0] || plan.is_vector, has_run[1] || values.threads > 1];
    }
    // With little memory, questions go back to checkpoints.
    let planner = Planner::new(game).limits(&Limits::new().memory(600 << 10));
    match planner.only("table").solve() {
        Ok(mut table) => {
            assert_eq!(table.line().unwrap().len(), minimax.line().unwrap().len());
            for heaps in &asked[..asked.len().min(10)] {
                assert_eq!(
                    table.move_values_of(heaps).unwrap(),
                    minimax.move_values_of(heaps).unwrap()
                );
            }
        }
        Err(refusal) => assert!(refusal.to_string().contains("too few"), "{refusal}"),
    }
    has_run
}

fn assert_random_games_agree<V: Value>() {
    let config = ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    };
    let runs = std::cell::Cell::new([0; 2]);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    proptest!(config, |(game in random::<V>().no_shrink())| {
        let has_run = pool.install(|| assert_each_plan_agrees(&game));
        runs.set([0, 1].map(|path| runs.get()[path] + usize::from(has_run[path])));
    });
    assert!(runs.get().iter().all(|&runs| runs >= 10), "{runs:?}");
}

#[test]
fn margins_agree_with_minimax() {
    assert_random_games_agree::<i64>();
}

#[test]
fn narrow_margins_agree_with_minimax() {
    assert_random_games_agree::<i32>();
}

#[test]
fn outcomes_agree_with_minimax() {
    assert_random_games_agree::<Outcome>();
}
