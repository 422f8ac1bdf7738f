//! Answers questions by nested loops, going back to a checkpoint for a slab that was dropped.

use std::ops::ControlFlow;

use super::block::Halt;
use super::kernel::Ordinals;
use super::plan::Plan;
use super::window::{Checkpoint, Forced, Window};
use crate::lane::Lane;
use crate::of_game::LaneOf;
use crate::{Grid, Meter};

/// Going back, the window is widened to about this many bytes, to recompute less often.
const WINDOW_BYTES: u64 = 8 << 20;
/// The most checkpoints left on the way to a slab. The gap before it is split again as needed.
const MOST_CHECKPOINTS: u64 = 32;

pub(super) struct Loops<G: Grid> {
    pub(super) plan: Plan<G::Position>,
    /// `None` until the first question, and after a failed one.
    pub(super) window: Option<Window<LaneOf<G>>>,
    checkpoints: Vec<Checkpoint<LaneOf<G>>>,
    has_gone_back: bool,
    /// Whether a question has led on again after one led back, as no line of play does.
    wanders: bool,
    forced: Forced,
}

impl<G: Grid + Sync> Loops<G> {
    pub(super) fn new(plan: Plan<G::Position>, forced: Forced) -> Self {
        Self {
            plan,
            window: None,
            checkpoints: Vec::new(),
            has_gone_back: false,
            wanders: false,
            forced,
        }
    }

    /// The value of the cell with these offsets, which may be `NONE`.
    pub(super) fn value(
        &mut self,
        game: &G,
        offsets: &Ordinals<G>,
        meter: &mut Meter,
    ) -> Result<LaneOf<G>, Halt<Ordinals<G>>> {
        let place = self.plan.place(&self.plan.flipped(offsets));
        let goal = place.0 + 1;
        let mut window = match self.window.take() {
            Some(window) if place.0 >= window.held.start => {
                self.wanders |= self.has_gone_back && goal > window.held.end;
                window
            }
            Some(window) => {
                drop(window);
                self.go_back(game, goal, meter)?
            }
            None => self.resume(Window::<LaneOf<G>>::least(&self.plan, meter), goal, meter)?,
        };
        self.advance(game, &mut window, goal, meter)?;
        Ok(self.window.insert(window).get(place))
    }

    /// Passes every cell that has a value to `visit`, which never sees the same one twice.
    pub(super) fn for_each(
        &mut self,
        game: &G,
        meter: &mut Meter,
        mut visit: impl FnMut(&G::Position, LaneOf<G>) -> ControlFlow<()>,
    ) -> Result<(), Halt<Ordinals<G>>> {
        // Only a plan that has been through the whole grid is sure not to be replaced halfway.
        let slabs = self.plan.slabs;
        self.value(game, &self.plan.flipped(&self.plan.ordinals(slabs - 1, 0)), meter)?;
        let mut window = match self.window.take().filter(|window| window.held.start == 0) {
            Some(window) => window,
            None => self.resume(Window::<LaneOf<G>>::least(&self.plan, meter), 0, meter)?,
        };
        meter.expect(self.plan.bounds.cells as u64);
        for slab in 0..slabs {
            if slab == window.held.end {
                let goal = slabs.min(slab + window.keep());
                window.advance(game, &self.plan, goal, self.forced, meter)?;
            }
            for (place, value) in window.slab(slab).enumerate() {
                meter.tick(1)?;
                if value != Lane::NONE
                    && visit(&self.plan.cell(&self.plan.ordinals(slab, place)), value).is_break()
                {
                    return Ok(());
                }
            }
        }
        self.window = Some(window);
        Ok(())
    }

    fn advance(
        &self,
        game: &G,
        window: &mut Window<LaneOf<G>>,
        goal: usize,
        meter: &mut Meter,
    ) -> Result<(), Halt<Ordinals<G>>> {
        if goal <= window.held.end {
            return Ok(());
        }
        meter.expect(((goal - window.held.end) * self.plan.slab_len) as u64);
        window.advance(game, &self.plan, goal, self.forced, meter)
    }

    /// Recomputes the slabs below `goal`, leaving checkpoints for the lower ones that a line asks next.
    fn go_back(
        &mut self,
        game: &G,
        goal: usize,
        meter: &mut Meter,
    ) -> Result<Window<LaneOf<G>>, Halt<Ordinals<G>>> {
        let Plan { slabs, slab_len, reach, .. } = self.plan;
        let slab_bytes = (slab_len * size_of::<LaneOf<G>>()) as u64;
        let bytes = if self.wanders {
            meter.available() / 2
        } else {
            WINDOW_BYTES.min(meter.available() / 8)
        };
        let keep = ((bytes / slab_bytes).min(slabs as u64) as usize).max(2 * (reach + 1));
        if keep >= slabs {
            self.checkpoints.clear();
        }
        self.has_gone_back = true;
        let mut window = self.resume(keep, goal, meter)?;
        // The other moves from the same position lead no further than this.
        let goal = (goal + reach).min(slabs);

        let affordable = meter.available() / 4 / slab_bytes.saturating_mul(reach.max(1) as u64);
        let count = affordable.clamp(2, MOST_CHECKPOINTS) as usize;
        let gap = (goal - window.held.end)
            .div_ceil(count)
            .max(window.keep().saturating_sub(reach))
            .max(1);
        while keep < slabs && goal - window.held.end > gap {
            let next = window.held.end + gap;
            self.advance(game, &mut window, next, meter)?;
            self.checkpoints.push(window.save(reach, meter)?);
        }
        self.advance(game, &mut window, goal, meter)?;
        Ok(window)
    }

    /// A window of `keep` slabs that holds the last checkpoint below `goal`, if there is one.
    fn resume(
        &mut self,
        keep: usize,
        goal: usize,
        meter: &mut Meter,
    ) -> Result<Window<LaneOf<G>>, Halt<Ordinals<G>>> {
        self.checkpoints.retain(|checkpoint| checkpoint.slabs.end < goal);
        let mut window = Window::new(&self.plan, keep, meter)?;
        if let Some(checkpoint) = self.checkpoints.last() {
            window.restore(checkpoint);
        }
        Ok(window)
    }
}
