//! A value with its distance, as one integer that the mover wants high, and as it is stored.
//!
//! A margin is its own preference. A win in n plies has the preference `HORIZON - n`, a loss the negative of that, and
//! a draw 0.

use game_core::{Outcome, Value};

const HORIZON: i64 = 1 << 62;
/// Below every preference.
pub(super) const NONE: i64 = i64::MIN;

#[inline(always)]
fn is_scored<V: Value>() -> bool {
    V::from_number(0).and_then(V::margin).is_some()
}

/// A margin, or -1, 0 or 1.
#[inline(always)]
pub(super) fn number(value: impl Value) -> i64 {
    value.margin().unwrap_or(value.outcome() as i64)
}

/// Of a position without moves. `None` if it overflows.
#[inline(always)]
pub(super) fn of_end<V: Value>(end: V) -> Option<i64> {
    V::from_number(number(end)).map(|end| end.margin().unwrap_or(number(end).signum() * HORIZON))
}

/// Of a move that has this `gain`, and leads to the preference `next`. `None` if it overflows.
#[inline(always)]
pub(super) fn of_move<V: Value>(gain: V, again: bool, next: i64) -> Option<i64> {
    let next = if again { next } else { next.checked_neg()? };
    match gain.margin() {
        Some(gain) => V::from_number(gain.checked_add(next)?).map(number),
        None => Some(next - next.signum()),
    }
}

/// Swaps a preference of a win/lose game with its sign times one more than its distance.
#[inline(always)]
fn flip<V: Value>(preference: i64) -> i64 {
    if is_scored::<V>() {
        preference
    } else {
        (preference.signum() * (HORIZON + 1)).wrapping_sub(preference)
    }
}

#[inline(always)]
pub(super) fn to_stored<V: Value>(preference: i64) -> u64 {
    let signed = flip::<V>(preference);
    (signed << 1 ^ signed >> 63) as u64
}

#[inline(always)]
pub(super) fn from_stored<V: Value>(stored: u64) -> i64 {
    flip::<V>((stored >> 1) as i64 ^ -((stored & 1) as i64))
}

/// The value and the distance. `None` if no value of this type has that preference.
#[inline]
pub(super) fn meaning<V: Value>(preference: i64) -> Option<(V, Option<u64>)> {
    if is_scored::<V>() {
        return Some((V::from_number(preference)?, None));
    }
    let value = V::from_number(preference.signum())?;
    Some((
        value,
        (value.outcome() != Outcome::Draw)
            .then(|| (HORIZON as u64).abs_diff(preference.unsigned_abs())),
    ))
}
