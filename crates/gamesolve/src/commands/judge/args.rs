//! The flags that say what a problem's inputs and answers are.

use std::ops::RangeInclusive;

use clap::Args;
use game_catalog::text::{parse_integer, parse_range};

use super::answer::{Asked, TieGoesTo};
use crate::commands::words::Words;
use crate::input::Batch;

#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub(crate) struct ProblemArgs {
    /// What a program prints [default: margin, or winner in a game without points]
    #[arg(long, value_name = "KIND")]
    pub(crate) answer: Option<Asked>,
    /// Who wins a tie, with --answer winner
    #[arg(long, value_name = "WHO", default_value = "nobody")]
    pub(crate) tie: TieGoesTo,
    /// What a program prints for the first player, the second, and perhaps a tie, as in Alice,Bob
    #[arg(long, value_name = "FIRST,SECOND[,TIE]", allow_hyphen_values = true)]
    pub(crate) words: Option<Words>,
    /// How many numbers a row has [default: 1..40; 1..3 for heaps that are searched]
    #[arg(long, value_name = "LO..HI", value_parser = parse_range::<u64>)]
    pub(crate) length: Option<RangeInclusive<u64>>,
    /// The range of the numbers, or of one parameter; it may be repeated [default: 1..100; 1..8 for heaps that are searched]
    #[arg(long, value_name = "[NAME=]LO..HI", allow_hyphen_values = true, value_parser = parse_values)]
    pub(crate) values: Vec<NamedRange>,
    /// Use only rows of even length
    #[arg(long)]
    pub(crate) even: bool,
    /// Put many cases into one input, and mark their end so
    #[arg(long, value_name = "END")]
    pub(crate) batch: Option<Batch>,
    /// The seed of the random inputs
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = parse_integer::<u64>)]
    pub(crate) seed: u64,
}

/// Without a name, it is for each parameter that has no range of its own.
pub(crate) type NamedRange = (Option<String>, RangeInclusive<i64>);

fn parse_values(text: &str) -> Result<NamedRange, String> {
    // The sign in `1..=5` belongs to the range.
    match text.split_once('=').filter(|(name, _)| !name.ends_with("..")) {
        Some((name, range)) => Ok((Some(name.trim().into()), parse_range(range)?)),
        None => Ok((None, parse_range(text)?)),
    }
}
