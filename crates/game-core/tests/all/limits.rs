//! A limit is an error, never a guess.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use game_core::{
    Cancel, Error, Game, Layered, Limits, Meter, Minimax, Negamax, Outcome, Step, Sweep, Value,
};

/// A countdown from `heap`, in which the one move is offered `copies` times.
struct Countdown<V> {
    heap: usize,
    copies: u64,
    estimate: Option<u64>,
    end: V,
}

fn countdown<V>(heap: usize, end: V) -> Countdown<V> {
    Countdown { heap, copies: 1, estimate: None, end }
}

impl<V: Value> Game for Countdown<V> {
    type Position = usize;
    type Move = u64;
    type Value = V;

    fn start(&self) -> usize {
        self.heap
    }
    fn moves(&self, &heap: &usize, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..if heap > 0 { self.copies } else { 0 }).try_for_each(visit)
    }
    fn play(&self, heap: &usize, _: &u64) -> Step<usize, V> {
        Step::to(heap - 1)
    }
    fn end(&self, _: &usize) -> V {
        self.end
    }
    fn estimated_positions(&self) -> Option<u64> {
        self.estimate
    }
}

impl<V: Value> Layered for Countdown<V> {
    fn layers(&self) -> usize {
        self.heap + 1
    }
    fn width(&self, _: usize) -> usize {
        1
    }
    fn at(&self, layer: usize, _: usize) -> Option<usize> {
        Some(layer)
    }
    fn slot(&self, &heap: &usize) -> (usize, usize) {
        (heap, 0)
    }
}

fn errors<V: Value>(game: &Countdown<V>, limits: &Limits) -> [Error; 4] {
    [
        Minimax::new(game).limits(limits).solve(),
        Negamax::new(game).limits(limits).solve(),
        Negamax::new(game).alpha_beta(true).limits(limits).solve(),
        Sweep::new(game).limits(limits).solve(),
    ]
    .map(Result::unwrap_err)
}

#[test]
fn memory_runs_out() {
    let limits = Limits::new().memory(100_000);
    let all = [
        errors(&countdown(1 << 20, 0_i64), &limits),
        errors(&countdown(1 << 20, Outcome::Loss), &limits),
    ];
    for error in all.as_flattened() {
        assert!(matches!(error, Error::MemoryLimit { limit: 100_000, .. }), "{error}");
    }
    assert!(Meter::new(&limits).require(100_000).is_ok(), "a failed run keeps memory");
}

#[test]
fn a_job_that_cannot_fit_is_refused_with_its_size() {
    let game = Countdown { estimate: Some(1 << 24), ..countdown(1 << 24, Outcome::Loss) };
    let [minimax, _, _, sweep] = errors(&game, &Limits::new().memory(1000));
    for error in [minimax, sweep] {
        assert!(matches!(error, Error::MemoryLimit { needed, .. } if needed >= 1 << 24), "{error}");
    }
    let game = Countdown { estimate: Some(u64::MAX), ..countdown(1 << 60, 0_i32) };
    assert!(Minimax::new(&game).solve().unwrap_err().is_limit());
    assert!(Negamax::new(&game).solve().unwrap_err().is_limit());
    assert!(Sweep::new(&game).solve().unwrap_err().is_limit());
}

#[test]
fn an_estimate_does_not_refuse_a_search_that_prunes() {
    let limits = Limits::new().memory(100_000);
    let game = Countdown { estimate: Some(u64::MAX), ..countdown(1, Outcome::Loss) };
    assert_eq!(Negamax::new(&game).limits(&limits).solve().unwrap().value(), Outcome::Win);
    let game = Countdown { estimate: Some(u64::MAX), ..countdown(1, 5_i32) };
    assert_eq!(Negamax::new(&game).alpha_beta(true).limits(&limits).solve().unwrap().value(), -5);
}

#[test]
fn time_runs_out_even_within_one_position() {
    let endless = Countdown { copies: u64::MAX, ..countdown(2, 0_i32) };
    let soon = Duration::from_millis(20);
    assert_eq!(errors(&endless, &Limits::new().time(soon)), [const { Error::TimeLimit }; 4]);
    let limits = Limits::new().deadline(Instant::now() + soon);
    assert_eq!(errors(&endless, &limits), [const { Error::TimeLimit }; 4]);
}

#[test]
fn a_win_is_found_among_endless_moves() {
    let game = Countdown { copies: u64::MAX, ..countdown(1, Outcome::Loss) };
    assert_eq!(Negamax::new(&game).solve().unwrap().value(), Outcome::Win);
    assert_eq!(Sweep::new(&game).solve().unwrap().value(), Outcome::Win);
}

#[test]
fn progress_is_reported_and_can_cancel() {
    let (cancel, done) = (Cancel::new(), Arc::new(AtomicU64::new(0)));
    let limits = Limits::new().cancel(&cancel).progress({
        let done = Arc::clone(&done);
        move |progress| {
            done.store(progress.done(), Ordering::Relaxed);
            cancel.cancel();
        }
    });
    let endless = Countdown { copies: u64::MAX, ..countdown(1, 0_i32) };
    assert_eq!(errors(&endless, &limits), [const { Error::Cancelled }; 4]);
    assert_eq!(done.load(Ordering::Relaxed), 1);
}

#[test]
fn a_solution_can_be_asked_again_after_an_error() {
    let (game, limits) = (countdown(10, 5_i32), Limits::new().memory(50_000));
    // Alpha-beta searches each position for a lower bound, and for an upper one.
    for (engine, searched) in
        [(Negamax::new(&game), 11), (Negamax::new(&game).alpha_beta(true), 22)]
    {
        let mut solution = engine.limits(&limits).solve().unwrap();
        assert_eq!(solution.stats().positions(), searched);
        assert!(solution.value_of(&100_000).unwrap_err().is_limit());
        assert_eq!(solution.value_of(&21), Ok(-5));
        assert!(solution.stats().peak_bytes() <= 50_000);
    }
}
