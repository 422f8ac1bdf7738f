//! Connect Four on bitboards.

use std::ops::ControlFlow;

use game_core::{Game, Outcome, Step, Tiered};

/// The mover's stones and the other player's. A column takes one bit more than its height, from
/// the bottom up; the spare bit keeps lines from running into the next column.
pub(crate) type Board = [u64; 2];

pub(crate) struct ConnectFour {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Whether a board and its mirror image are one position.
    pub(crate) mirrored: bool,
    /// The columns from the centre outwards, as good moves tend to be.
    order: Vec<u32>,
    /// The lowest cell of each column.
    bottom: u64,
    /// For `position`: the cells with at least 1, 2, 4, ... others above them in their column.
    with_room_above: Vec<u64>,
}

impl ConnectFour {
    pub(crate) fn new(width: u64, height: u64, mirrored: bool) -> Result<Self, String> {
        if width == 0 || height == 0 || width.saturating_mul(height.saturating_add(1)) > 63 {
            return Err(
                "give a width and a height from 1, with width * (height + 1) at most 63".into()
            );
        }
        let (width, height) = (width as u32, height as u32);
        let mut order: Vec<u32> = (0..width).collect();
        order.sort_by_key(|column| (2 * column + 1).abs_diff(width));
        let bottom = (0..width).map(|column| 1 << (column * (height + 1))).sum();
        let drops = (0..=height.ilog2()).map(|power| 1 << power);
        let with_room_above = drops.map(|drop| bottom * ((1 << (height + 1 - drop)) - 1)).collect();
        Ok(Self { width, height, mirrored, order, bottom, with_room_above })
    }

    pub(crate) fn cell(&self, column: u32, row: u32) -> u64 {
        1 << (column * (self.height + 1) + row)
    }

    fn has_four(&self, stones: u64) -> bool {
        [1, self.height, self.height + 1, self.height + 2].iter().any(|&step| {
            let pairs = stones & stones.unbounded_shr(step);
            pairs & pairs.unbounded_shr(2 * step) != 0
        })
    }

    fn mirror(&self, stones: u64) -> u64 {
        let bits = self.height + 1;
        (0..self.width)
            .fold(0, |image, column| image << bits | stones >> (column * bits) & ((1 << bits) - 1))
    }
}

impl Game for ConnectFour {
    type Position = Board;
    type Move = u32;
    type Value = Outcome;

    fn start(&self) -> Board {
        [0, 0]
    }
    fn moves(
        &self,
        &[own, other]: &Board,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.has_four(other) {
            return ControlFlow::Continue(());
        }
        let has_room = |&column: &u32| (own | other) & self.cell(column, self.height - 1) == 0;
        self.order.iter().copied().filter(has_room).try_for_each(visit)
    }
    fn play(&self, &[own, other]: &Board, &column: &u32) -> Step<Board, Outcome> {
        // The carry runs up the column to its first empty cell.
        let stone = ((own | other) + self.cell(column, 0)) & !(own | other);
        Step::to([other, own | stone])
    }
    fn end(&self, &[_, other]: &Board) -> Outcome {
        if self.has_four(other) { Outcome::Loss } else { Outcome::Draw }
    }
    fn canonical(&self, board: Board) -> Board {
        if self.mirrored { board.min(board.map(|stones| self.mirror(stones))) } else { board }
    }
}

/// A key has the mover's stones, and in each column a mark just above the top stone.
impl Tiered for ConnectFour {
    type Key = u64;

    fn tier(&self, &[own, other]: &Board) -> u64 {
        (self.width * self.height - (own | other).count_ones()).into()
    }
    fn key(&self, &[own, other]: &Board) -> u64 {
        own + (own | other) + self.bottom
    }
    fn position(&self, key: u64) -> Board {
        // The marks are smeared down their columns, by 1, 2, 4, ... cells.
        let smear =
            |cells: u64, (power, within): (u32, &u64)| cells | cells >> (1 << power) & within;
        let up_to_marks = (0..).zip(&self.with_room_above).fold(key, smear);
        let stones = up_to_marks >> 1 & self.with_room_above[0];
        [key & stones, !key & stones]
    }
    fn rules_id(&self) -> String {
        let symmetry = if self.mirrored { "mirrored" } else { "without symmetry" };
        format!("connect four {}x{}, {symmetry}, revision 1", self.width, self.height)
    }
}
