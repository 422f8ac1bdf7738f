//! What every variant needs of its coins.

use game_core::solving::Buffer;
use game_core::{Error, Limits, Meter};

/// Below this, no sum of coins, and no sum of two such sums, can overflow.
const MAGNITUDE_LIMIT: u128 = 1 << 62;

/// Refuses coins that a solver could overflow on.
pub(crate) fn validate(coins: &[i64]) -> Result<(), Error> {
    if u32::try_from(coins.len()).is_err() {
        return Err(Error::invalid_input(format!(
            "there are more than {} coins; use fewer",
            u32::MAX
        )));
    }
    match magnitude(coins) {
        ..MAGNITUDE_LIMIT => Ok(()),
        sum => Err(Error::invalid_input(format!(
            "the coins' absolute values add up to {sum}, and must stay below 2^62 \
             ({MAGNITUDE_LIMIT}); scale them down"
        ))),
    }
}

/// The sum of the absolute values, which bounds every margin.
pub(crate) fn magnitude(coins: &[i64]) -> u128 {
    coins.iter().map(|coin| u128::from(coin.unsigned_abs())).sum()
}

/// The coins in 32 bits, if every margin then stays where the sweep is fast.
pub(crate) fn narrowed(coins: &[i64]) -> Option<Vec<i32>> {
    // A longer row would take days in quadratic time, and the copy is outside the memory limit.
    let worthwhile = coins.len() < 1 << 24 && magnitude(coins) < 1 << 30;
    worthwhile.then(|| coins.iter().map(|&coin| coin as i32).collect())
}

/// The sums of the first 0, 1, ..., n coins.
pub(crate) fn prefix_sums(coins: &[i64], meter: &mut Meter) -> Result<Buffer<i64>, Error> {
    let mut sums = meter.filled(coins.len() + 1, 0)?;
    for (i, coin) in coins.iter().enumerate() {
        sums[i + 1] = sums[i] + coin;
    }
    Ok(sums)
}

/// How many stretches a row of `len` coins has, empty ones included.
pub(crate) fn stretches(len: usize) -> u64 {
    let len = len as u128;
    ((len + 1) * (len + 2) / 2).try_into().unwrap_or(u64::MAX)
}

/// For a constructor, which has no limits but must not abort if the system refuses memory.
pub(crate) fn unlimited() -> Meter {
    Meter::new(&Limits::new())
}
