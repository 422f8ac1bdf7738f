//! A radix sort for keys, most of whose bits are usually the same.

use std::mem;
use std::ops::Range;

use game_core::solving::Buffer;
use game_core::{Error, Key};

/// So few items are left to a comparison sort.
const FEW: usize = 1 << 10;
/// The counts of a digit, and the places that it writes to, stay in the cache.
const MOST_DIGIT_BITS: usize = 11;
const DIGITS: usize = 1 << MOST_DIGIT_BITS;

/// Sorts `items`, with `scratch` as room for as many again.
pub(super) fn sort_by_key<T: Copy, K: Key>(
    items: &mut Buffer<T>,
    scratch: &mut Buffer<T>,
    key: impl Fn(&T) -> K,
) -> Result<(), Error> {
    let Some(&first) = items.first() else { return Ok(()) };
    let differing = items.iter().fold(0, |bits, item| bits | key(item).into() ^ key(&first).into());
    let bits = differing.trailing_zeros()..128 - differing.leading_zeros();
    let passes = if items.len() > FEW { bits.len().div_ceil(MOST_DIGIT_BITS) } else { 0 };
    let sort = match passes {
        1 => in_passes::<1, _, _>,
        2 => in_passes::<2, _, _>,
        3 => in_passes::<3, _, _>,
        4 => in_passes::<4, _, _>,
        5 => in_passes::<5, _, _>,
        // With more passes, or few items, comparing is faster.
        _ => {
            items.sort_unstable_by_key(key);
            return Ok(());
        }
    };
    scratch.reserve(items.len().saturating_sub(scratch.len()))?;
    scratch.extend((scratch.len()..items.len()).map(|_| first))?;
    let scratch = &mut scratch[..items.len()];
    sort(items, scratch, bits, key);
    Ok(())
}

/// Sorts by these `bits` of the keys, from the lowest digit up.
fn in_passes<'a, const PASSES: usize, T: Copy, K: Key>(
    mut from: &'a mut [T],
    mut to: &'a mut [T],
    bits: Range<u32>,
    key: impl Fn(&T) -> K,
) {
    let width = bits.len().div_ceil(PASSES) as u32;
    let mask = ((1 << width) - 1) & (DIGITS - 1);
    let digit = |item: &T, pass: u32| shifted(key(item), bits.start + pass * width) & mask;
    // All digits are counted at once: alone, a digit that repeats waits for its own count.
    let mut places = [[0_u32; DIGITS]; PASSES];
    for item in &*from {
        for (pass, counts) in (0..).zip(&mut places) {
            counts[digit(item, pass)] += 1;
        }
    }
    for (pass, places) in (0..).zip(&mut places) {
        places.iter_mut().fold(0, |place, count| place + mem::replace(count, place));
        for item in &*from {
            let place = &mut places[digit(item, pass)];
            to[mem::replace(place, *place + 1) as usize] = *item;
        }
        mem::swap(&mut from, &mut to);
    }
    if PASSES % 2 == 1 {
        to.copy_from_slice(from);
    }
}

#[inline(always)]
fn shifted<K: Key>(key: K, shift: u32) -> usize {
    if size_of::<K>() == 8 {
        (key.into() as u64).wrapping_shr(shift) as usize
    } else {
        (key.into() >> shift) as usize
    }
}

/// Of sorted `keys`.
pub(super) fn drop_repeats<K: Key>(keys: &mut Buffer<K>) {
    let Some(&(mut last)) = keys.first() else { return };
    let (slice, mut len) = (&mut keys[..], 1);
    // Without a branch, since repeats come at random.
    for index in 1..slice.len() {
        let key = slice[index];
        slice[len] = key;
        len += usize::from(key != last);
        last = key;
    }
    keys.truncate(len);
}

#[cfg(test)]
mod tests {
    use game_core::{Limits, Meter};

    use super::{FEW, sort_by_key};
    use crate::store::mix;

    #[test]
    fn keys_that_differ_in_any_span_of_bits_come_out_in_order() {
        let meter = Meter::new(&Limits::new());
        let (mut items, mut scratch) = (meter.buffer(), meter.buffer());
        for width in 0..64 {
            for lowest in [0, 37, 128 - width.max(1)] {
                let key = |seed| !(u128::from(mix(seed) % (1 << width)) << lowest);
                let mut keys: Vec<_> = (0..=FEW as u64 + width).map(key).collect();
                items.truncate(0);
                items.extend(keys.iter().copied()).unwrap();
                sort_by_key(&mut items, &mut scratch, |&key| key).unwrap();
                keys.sort_unstable();
                assert_eq!(items[..], keys, "{width} bits from bit {lowest}");
            }
        }
    }
}
