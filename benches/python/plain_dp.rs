//! Times one plain DP, for `compiled.py`, and prints its answer and its seconds.
//!
//! The arguments are the game, its size, and a file of its coins as little-endian 64-bit integers.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, game, size, path] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give a game, its size and a file of coins".into());
    };
    let bytes = fs::read(path)?;
    let coins = bytes.as_chunks().0.iter().map(|&word| i64::from_le_bytes(word)).collect();
    let dp = benches::plain_dp(game, size.parse()?, coins).ok_or("there is no such game")?;
    let started = Instant::now();
    let answer = dp();
    println!("{answer} {}", started.elapsed().as_secs_f64());
    Ok(())
}
