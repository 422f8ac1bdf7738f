//! The direction of a row, as a type. A loop is compiled once for each that it takes.

use crate::position::{Cell, MOST_AXES};

pub(super) trait Direction {
    /// 1 or -1 if it is known to be along the last axis.
    const LAST: i64 = 0;

    /// The shift from one cell to the next, which at run time is `along`.
    fn shift(axes: usize, along: &Cell) -> Cell;

    #[inline(always)]
    fn is(axes: usize, along: &Cell) -> bool {
        Self::shift(axes, along)[..axes] == along[..axes]
    }
}

/// Up an `AXIS`, and by `NEXT` along the one after it.
pub(super) trait VectorDirection: Direction {
    const AXIS: usize;
    const NEXT: i64;
}

/// Known only at run time.
pub(super) struct Any;

/// Along the last axis, up or down.
pub(super) struct Last<const SIGN: i64>;

pub(super) struct Along<const AXIS: usize, const NEXT: i64>;

impl<const AXIS: usize, const NEXT: i64> VectorDirection for Along<AXIS, NEXT> {
    const AXIS: usize = AXIS;
    const NEXT: i64 = NEXT;
}

impl Direction for Any {
    #[inline(always)]
    fn shift(_: usize, along: &Cell) -> Cell {
        *along
    }
}

impl<const SIGN: i64> Direction for Last<SIGN> {
    const LAST: i64 = SIGN;

    #[inline(always)]
    fn shift(axes: usize, _: &Cell) -> Cell {
        let mut shift = [0; MOST_AXES];
        shift[axes - 1] = SIGN;
        shift
    }
}

impl<const AXIS: usize, const NEXT: i64> Direction for Along<AXIS, NEXT> {
    #[inline(always)]
    fn shift(_: usize, _: &Cell) -> Cell {
        let mut shift = [0; MOST_AXES];
        (shift[AXIS], shift[AXIS + 1]) = (1, NEXT);
        shift
    }
}

/// Returns `$work` with the type `$D` for the direction `$along`, if that is a vector direction.
macro_rules! with_direction {
    ($along:expr, $G:ty, $D:ident => $work:expr) => {
        with_direction!($along, $G, $D => $work; 0 0, 1 0, 2 0, 0 1, 1 1, 2 1, 0 -1, 1 -1, 2 -1);
    };
    ($along:expr, $G:ty, $D:ident => $work:expr; $($axis:literal $next:literal),*) => {$(
        if const { $axis + (($next != 0) as usize) < axes::<$G>() } {
            type $D = Along<$axis, { $next }>;
            if $D::is(axes::<$G>(), $along) {
                return $work;
            }
        }
    )*};
}

pub(super) use with_direction;

/// Whether it goes up one of the first three axes, and perhaps one step along the next.
pub(in crate::engines::table) fn is_vector_direction(along: &Cell) -> bool {
    let rest = along
        .iter()
        .position(|&step| step != 0)
        .filter(|&axis| axis < 3)
        .map(|axis| &along[axis..]);
    matches!(rest, Some([1, -1..=1, rest @ ..]) if rest.iter().all(|&step| step == 0))
}
