//! A buffer with an item for each lane.

use std::ops::{Deref, DerefMut};

/// The most lanes. A few buffers of this length stay in the first-level cache; half of it was slower.
pub(crate) const BATCH: usize = 2048;

#[derive(Clone)]
pub(crate) struct Strip<T>(Box<Aligned<T>>);

/// A vector store that crosses a cache line takes twice as long.
#[derive(Clone)]
#[repr(align(64))]
struct Aligned<T>([T; BATCH]);

impl<T: Copy + Default> Default for Strip<T> {
    fn default() -> Self {
        Self(Box::new(Aligned([T::default(); BATCH])))
    }
}

impl<T> Deref for Strip<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0.0
    }
}

impl<T> DerefMut for Strip<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0.0
    }
}
