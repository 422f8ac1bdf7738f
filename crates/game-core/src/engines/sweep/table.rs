//! The window of layers that a sweep holds.

use std::ops::Range;

use super::careful::{self, checked_slot};
use super::narrow::{self, FlatRing};
use super::pace::Forced;
use super::shape::Shape;
use super::wide::WideRing;
use crate::lane::{Encoded, Lane};
use crate::of_game::LaneOf;
use crate::rewind::{Checkpoint, Extent, Pass, Rewind};
use crate::solving::Buffer;
use crate::{Error, Layered, Meter};

pub(super) struct KeptLayers<L> {
    shape: Shape,
    /// `None` until the first question, and after a failed one.
    window: Option<Window<L>>,
    /// How many layers the window holds at most.
    keep: usize,
    held: Range<usize>,
    /// Layers below this may read a value too large for the fast path.
    careful_until: usize,
    rewind: Rewind<L>,
    pub(super) forced: Forced,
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
        Ok(Self {
            shape,
            window: None,
            keep: 0,
            held: 0..0,
            careful_until: 0,
            rewind: Rewind::default(),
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
        if self.window.is_none() || !self.held.contains(&layer) {
            let Shape { layers, reach, widest, .. } = self.shape;
            // With what a ring adds to a layer.
            let bytes = (widest * size_of::<L>() + if widest > narrow::WIDEST { 128 } else { 0 })
                .max(1) as u64;
            let reach = reach as i64;
            let extent = Extent {
                all: 0..layers as i64,
                reach,
                bytes,
                first_len: reach + 1,
                least_len: 3 * reach,
            };
            let (mut rewind, wanted) =
                (std::mem::take(&mut self.rewind), layer as i64..layer as i64 + 1);
            let fetched =
                rewind.fetch(&mut Sweeping { layers: self, game }, &extent, wanted, meter);
            self.rewind = rewind;
            fetched?;
        }
        Ok(self.window.as_ref().map_or(L::NONE, |window| window.layer(game, layer)[index]))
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

struct Sweeping<'a, G: Layered> {
    layers: &'a mut KeptLayers<LaneOf<G>>,
    game: &'a G,
}

impl<G: Layered + Sync> Pass<LaneOf<G>, Error> for Sweeping<'_, G> {
    fn held(&self) -> Option<Range<i64>> {
        let KeptLayers { window, held, .. } = &*self.layers;
        window.as_ref().map(|_| held.start as i64..held.end as i64)
    }

    fn close(&mut self) {
        self.layers.window = None;
    }

    fn open(
        &mut self,
        len: i64,
        from: Option<&Checkpoint<LaneOf<G>>>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let KeptLayers { shape, window, keep, held, careful_until, forced, .. } = self.layers;
        let (end, mut rest) =
            from.map_or((0, &[][..]), |saved| (saved.end as usize, &saved.values[..]));
        let is_middling = rest.iter().all(|value| LaneOf::<G>::MIDDLE.contains(value));
        (*keep, *held) = ((len as usize).min(shape.layers), end.saturating_sub(shape.reach)..end);
        *careful_until = if is_middling { 0 } else { end + shape.reach };
        let window = window.insert(Window::new(shape, *keep, *forced, meter)?);
        held.clone().try_for_each(|layer| {
            window.store(layer, rest.split_off(..self.game.width(layer)).unwrap_or_default())
        })
    }

    /// The window is taken out meanwhile, since it is of no use if the rules unwind.
    fn advance(&mut self, goal: i64, meter: &mut Meter) -> Result<(), Error> {
        let (layers, goal) = (&mut *self.layers, goal as usize);
        let Some(mut window) = layers.window.take_if(|_| goal > layers.held.end) else {
            return Ok(());
        };
        meter.expect(layers.shape.slots_in(goal - layers.held.end));
        layers.advance(self.game, &mut window, goal, meter)?;
        layers.window = Some(window);
        Ok(())
    }

    fn save(&self, meter: &Meter) -> Result<Buffer<LaneOf<G>>, Error> {
        let KeptLayers { shape, window, held, .. } = &*self.layers;
        let saved = held.end.saturating_sub(shape.reach)..held.end;
        let mut values =
            meter.with_capacity(saved.clone().map(|layer| self.game.width(layer)).sum())?;
        for (layer, window) in saved.zip(window.iter().cycle()) {
            values.extend(window.layer(self.game, layer).iter().copied())?;
        }
        Ok(values)
    }
}
