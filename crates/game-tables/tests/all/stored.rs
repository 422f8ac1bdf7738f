//! Tables that were stored in each format still open. These rules and fixtures never change.

use std::ops::ControlFlow;
use std::path::Path;

use game_core::{Game, Limits, Minimax, Step, Tiered};
use game_tables::{Summary, Tiers};

use crate::common::{copy, listing};

/// Large enough for shards, and regular enough to take almost no room.
struct Funnel;

const WIDTHS: [u64; 4] = [5, 240_000, 400, 1];

impl Game for Funnel {
    type Position = (usize, u64);
    type Move = u64;
    type Value = i32;

    fn start(&self) -> (usize, u64) {
        (3, 0)
    }
    fn moves(
        &self,
        &(tier, _): &(usize, u64),
        visit: impl FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..[0, 2, 600, 400][tier]).try_for_each(visit)
    }
    fn play(&self, &(tier, index): &(usize, u64), &mv: &u64) -> Step<(usize, u64), i32> {
        let step = Step::to((tier - 1, (index * 600 + mv) % WIDTHS[tier - 1]));
        let step = step.gain(((index + mv) % 4 * 50) as i32 - 70);
        if mv % 2 == 1 { step.again() } else { step }
    }
    fn end(&self, &(_, index): &(usize, u64)) -> i32 {
        index as i32 - 2
    }
}

impl Tiered for Funnel {
    type Key = u64;

    fn tier(&self, &(tier, _): &(usize, u64)) -> u64 {
        tier as u64
    }
    fn key(&self, &(tier, index): &(usize, u64)) -> u64 {
        index * 200 + tier as u64
    }
    fn position(&self, key: u64) -> (usize, u64) {
        (key as usize % 200, key / 200)
    }
    fn rules_id(&self) -> String {
        "funnel".into()
    }
}

#[test]
fn whole_and_partial_tables_of_format_1() {
    let expected = listing(&mut Minimax::new(&Funnel).solve().unwrap()).unwrap();
    for (name, tiers) in [("whole", (4, 4)), ("finding", (2, 0)), ("valuing", (4, 2))] {
        let folder = tempfile::tempdir().unwrap();
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1").join(name);
        copy(&stored, folder.path());
        let table = Summary::read(&folder).unwrap();
        table.verify(&Limits::new()).unwrap();
        assert_eq!(table.tiers(), Some(tiers));
        let mut solution = Tiers::new(&Funnel).table(&folder).solve().unwrap();
        assert!(listing(&mut solution).unwrap() == expected, "{name}");
    }
}
