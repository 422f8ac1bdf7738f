//! A radix sort for keys, most of whose bits are usually the same.

use std::mem;

use game_core::{Buffer, Error, Key};

/// So few items are left to a comparison sort.
const FEW: usize = 1 << 10;
/// The counts of a digit, and the places that it writes to, stay in the cache.
const MOST_DIGIT_BITS: u32 = 11;
/// Past this, comparing is faster.
const MOST_PASSES: u32 = 5;

/// Sorts `items`, with `scratch` as room for as many again.
pub(super) fn sort_by_key<T: Copy, K: Key>(
    items: &mut Buffer<T>,
    scratch: &mut Buffer<T>,
    key: impl Fn(&T) -> K,
) -> Result<(), Error> {
    let Some(&first) = items.first() else { return Ok(()) };
    let differing = items.iter().fold(0, |bits, item| bits | key(item).into() ^ key(&first).into());
    let (lowest, end) = (differing.trailing_zeros(), 128 - differing.leading_zeros());
    let passes = end.saturating_sub(lowest).div_ceil(MOST_DIGIT_BITS);
    if items.len() <= FEW || passes == 0 || passes > MOST_PASSES {
        items.sort_unstable_by_key(key);
        return Ok(());
    }
    scratch.reserve(items.len().saturating_sub(scratch.len()))?;
    scratch.extend((scratch.len()..items.len()).map(|_| first))?;
    let bits = (end - lowest).div_ceil(passes);
    let len = items.len();
    let (mut from, mut to) = (&mut items[..], &mut scratch[..len]);
    for pass in 0..passes {
        let (shift, mask) = (lowest + pass * bits, (1 << bits) - 1);
        let digit = |item: &T| shifted(key(item), shift) & mask & ((1 << MOST_DIGIT_BITS) - 1);
        let mut places = [0_u32; 1 << MOST_DIGIT_BITS];
        for item in &*from {
            places[digit(item)] += 1;
        }
        places.iter_mut().fold(0, |place, count| place + mem::replace(count, place));
        for item in &*from {
            let place = &mut places[digit(item)];
            to[*place as usize] = *item;
            *place += 1;
        }
        mem::swap(&mut from, &mut to);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
    Ok(())
}

#[inline(always)]
fn shifted<K: Key>(key: K, shift: u32) -> usize {
    if size_of::<K>() == 8 {
        (key.into() as u64).wrapping_shr(shift) as usize
    } else {
        (key.into() >> shift) as usize
    }
}
