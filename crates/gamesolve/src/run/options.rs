//! The flags that every command takes.

use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;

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
    // humantime panics where a sum of terms carries past the longest duration, so they are added here.
    let mut after_unit = false;
    let starts = text.char_indices().filter(|&(_, c)| {
        let begins_term = after_unit && c.is_ascii_digit();
        after_unit = c.is_alphabetic() || (after_unit && c.is_whitespace());
        begins_term
    });
    let edges: Vec<_> =
        [0].into_iter().chain(starts.map(|(index, _)| index)).chain([text.len()]).collect();
    edges.windows(2).try_fold(Duration::ZERO, |sum, term| {
        let term = humantime::parse_duration(&text[term[0]..term[1]]).ok();
        let sum = term.and_then(|term| sum.checked_add(term));
        sum.ok_or_else(|| "write a number and a unit, such as 500ms, 30s or 5m".into())
    })
}
