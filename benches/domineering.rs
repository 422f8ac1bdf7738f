//! Domineering on 8 by 8 cells, from its rules and symmetries. It has 8 GiB, and prints the winner and the time.

use std::ops::ControlFlow;
use std::time::Instant;

use game_core::{Error, Game, Limits, Outcome, Planner, Step};

struct Domineering;

impl Game for Domineering {
    /// The empty cells, and whether the mover lays across.
    type Position = (u64, bool);
    /// The two cells that the domino covers.
    type Move = u64;
    type Value = Outcome;

    fn start(&self) -> (u64, bool) {
        (u64::MAX, false)
    }
    fn moves(
        &self,
        &(empty, across): &(u64, bool),
        mut visit: impl FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (step, cells) = if across { (1, 0x7F7F_7F7F_7F7F_7F7F) } else { (8, u64::MAX) };
        let mut corners = empty & empty >> step & cells;
        while corners != 0 {
            visit((1 | 1 << step) << corners.trailing_zeros())?;
            corners &= corners - 1;
        }
        ControlFlow::Continue(())
    }
    fn play(&self, &(empty, across): &(u64, bool), cells: &u64) -> Step<(u64, bool), Outcome> {
        Step::to((empty ^ cells, !across))
    }
    fn end(&self, _: &(u64, bool)) -> Outcome {
        Outcome::Loss
    }
    fn canonical(&self, (empty, across): (u64, bool)) -> (u64, bool) {
        let turned = empty.reverse_bits();
        (empty.min(empty.swap_bytes()).min(turned).min(turned.swap_bytes()), across)
    }
}

fn main() -> Result<(), Error> {
    let started = Instant::now();
    let solution = Planner::new(&Domineering).limits(&Limits::new().memory(8 << 30)).solve()?;
    // Breuker, Uiterwijk and van den Herik, "Solving 8 × 8 Domineering".
    assert_eq!(solution.value(), Outcome::Win);
    println!("The first player wins, after {:.0?}.\n{}", started.elapsed(), solution.explain());
    Ok(())
}
