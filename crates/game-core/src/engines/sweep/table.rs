//! The window of layers that a sweep holds, and the checkpoints that let it go back.

use std::ops::Range;

use super::careful::{self, checked_slot};
use super::narrow::{self, FlatRing};
use super::pace::Forced;
use super::shape::Shape;
use super::wide::WideRing;
use crate::lane::{Encoded, Lane};
use crate::solving::Buffer;
use crate::{Error, Layered, Meter};

/// Going back, the window is widened to about this many bytes, to recompute less often.
const WINDOW_BYTES: u64 = 4 << 20;
/// The most checkpoints left on the way to a layer. The gap before it is split again as needed.
const MOST_CHECKPOINTS: u64 = 32;

pub(super) struct KeptLayers<L> {
    shape: Shape,
    /// `None` until the first question, and after a failed one.
    window: Option<Window<L>>,
    /// How many layers the window holds at most.
    keep: usize,
    held: Range<usize>,
    /// Layers below this may read a value too large for the fast path.
    careful_until: usize,
    checkpoints: Vec<Checkpoint<L>>,
    /// Whether a question has led up again after one led back, as no line of play does.
    wanders: bool,
    pub(super) forced: Forced,
}

/// The `reach` layers below `next`, end to end: all that it takes to sweep on from there.
struct Checkpoint<L> {
    next: usize,
    careful_until: usize,
    values: Buffer<L>,
}

/// The layers that are held, in whichever ring suits their width.
enum Window<L> {
    Narrow(FlatRing<L>),
    Wide(WideRing<L>),
}

impl<L: Lane> Window<L> {
    fn new(shape: &Shape, keep: usize, forced: Forced, meter: &mut Meter) -> Result<Self, Error> {
        if shape.widest <= narrow::WIDEST {
            FlatRing::new(shape, keep, meter).map(Self::Narrow)
        } else {
            WideRing::new(shape, keep, forced, meter).map(Self::Wide)
        }
    }

    fn layer(&self, game: &impl Layered, layer: usize) -> &[L] {
        match self {
            Self::Narrow(ring) => ring.layer(layer, game.width(layer)),
            Self::Wide(ring) => ring.layer(layer),
        }
    }

    fn store(&mut self, layer: usize, values: &[L]) -> Result<(), Error> {
        match self {
            Self::Narrow(ring) => ring.store(layer, values),
            Self::Wide(ring) => ring.store(layer, values)?,
        }
        Ok(())
    }
}

impl<L: Lane> KeptLayers<L> {
    pub(super) fn new(game: &impl Layered, meter: &mut Meter) -> Result<Self, Error> {
        let shape = Shape::of(game, meter)?;
        let keep = (shape.reach + 1).min(shape.layers);
        Ok(Self {
            shape,
            window: None,
            keep,
            held: 0..0,
            careful_until: 0,
            checkpoints: Vec::new(),
            wanders: false,
            forced: Forced::default(),
        })
    }

    #[cfg(test)]
    pub(super) fn taken(&self) -> super::pace::Taken {
        match &self.window {
            Some(Window::Wide(ring)) => ring.pace.taken,
            _ => super::pace::Taken::default(),
        }
    }

    pub(super) fn look_up<G>(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<L, Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        let (layer, index) =
            checked_slot(game, position).map_err(|fault| Error::broken(position, fault))?;
        if let Some(window) = &self.window
            && self.held.contains(&layer)
        {
            return Ok(window.layer(game, layer)[index]);
        }
        let window = match self.window.take() {
            Some(mut window) if layer >= self.held.end => {
                self.wanders |= self.keep > self.shape.reach + 1;
                self.advance(game, &mut window, layer + 1, meter)?;
                window
            }
            Some(window) => {
                drop(window);
                self.go_back(game, layer, meter)?
            }
            None => {
                let mut window = self.resume(game, layer + 1, meter)?;
                meter.expect(self.shape.slots_in(layer + 1 - self.held.end));
                self.advance(game, &mut window, layer + 1, meter)?;
                window
            }
        };
        Ok(self.window.insert(window).layer(game, layer)[index])
    }

