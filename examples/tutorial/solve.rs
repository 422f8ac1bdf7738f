use game_core::{Error, Negamax};
use one_or_three::OneOrThree;

fn main() -> Result<(), Error> {
    let game = OneOrThree(vec![4, 9, 1, 2, 6, 3]);
    let mut solution = Negamax::new(&game).solve()?;
    println!("margin {}, best takes {:?}", solution.value(), solution.best_moves()?);
    for ply in solution.line()? {
        println!("{} takes {} for {}", ply.player(), ply.mv(), ply.gain());
    }
    Ok(())
}
