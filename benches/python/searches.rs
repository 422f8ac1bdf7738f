//! The games of `searches.py` in Rust. It prints the answer to one, and the seconds that it took.

use std::error::Error;
use std::ops::ControlFlow;
use std::time::Instant;

use game_core::{Game, Negamax, Outcome, Step, Value};

struct Cram(Vec<u64>);

impl Game for Cram {
    type Position = u64;
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> u64 {
        0
    }
    fn moves(&self, taken: &u64, visit: impl FnMut(u64) -> ControlFlow<()>) -> ControlFlow<()> {
        self.0.iter().copied().filter(|domino| taken & domino == 0).try_for_each(visit)
    }
    fn play(&self, taken: &u64, domino: &u64) -> Step<u64, Outcome> {
        Step::to(taken | domino)
    }
    fn end(&self, _: &u64) -> Outcome {
        Outcome::Loss
    }
}

struct Picks(u64);

impl Game for Picks {
    type Position = (u64, u64);
    type Move = u64;
    type Value = i64;

    fn start(&self) -> (u64, u64) {
        (0, 0)
    }
    fn moves(
        &self,
        (used, _): &(u64, u64),
        visit: impl FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..self.0).filter(|k| used >> k & 1 == 0).try_for_each(visit)
    }
    fn play(&self, (used, last): &(u64, u64), &k: &u64) -> Step<(u64, u64), i64> {
        Step::to((used | 1 << k, k)).gain((k ^ last) as i64)
    }
    fn end(&self, _: &(u64, u64)) -> i64 {
        0
    }
}

fn time(game: &impl Game) -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let value = Negamax::new(game).solve()?.value();
    println!(
        "{} {}",
        value.margin().unwrap_or(value.outcome() as i64),
        started.elapsed().as_secs_f64()
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, name, size] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a game and a size".into());
    };
    let size: u64 = size.parse()?;
    if name == "picks" {
        return time(&Picks(size));
    }
    let across = (0..5 * size).filter(|cell| (cell + 1) % size != 0).map(|cell| 3 << cell);
    time(&Cram(across.chain((0..4 * size).map(|cell| (1 << size | 1) << cell)).collect()))
}
