//! Solves a built-in game by name, and prints its report as JSON, without the command line.
//!
//! `cargo run -p game-catalog --example by_name -- nim 3 4 5`

use std::error::Error;

use game_catalog::{Catalog, InputData, Question};
use game_core::Limits;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().ok_or("give a game's name, and then its numbers")?;
    let catalog = Catalog::builtin();
    let entry = catalog.get(&name).ok_or("there is no such game")?;
    let input = if entry.input().is_unsigned() {
        InputData::Heaps(arguments.map(|heap| heap.parse()).collect::<Result<_, _>>()?)
    } else {
        InputData::Coins(arguments.map(|coin| coin.parse()).collect::<Result<_, _>>()?)
    };
    let mut instance = entry.build(input, &entry.default_flags(), &Limits::new())?;
    println!("{}", serde_json::to_string(&instance.solve(&Question::new())?)?);
    Ok(())
}
