//! Project Euler 477: `take-ends` on a hundred million coins, in linear time. It needs 800 MB.

use coins::take_ends::{TakeEnds, linear};
use game_core::{Error, Limits};

fn first_total(count: usize) -> Result<i64, Error> {
    let mut coins = vec![0; count];
    for i in 1..count {
        coins[i] = (coins[i - 1] * coins[i - 1] + 45) % 1_000_000_007;
    }
    let game = TakeEnds::new(coins)?;
    let margin = linear(&game, &Limits::new())?.value();
    Ok(i64::midpoint(game.coins().iter().sum(), margin))
}

fn main() -> Result<(), Error> {
    for count in [2, 4, 100, 100_000_000] {
        println!("F({count}) = {}", first_total(count)?);
    }
    Ok(())
}

#[test]
fn the_total_in_the_problem_statement() {
    assert_eq!(first_total(100), Ok(26_365_463_243));
}
