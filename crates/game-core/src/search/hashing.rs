//! A hash that keeps neighbouring positions in neighbouring buckets.
//!
//! A large table spends its time on cache misses, and a move usually changes a number in the
//! position by a little. So the lowest bits of the key's last numbers are left out of the mixing
//! and added afterwards: each tile of sixteen neighbours shares a cache line or two, and the
//! tiles are scattered as by any hash.

use std::hash::{BuildHasher, Hash, Hasher};

/// The fractional digits of pi.
const SEEDS: [u64; 3] = [0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7344, 0xA409_3822_299F_31D1];
/// One bucket further, and another tag in the top seven bits, which hashbrown compares first.
const NEXT_IN_TILE: u64 = 1 + (37 << 57);

#[inline]
pub(crate) fn hash(key: &impl Hash) -> u64 {
    let mut hasher = Tiles { mixed: SEEDS[0], last: [0; 2], numbers: 0 };
    key.hash(&mut hasher);
    hasher.finish()
}

/// For a key of fixed shape, all branches here are decided at compile time.
struct Tiles {
    mixed: u64,
    last: [u64; 2],
    numbers: usize,
}

#[inline]
fn mix(state: u64, number: u64) -> u64 {
    let product = u128::from(state ^ number) * u128::from(SEEDS[2]);
    product as u64 ^ (product >> 64) as u64
}

macro_rules! write_as_u64 {
    ($($method:ident: $int:ty),*) => {$(
        #[inline]
        fn $method(&mut self, number: $int) {
            self.write_u64(number.into());
        }
    )*};
}

impl Hasher for Tiles {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let mut hasher = foldhash::fast::FixedState::with_seed(self.mixed).build_hasher();
        hasher.write(bytes);
        self.mixed = hasher.finish();
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        if self.numbers >= 2 {
            self.mixed = mix(self.mixed, self.last[0]);
        }
        self.last = [self.last[1], number];
        self.numbers += 1;
    }

    write_as_u64!(write_u8: u8, write_u16: u16, write_u32: u32);

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        let [before, last] = self.last;
        let (tile, place) = if self.numbers < 2 {
            (mix(self.mixed, last >> 4), last & 15)
        } else {
            (mix(mix(self.mixed, before >> 2), last >> 2), (before & 3) << 2 | last & 3)
        };
        tile.wrapping_add(place.wrapping_mul(NEXT_IN_TILE))
    }
}
