//! Octal games: take counters from one heap, and perhaps split what is left in two.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use game_core::Error;

use crate::recipe::{Recipe, Splitting};
use crate::rule::{Options, Rule};

/// The most digits after the point.
const LONGEST_CODE: usize = 255;

/// The rule, parsed from a code such as `0.77`, `.137` or `4.0`, of up to 255 digits.
///
/// Digit k after the point says what taking k counters may leave: it is the sum of 1 for no heap,
/// 2 for one heap and 4 for two. A 4 before the point allows a split that takes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Octal {
    /// From place 0 to the last digit that is not 0.
    digits: Vec<u8>,
}

impl Rule for Octal {}

impl Options for Octal {
    fn options(
        &self,
        heap: u64,
        mut visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (&digit, take) in self.digits.iter().zip(0..=heap) {
            let left = heap - take;
            if digit & if left == 0 { 1 } else { 2 } != 0 {
                visit([left, 0])?;
            }
            if digit & 4 != 0 {
                (1..=left / 2).try_for_each(|part| visit([left - part, part]))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn recipe(&self) -> Recipe {
        let takes =
            |bit: u8| (0..self.digits.len()).filter(|&take| self.digits[take] & bit != 0).collect();
        Recipe::Splitting(Splitting {
            clearing: takes(1),
            shrinking: takes(2),
            dividing: takes(4),
            is_unequal: false,
        })
    }
}

impl FromStr for Octal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |why: &str| {
            Error::invalid_input(format!("{why}; an octal code is written like 0.77, 0.137 or 4.0"))
        };
        // Books print the point raised, and some countries as a comma.
        let (before, after) = text
            .trim()
            .split_once(['.', '·', ','])
            .ok_or_else(|| refuse("the point is missing"))?;
        let first = match before {
            "" | "0" => 0,
            "4" => 4,
            _ => return Err(refuse("only 0 or 4 may stand before the point")),
        };
        let rest = after.trim_end_matches('0').chars().map(|c| {
            c.to_digit(8)
                .map(|digit| digit as u8)
                .ok_or_else(|| refuse(&format!("{c:?} is not a digit from 0 to 7")))
        });
        match [Ok(first)].into_iter().chain(rest).collect::<Result<Vec<_>, _>>()? {
            digits if digits == [0] => Err(refuse("this code allows no move")),
            digits if digits.len() > LONGEST_CODE + 1 => {
                Err(refuse(&format!("there are over {LONGEST_CODE} digits")))
            }
            digits => Ok(Self { digits }),
        }
    }
}

impl fmt::Display for Octal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let after: String = self.digits[1..].iter().map(|digit| char::from(b'0' + digit)).collect();
        write!(f, "{}.{after:0<1}", self.digits[0])
    }
}
