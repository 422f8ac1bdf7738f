//! The letters that an automaton reads: a digit for each of its variables.

use game_core::Error;
use num_bigint::BigUint;

use crate::Numeration;

const MOST_LETTERS: u64 = 1 << 20;

/// A natural number in a formula, and its track in an automaton.
pub(crate) type Variable = u64;

/// A letter is a number whose digit in place `i`, from the lowest, is that of track `i`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Alphabet {
    pub(crate) numeration: Numeration,
    /// In rising order.
    pub(crate) tracks: Vec<Variable>,
    pub(crate) letters: usize,
}

impl Alphabet {
    pub(crate) fn new(
        numeration: Numeration,
        tracks: impl IntoIterator<Item = Variable>,
    ) -> Result<Self, Error> {
        let mut tracks: Vec<_> = tracks.into_iter().collect();
        tracks.sort_unstable();
        tracks.dedup();
        let letters = u64::from(numeration.radix()).saturating_pow(tracks.len() as u32);
        if letters > MOST_LETTERS {
            return Err(Error::too_many("letters in an automaton", MOST_LETTERS));
        }
        Ok(Self { numeration, tracks, letters: letters as usize })
    }

    /// The digit of each track.
    pub(crate) fn digits(&self, letter: usize) -> impl Iterator<Item = u8> + use<> {
        let radix = usize::from(self.numeration.radix());
        let rests = std::iter::successors(Some(letter), move |rest| Some(rest / radix));
        rests.take(self.tracks.len()).map(move |rest| (rest % radix) as u8)
    }

    /// What a digit 1 on the track of `variable` adds to a letter; 0 if it has no track.
    pub(crate) fn weight(&self, variable: Variable) -> usize {
        let radix = usize::from(self.numeration.radix());
        self.tracks.binary_search(&variable).map_or(0, |place| radix.pow(place as u32))
    }

    /// For each letter, the one of `other` that has its digits on the tracks that they share, and
    /// 0 on any other.
    pub(crate) fn letters_in(&self, other: &Self) -> Vec<usize> {
        let weights: Vec<_> = self.tracks.iter().map(|&track| other.weight(track)).collect();
        let translate = |letter| {
            self.digits(letter).zip(&weights).map(|(digit, by)| usize::from(digit) * by).sum()
        };
        (0..self.letters).map(translate).collect()
    }

    /// A bit for each track whose digit in `letter` passes `test`.
    pub(crate) fn mask(&self, letter: usize, test: impl Fn(u8) -> bool) -> u32 {
        self.digits(letter).enumerate().map(|(track, digit)| u32::from(test(digit)) << track).sum()
    }

    /// The letters that spell these numbers, with 0 on the other tracks.
    pub(crate) fn word(&self, numbers: &[(Variable, BigUint)]) -> Vec<usize> {
        let mut backwards = Vec::new();
        for (variable, number) in numbers {
            let (digits, weight) = (self.numeration.digits(number), self.weight(*variable));
            backwards.resize(backwards.len().max(digits.len()), 0);
            for (letter, &digit) in backwards.iter_mut().zip(digits.iter().rev()) {
                *letter += usize::from(digit) * weight;
            }
        }
        backwards.reverse();
        backwards
    }

    /// The number that `word` spells on each track.
    pub(crate) fn numbers(&self, word: &[usize]) -> Vec<BigUint> {
        let number = |track| {
            let digits: Vec<_> =
                word.iter().filter_map(|&letter| self.digits(letter).nth(track)).collect();
            self.numeration.number(&digits)
        };
        (0..self.tracks.len()).map(number).collect()
    }
}
