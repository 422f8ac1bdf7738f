//! Connect Four on bitboards.

use std::ops::ControlFlow;

use game_core::{Game, Outcome, Step};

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
        Ok(Self { width, height, mirrored, order })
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
