//! A loop along a row, in the form that the compiler can vectorise.

use super::direction::VectorDirection;
use crate::position::Cell;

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
pub(super) fn for_lanes<D: VectorDirection, T>(
    first: &Cell,
    lanes: &mut [T],
    at_first: impl FnOnce(&Cell) -> Option<T>,
    mut each: impl FnMut(usize, &Cell) -> T,
) -> bool {
    let len = lanes.len().min(MOST_LANES);
    // The remainder changes nothing, but the compiler learns more from it than from a test.
    let above_edge = |axis: usize| (first[axis] as u64).wrapping_sub(EDGE as u64) % LARGEST;
    let (own, next) = (above_edge(D::AXIS), above_edge(D::AXIS + 1));
    // Only in this form does the compiler see that an index which falls stays within its bounds.
    // A loop over the axes would be unrolled too late for the loop over the lanes to be vectorised.
    let cell_at = std::convert::identity(
        #[inline(always)]
        |lane: usize| {
            let mut cell = *first;
            cell[D::AXIS] = (own + EDGE as u64 + lane as u64) as i64;
            match D::NEXT {
                1 => cell[D::AXIS + 1] = (next + EDGE as u64 + lane as u64) as i64,
                -1 => cell[D::AXIS + 1] = (next.checked_sub(lane as u64)? + EDGE as u64) as i64,
                _ => {}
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
