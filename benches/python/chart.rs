//! The three Rust series of the README's chart. It prints the margin, and the median seconds.

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use game_core::{Step, scored, solve};

const FEE: i64 = 60;

fn by_rules(coins: &[i64]) -> i64 {
    let game = scored!((0, coins.len()), |&(i, j), moves| {
        if i < j {
            moves.add("left", Step::to((i + 1, j)).gain(coins[i]));
            moves.add("right", Step::to((i, j - 1)).gain(coins[j - 1]));
        }
        if i + 1 < j {
            moves.add("both", Step::to((i + 1, j - 1)).gain(coins[i] + coins[j - 1] - FEE));
        }
    });
    solve(&game).expect("there are no limits").value()
}

/// It keeps only the margins of the last two lengths.
fn by_dp(coins: &[i64]) -> i64 {
    let n = coins.len();
    let [mut shortest, mut shorter, mut margins] = [(); 3].map(|()| vec![0; n + 1]);
    for len in 1..=n {
        for i in 0..=n - len {
            let (left, right) = (coins[i], coins[i + len - 1]);
            margins[i] = (left - shorter[i + 1]).max(right - shorter[i]);
            if len > 1 {
                margins[i] = margins[i].max(left + right - FEE - shortest[i + 1]);
            }
        }
        (shortest, shorter, margins) = (shorter, margins, shortest);
    }
    shorter[0]
}

fn by_recursion(coins: &[i64]) -> i64 {
    type Memo = HashMap<(usize, usize), i64, rustc_hash::FxBuildHasher>;

    fn margin(coins: &[i64], i: usize, j: usize, memo: &mut Memo) -> i64 {
        if i == j {
            return 0;
        }
        if let Some(&known) = memo.get(&(i, j)) {
            return known;
        }
        let (left, right) = (coins[i], coins[j - 1]);
        let mut best =
            (left - margin(coins, i + 1, j, memo)).max(right - margin(coins, i, j - 1, memo));
        if i + 1 < j {
            best = best.max(left + right - FEE - margin(coins, i + 1, j - 1, memo));
        }
        memo.insert((i, j), best);
        best
    }
    margin(coins, 0, coins.len(), &mut Memo::default())
}

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let mut arguments = std::env::args().skip(1);
    let solver = match arguments.next().as_deref() {
        Some("rules") => by_rules,
        Some("dp") => by_dp,
        Some("recursion") => by_recursion,
        _ => return Err("give rules, dp or recursion, and then the coins".into()),
    };
    let coins = arguments.map(|coin| coin.parse()).collect::<Result<Vec<i64>, _>>()?;
    let (first, mut times, mut margin) = (Instant::now(), Vec::new(), 0);
    while times.len() < 3 || first.elapsed() < Duration::from_millis(300) {
        let started = Instant::now();
        margin = solver(black_box(&coins));
        times.push(started.elapsed());
    }
    times.sort();
    println!("{margin} {}", times[times.len() / 2].as_secs_f64());
    Ok(())
}
