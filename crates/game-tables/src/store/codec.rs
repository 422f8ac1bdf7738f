//! Numbers as bytes: variable-length integers, through zstd.

use game_core::{Error, Key};
use zstd::bulk::{Compressor, Decompressor};

use super::{Block, Entry};

/// Higher levels save a tenth, and take several times as long.
const LEVEL: i32 = 1;
/// Of a number of 128 bits.
const LONGEST_NUMBER: usize = 19;

/// Scatters the bits of `number`: the last step of `SplitMix64`. It is part of the format.
#[inline]
pub(crate) fn mix(number: u64) -> u64 {
    let number = (number ^ number >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let number = (number ^ number >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    number ^ number >> 31
}

pub(crate) struct Codec {
    compressor: Compressor<'static>,
    decompressor: Decompressor<'static>,
    plain: Vec<u8>,
}

fn failed(error: &std::io::Error) -> Error {
    crate::TableError::because(format!("zstd failed: {error}"))
}

impl Codec {
    pub(crate) fn new() -> Result<Self, Error> {
        Ok(Self {
            compressor: Compressor::new(LEVEL).map_err(|error| failed(&error))?,
            decompressor: Decompressor::new().map_err(|error| failed(&error))?,
            plain: Vec::new(),
        })
    }

    /// A block of one or more rising `keys`. The first is in its entry, and the rest are gaps.
    pub(crate) fn pack_keys<K: Key>(&mut self, tier: u64, keys: &[K]) -> Result<Block, Error> {
        let (first, last) = (keys[0].into(), keys[keys.len() - 1].into());
        let gaps = keys.windows(2).map(|pair| pair[1].into() - pair[0].into() - 1);
        self.pack(Entry::new(tier, first, last, keys.len()), gaps)
    }

    /// A block of `numbers`, for the keys or heaps that `entry` names.
    #[inline]
    pub(crate) fn pack(
        &mut self,
        entry: Entry,
        numbers: impl Iterator<Item = u128>,
    ) -> Result<Block, Error> {
        self.plain.clear();
        for mut number in numbers {
            while number >= 0x80 {
                self.plain.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.plain.push(number as u8);
        }
        let bytes = self.compressor.compress(&self.plain).map_err(|error| failed(&error))?;
        Ok(Block::new(entry, bytes))
    }

    /// Replaces `keys` by those of a block. `None` if the block is not one of such keys.
    pub(crate) fn unpack_keys<K: Key>(
        &mut self,
        entry: &Entry,
        bytes: &[u8],
        keys: &mut Vec<K>,
    ) -> Option<()> {
        let mut key = entry.first;
        keys.clear();
        keys.reserve_exact(entry.count as usize);
        keys.push(K::try_from(key).ok()?);
        self.each_number(bytes, entry.count as usize - 1, |gap| {
            key = key.checked_add(gap)?.checked_add(1)?;
            keys.push(K::try_from(key).ok()?);
            Some(())
        })?;
        (key == entry.last).then_some(())
    }

    /// Replaces `values` by those of a block. `None` if the block is not one of such values.
    pub(crate) fn unpack_values(
        &mut self,
        entry: &Entry,
        bytes: &[u8],
        values: &mut Vec<u64>,
    ) -> Option<()> {
        values.clear();
        values.reserve_exact(entry.count as usize);
        self.each_number(bytes, entry.count as usize, |number| {
            values.push(number.try_into().ok()?);
            Some(())
        })
    }

    #[inline]
    fn each_number(
        &mut self,
        bytes: &[u8],
        count: usize,
        mut visit: impl FnMut(u128) -> Option<()>,
    ) -> Option<()> {
        // zstd writes only into the capacity that is there, whatever size the frame claims.
        self.plain.clear();
        self.plain.reserve_exact(count * LONGEST_NUMBER);
        self.decompressor.decompress_to_buffer(bytes, &mut self.plain).ok()?;
        let mut rest = self.plain.iter();
        for _ in 0..count {
            let mut byte = *rest.next()?;
            let (mut number, mut shift) = (u128::from(byte & 0x7F), 0);
            while byte >= 0x80 {
                (byte, shift) = (*rest.next()?, shift + 7);
                number |= u128::from(byte & 0x7F).checked_shl(shift)?;
            }
            visit(number)?;
        }
        rest.next().is_none().then_some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Codec, Entry};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        /// As if the damage had come with a fitting checksum.
        #[test]
        fn any_bytes_give_as_many_numbers_as_the_entry_says_or_none(
            plain in prop::collection::vec(prop_oneof![any::<u8>(), 0..9_u8, Just(255)], 0..30),
            repeats in prop_oneof![9 => Just(1), 1 => Just(100_000_usize)],
            first in prop_oneof![0..9_u128, Just(u128::MAX - 9)],
            count in 1..12_usize,
        ) {
            let (mut codec, entry) = (Codec::new().unwrap(), Entry::new(0, first, first + 9, count));
            for bytes in [zstd::bulk::compress(&plain.repeat(repeats), 1).unwrap(), plain] {
                let (mut keys, mut values) = (Vec::<u128>::new(), Vec::new());
                if codec.unpack_keys(&entry, &bytes, &mut keys).is_some() {
                    prop_assert!(keys.len() == count && keys.is_sorted_by(|a, b| a < b));
                }
                if codec.unpack_values(&entry, &bytes, &mut values).is_some() {
                    prop_assert_eq!(values.len(), count);
                }
                prop_assert!(codec.plain.capacity() < 1000);
            }
        }
    }
}
