//! The flags that every command takes.

use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;
use fundu::{CustomDurationParser, SYSTEMD_TIME_UNITS};

#[derive(Args)]
#[command(next_help_heading = "Output and limits", about = None, long_about = None)]
pub(crate) struct CommonArgs {
    /// Print one JSON object
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Use at most this many threads [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Use at most this much memory, such as 2GiB [default: most of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub(super) memory_limit: Option<u64>,
    /// Stop after this long, such as 30s or 5m
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_time)]
    pub(super) time_limit: Option<Duration>,
}

pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    match text.parse::<ByteSize>() {
        Ok(size) if text.ends_with(char::is_alphabetic) => Ok(size.as_u64()),
        _ => Err("write a number and a unit, such as 256MiB or 2GiB".into()),
    }
}

pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    // Those from nanoseconds to days. The next take `5M` for five months.
    let parser = CustomDurationParser::builder()
        .time_units(&SYSTEMD_TIME_UNITS[..7])
        .allow_time_unit_delimiter()
        .parse_multiple(None)
        .disable_infinity()
        .build();
    let time = parser.parse(text).ok().and_then(|time| Duration::try_from(time).ok());
    // The parser takes a number without a unit for seconds, as in `1.5.5s`, and saturates.
    let is_one = |number: &str| number.trim().is_empty() || number.trim().parse::<f64>().is_ok();
    let has_units =
        text.ends_with(char::is_alphabetic) && text.split(char::is_alphabetic).all(is_one);
    time.filter(|&time| has_units && time < Duration::MAX)
        .ok_or_else(|| "write a number and a unit of at most days, such as 500ms, 30s or 5m".into())
}
