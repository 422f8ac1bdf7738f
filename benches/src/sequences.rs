//! Grundy sequences of octal games. Every value is computed, whatever the period.

use game_core::Limits;
use heap_games::Sequence;
use heap_games::octal::Octal;

use crate::Workload;
use crate::workload::Field;

/// A code, and a number of heaps.
pub(crate) type Job = (&'static str, usize);

const JOBS: [Job; 5] = [
    ("0.6", 100_000),
    ("0.16", 600_000),
    ("0.56", 700_000),
    ("0.376", 1_000_000),
    ("0.007", 50_000),
];

pub(crate) fn checksum(values: impl Iterator<Item = u32>) -> i64 {
    values.fold(0, |sum: i64, value| sum.wrapping_mul(1_000_003).wrapping_add(value.into()))
}

/// It searches for the period as well, which the peers do not.
fn sparse(&(code, heaps): &Job) -> i64 {
    let mut sequence =
        Sequence::new(&code.parse::<Octal>().expect("the code is valid"), &Limits::new());
    let last = heaps as u64 - 1;
    sequence.find_period(last).and_then(|_| sequence.compute(last)).expect("there are no limits");
    assert!(
        sequence.peak_bytes() <= 4 * heaps as u64,
        "{} bytes for {heaps} heaps",
        sequence.peak_bytes()
    );
    checksum(sequence.iter().take(heaps))
}

pub(crate) fn races() -> Vec<Workload> {
    let race = |job: Job| {
        let field = Field::new("grundy", format!("{} to {}", job.0, job.1), move || job)
            .run("sparse", sparse);
        #[cfg(feature = "peers")]
        let field = crate::peers::ogs::enter(field);
        field.finish()
    };
    JOBS.map(race).into()
}
