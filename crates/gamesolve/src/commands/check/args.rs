//! The flags of `check`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::Args;
use game_catalog::text::{parse_integer, parse_range};

use super::answer::{Asked, TieGoesTo};
use crate::run::parse_time;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct CheckArgs {
    /// What the program prints [default: margin, or winner in a game without points]
    #[arg(long, value_name = "KIND")]
    pub(super) answer: Option<Asked>,
    /// Who wins a tie, with --answer winner
    #[arg(long, value_name = "WHO", default_value = "nobody")]
    pub(super) tie: TieGoesTo,
    /// How many numbers a row has [default: 1..40; 1..3 for heaps that are searched]
    #[arg(long, value_name = "LO..HI", value_parser = parse_range::<u64>)]
    pub(super) length: Option<RangeInclusive<u64>>,
    /// The range of the numbers [default: 1..100; 1..8 for heaps that are searched]
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true, value_parser = parse_range::<i64>)]
    pub(super) values: Option<RangeInclusive<i64>>,
    /// Use only rows of even length
    #[arg(long)]
    pub(super) even: bool,
    /// The seed of the random rows
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = parse_integer::<u64>)]
    pub(super) seed: u64,
    /// How many rows to try
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) cases: u32,
    /// How long the program may take on one row
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_time)]
    pub(super) timeout: Duration,
    /// The program and its arguments. It reads the count, unless the game fixes it, and then the numbers
    #[arg(last = true, required = true)]
    pub(super) program: Vec<OsString>,
}
