//! The smallest kind of game: won or lost, with nothing but the four methods.
//!
//! Take any number of counters at first, but not all; then at most twice the last take. Whoever
//! takes the last counter wins.

use game_core::{Error, Game, Negamax, Outcome, Step};
use std::ops::ControlFlow;

struct FibonacciNim(u32);

impl Game for FibonacciNim {
    type Position = (u32, u32); // the counters left, and the most that may be taken
    type Move = u32;
    type Value = Outcome;

    fn start(&self) -> (u32, u32) {
        (self.0, self.0.saturating_sub(1))
    }
    fn moves(
        &self,
        &(_, most): &(u32, u32),
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (1..=most).try_for_each(visit)
    }
    fn play(&self, (left, _): &(u32, u32), take: &u32) -> Step<(u32, u32), Outcome> {
        Step::to((left - take, (left - take).min(2 * take)))
    }
    fn end(&self, _: &(u32, u32)) -> Outcome {
        Outcome::Loss
    }
}

fn losing_starts() -> Result<Vec<u32>, Error> {
    let mut losing = Vec::new();
    for counters in 2..=150 {
        if Negamax::new(&FibonacciNim(counters)).solve()?.value() == Outcome::Loss {
            losing.push(counters);
        }
    }
    Ok(losing)
}

fn main() -> Result<(), Error> {
    println!("The first player loses with {:?} counters.", losing_starts()?);
    Ok(())
}

#[test]
fn the_losing_starts_are_the_fibonacci_numbers() -> Result<(), Error> {
    game_core::check_rules(&FibonacciNim(40))?;
    assert_eq!(losing_starts()?, [2, 3, 5, 8, 13, 21, 34, 55, 89, 144]);
    main()
}
