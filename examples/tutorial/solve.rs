//! The first program of the tutorial.

#[allow(unreachable_pub, reason = "the tutorial keeps to plain `pub`")]
mod rules;

use game_core::Error;
use rules::TwoStacks;

fn main() -> Result<(), Error> {
    let game = TwoStacks([vec![4, 9, 1], vec![2, 6, 3]]);
    let mut solution = game_core::solve(&game)?;
    println!("margin {}, best stacks {:?}", solution.value(), solution.best_moves()?);
    for ply in solution.line()? {
        println!("{} takes {} from stack {}", ply.player(), ply.gain(), ply.mv());
    }
    Ok(())
}
