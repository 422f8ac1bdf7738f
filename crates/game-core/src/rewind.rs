//! How every table that keeps only its latest values comes by an earlier one.
//!
//! It fills a wider window again, and leaves checkpoints on the way for the lower values that a line
//! of play asks next. Once questions jump about, the window takes as much of the table as fits.

use std::ops::Range;

use crate::solving::Buffer;
use crate::{Error, Meter};

/// Going back, a table of up to this size is kept whole, and a larger one gets a window of that size.
const WHOLE_BYTES: u64 = 64 << 20;
const WIDE_BYTES: u64 = 8 << 20;
/// The most checkpoints left on the way to a value. The gap before it is split again as needed.
const MOST_CHECKPOINTS: u64 = 32;

/// The size of a table, in its own units, such as cells or layers.
#[derive(Clone, Debug)]
pub struct Extent {
    /// All of them.
    pub all: Range<i64>,
    /// The most that one move goes back.
    pub reach: i64,
    /// What each takes.
    pub bytes: u64,
    /// How many the first window holds.
    pub first_len: i64,
    /// How many a window needs to hold a reach beside the one that it fills from.
    pub least_len: i64,
}

/// The values within reach below `end`: all that it takes to go on from there.
#[derive(Debug)]
pub struct Checkpoint<L> {
    /// The first unit that was not filled.
    pub end: i64,
    /// As the table has [saved](Pass::save) them.
    pub values: Buffer<L>,
}

/// A table that is filled in order, through a window. It may stop with an `H`.
pub trait Pass<L, H> {
    /// The units in its window, if it has one.
    fn held(&self) -> Option<Range<i64>>;

    /// Drops its window.
    fn close(&mut self);

    /// Makes a window of `len` units, with the values of a checkpoint or else with none.
    fn open(&mut self, len: i64, from: Option<&Checkpoint<L>>, meter: &mut Meter) -> Result<(), H>;

    /// Fills all below `goal`.
    fn advance(&mut self, goal: i64, meter: &mut Meter) -> Result<(), H>;

    /// A copy of the latest values, as far back as moves reach.
    fn save(&self, meter: &Meter) -> Result<Buffer<L>, Error>;
}

/// What one table keeps for going back.
#[derive(Debug)]
pub struct Rewind<L> {
    checkpoints: Vec<Checkpoint<L>>,
    /// The highest end that a window has had.
    farthest: i64,
    went_back_to: Option<i64>,
    /// Whether a question has led on again after one led back, as no line of play does.
    wanders: bool,
}

impl<L> Default for Rewind<L> {
    fn default() -> Self {
        Self { checkpoints: Vec::new(), farthest: i64::MIN, went_back_to: None, wanders: false }
    }
}

impl<L> Rewind<L> {
    /// The highest end that a window has had.
    pub fn farthest(&self) -> i64 {
        self.farthest
    }

    /// Brings the `wanted` units, which are at most a reach, into the window. After a failure there is none.
    pub fn fetch<H: From<Error>>(
        &mut self,
        pass: &mut dyn Pass<L, H>,
        extent: &Extent,
        wanted: Range<i64>,
        meter: &mut Meter,
    ) -> Result<(), H> {
        let opened = match pass.held() {
            Some(held) if wanted.start >= held.start => {
                self.wanders |= self.went_back_to.is_some() && wanted.end > held.end;
                Ok(())
            }
            Some(_) => self.go_back(pass, extent, wanted.start, meter),
            None => self.resume(pass, extent.first_len, wanted.start, meter).map(drop),
        };
        let is_held = pass.held().is_some_and(|held| wanted.end <= held.end);
        let filled =
            opened.and_then(|()| if is_held { Ok(()) } else { pass.advance(wanted.end, meter) });
        if filled.is_ok() {
            self.farthest = self.farthest.max(wanted.end);
        } else {
            pass.close();
        }
        filled
    }

    fn go_back<H: From<Error>>(
        &mut self,
        pass: &mut dyn Pass<L, H>,
        extent: &Extent,
        wanted: i64,
        meter: &mut Meter,
    ) -> Result<(), H> {
        let Extent { all, reach, bytes, least_len, .. } = extent;
        pass.close();
        self.wanders |= self.went_back_to.replace(wanted).is_some_and(|before| wanted > before);
        let (whole, room) = (self.farthest - all.start, meter.available() / 2);
        let is_whole = (whole as u64).saturating_mul(*bytes)
            <= if self.wanders { room } else { WHOLE_BYTES.min(room) };
        let part = (if self.wanders { room / 2 } else { WIDE_BYTES.min(room / 4) } / bytes) as i64;
        let len = if is_whole { whole } else { part }.max(*least_len);
        if is_whole {
            self.checkpoints.clear();
        }
        let mut end = self.resume(pass, len, wanted, meter)?.unwrap_or(all.start);
        let affordable = meter.available() / 4 / bytes.saturating_mul(*reach as u64).max(1);
        let gap =
            ((wanted - end) / affordable.clamp(2, MOST_CHECKPOINTS) as i64).max(len - reach).max(1);
        while !is_whole && wanted - end > gap {
            end += gap;
            pass.advance(end, meter)?;
            self.checkpoints.push(Checkpoint { end, values: pass.save(meter)? });
        }
        // The other moves from the same position lead no further than this.
        pass.advance(wanted.saturating_add(*reach).min(self.farthest), meter)
    }

    /// Opens a window at the last checkpoint up to `wanted`, and says where that ends.
    fn resume<H>(
        &mut self,
        pass: &mut dyn Pass<L, H>,
        len: i64,
        wanted: i64,
        meter: &mut Meter,
    ) -> Result<Option<i64>, H> {
        self.checkpoints.retain(|checkpoint| checkpoint.end <= wanted);
        let last = self.checkpoints.last();
        pass.open(len, last, meter).map(|()| last.map(|last| last.end))
    }
}
