//! A loop along a row, in the form that the compiler can vectorise.

use super::axes;
use super::direction::Direction;
use crate::Game;
use crate::position::{Cell, MOST_AXES};

/// So many cells at each end of a run are not for this loop. A coordinate that varies is then at
/// least this, and a test such as `heap > 2` vanishes.
pub(in crate::engines::table) const EDGE: usize = 8;
pub(in crate::engines::table) const MOST_LANES: usize = 4096;
/// No coordinate that varies is much larger, so none of 32 bits overflows.
const LARGEST: u64 = 1 << 30;

/// Whether the coordinates that vary are neither too small nor too large, as [`for_lanes`] needs.
pub(super) fn suits_lanes(first: &Cell, along: &Cell) -> bool {
    first
        .iter()
        .zip(along)
        .all(|(&number, &step)| step == 0 || (number as u64).wrapping_sub(EDGE as u64) < LARGEST)
}

/// Sets each of the `lanes` to what `each` gives for its place and its cell, unless a coordinate falls
/// too low or `at_first` gives up. That is a closure apart, since the compiler is sure to inline
/// `moves` only if one place calls it.
#[inline(always)]
pub(super) fn for_lanes<G: Game, D: Direction, T>(
    first: &Cell,
    lanes: &mut [T],
    at_first: impl FnOnce(&Cell) -> Option<T>,
    mut each: impl FnMut(usize, &Cell) -> T,
) -> bool {
    let (axes, len) = (axes::<G>(), lanes.len().min(MOST_LANES));
    let along = D::shift(axes, first);
    // The remainder changes nothing, but the compiler learns more from it than from a test.
    let mut above_edge = [0; MOST_AXES];
    for axis in 0..axes {
        above_edge[axis] = (first[axis] as u64).wrapping_sub(EDGE as u64) % LARGEST;
    }
    // Only in this form does the compiler see that an index which falls stays within its bounds.
    let cell_at = std::convert::identity(
        #[inline(always)]
        |lane: usize| {
            let mut cell = *first;
            for axis in 0..axes {
                cell[axis] = match along[axis] {
                    1 => above_edge[axis] + EDGE as u64 + lane as u64,
                    -1 => above_edge[axis].checked_sub(lane as u64)? + EDGE as u64,
                    _ => continue,
                } as i64;
            }
            Some(cell)
        },
    );
    let Some(first) = cell_at(0).filter(|_| len > 0) else { return false };
    // What the rules load and check for the first cell, the compiler need not for the others.
    let Some(own) = at_first(&first) else { return false };
    lanes[0] = own;
    #[expect(clippy::needless_range_loop, reason = "the compiler must see the one counter")]
    for lane in 1..len {
        let Some(cell) = cell_at(lane) else { return false };
        lanes[lane] = each(lane, &cell);
    }
    len == lanes.len()
}
