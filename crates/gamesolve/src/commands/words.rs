//! `--words`: what a judge calls the winners.

use std::str::FromStr;

use game_core::Outcome;

use crate::failure::Failure;

/// For the first player, the second, and perhaps a tie.
#[derive(Clone)]
pub(crate) struct Words(Vec<String>);

const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

impl FromStr for Words {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words: Vec<_> = text.split(',').map(|word| word.trim().to_owned()).collect();
        let is_word = |word: &String| !word.is_empty() && !word.contains(char::is_control);
        if !(2..=3).contains(&words.len()) || !words.iter().all(is_word) {
            return Err(
                "give the words for the first and the second player, and perhaps for a tie, as in Alice,Bob,Draw",
            );
        }
        if (1..words.len()).any(|place| words[..place].contains(&words[place])) {
            return Err("the words must differ; to give ties to one player, use --tie");
        }
        Ok(Self(words))
    }
}

impl Words {
    pub(crate) fn of(&self, outcome: Outcome) -> Result<&str, Failure> {
        let word = OUTCOMES.iter().zip(&self.0).find(|(own, _)| **own == outcome);
        word.map(|(_, word)| word.as_str()).ok_or_else(|| {
            Failure::usage("an input is a tie, and --words has no word for that; add a third, as in Alice,Bob,Draw")
        })
    }

    pub(crate) fn outcome(&self, word: &str) -> Option<Outcome> {
        OUTCOMES.into_iter().zip(&self.0).find(|(_, own)| *own == word).map(|(outcome, _)| outcome)
    }
}