    /// Recomputes a dropped layer, leaving checkpoints for the lower ones that a line asks next.
    fn go_back<G>(&mut self, game: &G, layer: usize, meter: &mut Meter) -> Result<Window<L>, Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        let Shape { layers, reach, widest, .. } = self.shape;
        let layer_bytes = (widest.max(1) * size_of::<L>()) as u64;
        // Questions that wander get as much of the table as fits, with what a ring adds to a layer.
        let roomy = if self.wanders {
            meter.available() / 4 / (layer_bytes + 128)
        } else {
            WINDOW_BYTES.min(meter.available() / 8) / layer_bytes
        };
        let roomy = roomy.min(layers as u64) as usize;
        self.keep = roomy.max(3 * reach).min(layers);
        if self.keep == layers {
            self.checkpoints.clear();
        }
        // The other moves from the same position lead no higher than this.
        let goal = (layer + reach).min(layers);
        let mut window = self.resume(game, goal, meter)?;

        let affordable = meter.available() / 4 / layer_bytes.saturating_mul(reach as u64);
        let count = affordable.clamp(2, MOST_CHECKPOINTS) as usize;
        let gap = (goal - self.held.end).div_ceil(count).max(self.keep - reach).max(1);
        while goal - self.held.end > gap {
            self.advance(game, &mut window, self.held.end + gap, meter)?;
            let next = self.held.end;
            let saved = next.saturating_sub(reach)..next;
            let mut values =
                meter.with_capacity(saved.clone().map(|layer| game.width(layer)).sum())?;
            for layer in saved {
                values.extend(window.layer(game, layer).iter().copied())?;
            }
            self.checkpoints.push(Checkpoint { next, careful_until: self.careful_until, values });
        }
        self.advance(game, &mut window, goal, meter)?;
        Ok(window)
    }

    /// A window that holds the last checkpoint below `goal`, or nothing if there is none.
    fn resume(
        &mut self,
        game: &impl Layered,
        goal: usize,
        meter: &mut Meter,
    ) -> Result<Window<L>, Error> {
        self.checkpoints.retain(|checkpoint| checkpoint.next < goal);
        let mut window = Window::new(&self.shape, self.keep, self.forced, meter)?;
        (self.held, self.careful_until) = (0..0, 0);
        if let Some(checkpoint) = self.checkpoints.last() {
            self.held = checkpoint.next.saturating_sub(self.shape.reach)..checkpoint.next;
            self.careful_until = checkpoint.careful_until;
            let mut rest = &checkpoint.values[..];
            for layer in self.held.clone() {
                let values;
                (values, rest) = rest.split_at(game.width(layer));
                window.store(layer, values)?;
            }
        }
        Ok(window)
    }

    /// Fills every layer below `goal`.
    fn advance<G>(
        &mut self,
        game: &G,
        window: &mut Window<L>,
        goal: usize,
        meter: &mut Meter,
    ) -> Result<(), Error>
    where
        G: Layered<Value: Encoded<Lane = L>> + Sync,
    {
        let mut next = self.held.end;
        while next < goal {
            if next >= self.careful_until {
                next = match window {
                    Window::Narrow(ring) => ring.fill(game, next..goal, meter)?,
                    Window::Wide(ring) => ring.fill(game, next..goal, meter)?,
                };
            }
            if next < goal {
                let values = careful::fill(
                    game,
                    next,
                    |layer, index| window.layer(game, layer)[index],
                    meter,
                )?;
                window.store(next, &values)?;
                next += 1;
                if values.iter().any(|value| !L::MIDDLE.contains(value)) {
                    self.careful_until = next + self.shape.reach;
                }
            }
        }
        self.held = self.held.start.max(goal.saturating_sub(self.keep))..goal;
        Ok(())
    }
}
