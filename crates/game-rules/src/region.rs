//! The box of positions that a table covers.

use std::fmt;

/// The most coordinates that a table has.
pub const AXES: usize = 8;

/// A position's coordinates, its places along a table's axes, or a change of either. Unused axes stay at 0.
pub type Cell = [i64; AXES];

/// The values of one coordinate, as in Python's `range`. All lie within 2⁶² of 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The first.
    pub first: i64,
    /// From each to the next.
    pub step: i64,
    /// How many there are.
    pub len: i64,
}

impl Axis {
    /// The place of `number`, if it is one of the values.
    #[inline]
    pub fn place(&self, number: i64) -> Option<i64> {
        let offset = number.checked_sub(self.first)?;
        let place = match self.step {
            1 => offset,
            step => offset.checked_rem(step).filter(|&rest| rest == 0).map(|_| offset / step)?,
        };
        (0..self.len).contains(&place).then_some(place)
    }

    pub(crate) fn at(&self, place: i64) -> i64 {
        self.first + self.step * place
    }

    fn covers(&self, other: &Self) -> bool {
        [0, 1.min(other.len - 1), other.len - 1]
            .iter()
            .all(|&place| self.place(other.at(place)).is_some())
    }
}

/// An [`Axis`] for each coordinate.
///
/// A cell has a place for each coordinate that varies. So one that does not costs a table nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    axes: Vec<Axis>,
    /// The coordinates that a cell has places for; at least one.
    varying: Vec<usize>,
}

impl Region {
    /// There must be from 1 to [`AXES`] axes.
    pub fn new(axes: Vec<Axis>) -> Self {
        let mut varying: Vec<_> = (0..axes.len()).filter(|&axis| axes[axis].len != 1).collect();
        varying.extend(varying.is_empty().then_some(0));
        Self { axes, varying }
    }

    /// Its axes.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// Whether it has the position with these coordinates.
    #[inline]
    pub fn contains(&self, coordinates: &[i64]) -> bool {
        self.axes.iter().zip(coordinates).all(|(axis, &number)| axis.place(number).is_some())
    }

    /// How many cells it has.
    pub fn cells(&self) -> f64 {
        self.axes.iter().map(|axis| axis.len as f64).product()
    }

    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.axes.iter().zip(&other.axes).all(|(own, other)| own.covers(other))
    }

    pub(crate) fn varying(&self) -> &[usize] {
        &self.varying
    }

    /// How many places a cell has along each axis.
    pub(crate) fn lens(&self) -> Cell {
        std::array::from_fn(|index| self.varying.get(index).map_or(1, |&axis| self.axes[axis].len))
    }

    pub(crate) fn cell(&self, coordinates: &[i64]) -> Option<Cell> {
        let mut cell = [0; AXES];
        for (place, &axis) in cell.iter_mut().zip(&self.varying) {
            *place = self.axes[axis].place(coordinates[axis])?;
        }
        (self.varying.len() == self.axes.len() || self.contains(coordinates)).then_some(cell)
    }

    #[inline]
    pub(crate) fn coordinates(&self, cell: &[i64]) -> Cell {
        let mut coordinates = [0; AXES];
        coordinates.iter_mut().zip(&self.axes).for_each(|(own, axis)| *own = axis.first);
        for (&place, &axis) in cell.iter().zip(&self.varying) {
            coordinates[axis] = self.axes[axis].at(place);
        }
        coordinates
    }

    /// Some cells from all over it, always the same ones.
    pub(crate) fn scattered(&self, count: u64) -> impl Iterator<Item = Cell> + use<> {
        let lens = self.lens();
        (0..count.min(2 * self.cells().min(1e9) as u64)).map(move |index| {
            std::array::from_fn(|axis| {
                let seed =
                    (index * AXES as u64 + axis as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                ((seed ^ seed >> 29).wrapping_mul(seed) >> 8) as i64 % lens[axis]
            })
        })
    }
}

/// Such as `0..=9 by 2..=8 in steps of 2`.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, axis) in self.axes.iter().enumerate() {
            write!(
                f,
                "{}{}..={}",
                if index > 0 { " by " } else { "" },
                axis.first,
                axis.at(axis.len - 1)
            )?;
            if axis.step != 1 {
                write!(f, " in steps of {}", axis.step)?;
            }
        }
        Ok(())
    }
}
