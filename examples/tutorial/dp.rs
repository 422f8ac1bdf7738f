use crate::rules::TwoStacks;

/// The first half of the coins is one stack, and the rest the other.
pub fn deal(coins: &[i64]) -> TwoStacks {
    let (first, second) = coins.split_at(coins.len() / 2);
    TwoStacks([first.into(), second.into()])
}

pub fn dp(TwoStacks([first, second]): &TwoStacks) -> i64 {
    let mut row = vec![0; second.len() + 1];
    for (b, coin) in second.iter().enumerate() {
        row[b + 1] = coin - row[b];
    }
    for top in first {
        row[0] = top - row[0];
        for (b, coin) in second.iter().enumerate() {
            row[b + 1] = (top - row[b + 1]).max(coin - row[b]);
        }
    }
    row[second.len()]
}
