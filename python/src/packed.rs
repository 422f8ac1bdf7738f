//! A list of integers in few bits. Equal lists of one game are packed alike.

use smallvec::SmallVec;
use triomphe::ThinArc;

pub(crate) type Numbers = SmallVec<[i64; 32]>;

/// The bits that a key has room for within itself.
pub(crate) const SHORT_BITS: usize = 112;

/// How many bits each number has, and whether its lowest is its sign.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Width(u8);

const SIGNED: u8 = 1 << 7;

#[inline]
fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

impl Width {
    /// The most that `count` numbers of either sign can have in a short list.
    #[inline]
    pub(crate) fn sharing(count: usize) -> Self {
        Self(SIGNED | (SHORT_BITS / count.max(1)).clamp(1, 64) as u8)
    }

    /// The least that holds the numbers of these `pieces`.
    #[inline(always)]
    pub(crate) fn least(pieces: &[&[i64]]) -> Self {
        let bits = |all: u64| (u64::BITS - all.leading_zeros()).max(1) as u8;
        let joined = |code: fn(i64) -> u64| {
            let of_piece = |piece: &&[i64]| piece.iter().fold(0, |all, &own| all | code(own));
            pieces.iter().map(of_piece).fold(0, |all, own| all | own)
        };
        match joined(|number| number as u64) {
            all if all as i64 >= 0 => Self(bits(all)),
            _ => Self(SIGNED | bits(joined(zigzag))),
        }
    }

    #[inline]
    pub(crate) fn bits(self) -> usize {
        (self.0 & !SIGNED).into()
    }

    #[inline]
    fn code(self, number: i64) -> u64 {
        if self.0 & SIGNED == 0 { number as u64 } else { zigzag(number) }
    }

    /// The number in the lowest of these bits.
    #[inline]
    fn number(self, bits: u64) -> i64 {
        let code = bits & u64::MAX >> (64 - self.bits());
        if self.0 & SIGNED == 0 { code as i64 } else { (code >> 1) as i64 ^ -((code & 1) as i64) }
    }

    /// All the numbers as one, the first lowest, if they fit.
    #[inline(always)]
    pub(crate) fn pack_short(self, pieces: &[&[i64]]) -> Option<Short> {
        let count: usize = pieces.iter().map(|piece| piece.len()).sum();
        if self.bits() * count > SHORT_BITS {
            return None;
        }
        let (mut packed, mut all) = (0, 0);
        for piece in pieces.iter().rev() {
            for &number in piece.iter().rev() {
                all |= self.code(number);
                packed = packed << self.bits() | u128::from(self.code(number));
            }
        }
        (u128::from(all) >> self.bits() == 0).then_some(Short {
            high: u64::from(self.0) << 48 | (packed >> 64) as u64,
            low: packed as u64,
        })
    }
}

/// A list within [`SHORT_BITS`], with its width above those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, game_core::Position)]
pub(crate) struct Short {
    pub(crate) high: u64,
    pub(crate) low: u64,
}

impl Short {
    /// Other numbers may follow the last.
    #[inline]
    pub(crate) fn numbers(self) -> impl Iterator<Item = i64> {
        let (width, mut packed) =
            (Width((self.high >> 48) as u8), u128::from(self.high) << 64 | u128::from(self.low));
        std::iter::repeat_with(move || {
            let number = width.number(packed as u64);
            packed >>= width.bits();
            number
        })
    }
}

/// A list that is too long or too wide to be short.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Long(ThinArc<Width, u64>);

impl Long {
    /// The `width` must be the [least](Width::least) for these `numbers`.
    pub(crate) fn new(width: Width, numbers: &[i64]) -> Self {
        let pack = |chunk: &[i64]| {
            let shifted =
                |(place, &number): (usize, &i64)| width.code(number) << (place * width.bits());
            chunk.iter().enumerate().map(shifted).fold(0, |word, bits| word | bits)
        };
        Self(ThinArc::from_header_and_iter(width, numbers.chunks(64 / width.bits()).map(pack)))
    }

    /// Zeros may follow the last.
    pub(crate) fn numbers(&self) -> Numbers {
        let (width, words) = (self.0.header.header, &self.0.slice);
        let in_word = 64 / width.bits();
        let mut numbers = Numbers::from_elem(0, words.len() * in_word);
        for (chunk, word) in numbers.chunks_exact_mut(in_word).zip(words) {
            for (place, number) in chunk.iter_mut().enumerate() {
                *number = width.number(word >> (place * width.bits()));
            }
        }
        numbers
    }

    pub(crate) fn bytes(&self) -> usize {
        40 + 8 * self.0.slice.len()
    }
}
