//! The lanes that have faulted. They run no further.

use super::{BATCH, Lanes};

pub(crate) struct Faults {
    flags: Vec<bool>,
    count: usize,
}

impl Faults {
    pub(super) fn new() -> Self {
        Self { flags: vec![false; BATCH], count: 0 }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        if self.count > 0 {
            self.flags.fill(false);
            self.count = 0;
        }
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn has(&self, lane: usize) -> bool {
        self.flags[lane]
    }

    #[inline]
    pub(crate) fn flags(&self) -> &[bool] {
        &self.flags
    }

    pub(super) fn add_all(&mut self, lanes: &Lanes) {
        match lanes.mask() {
            None => self.flags[lanes.span()].fill(true),
            Some(mask) => self.flags[lanes.span()]
                .iter_mut()
                .zip(mask)
                .for_each(|(flag, is_on)| *flag |= is_on),
        }
        self.count += lanes.count();
    }

    pub(super) fn add(&mut self, lane: usize) {
        self.flags[lane] = true;
        self.count += 1;
    }

    /// Drops the lanes that have faulted, unless there are only the `known` number.
    #[inline]
    pub(crate) fn drop_new(&self, known: usize, lanes: &mut Lanes) {
        if self.count > known {
            *lanes = lanes.filter(&self.flags[lanes.span()], |has_faulted| !has_faulted);
        }
    }
}
