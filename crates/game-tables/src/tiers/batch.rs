//! How many moves wait together for the values that they lead to.

/// With the room to sort them, so many bytes stay in the cache.
const FIRST_BYTES: usize = 1 << 20;
/// Reading more keys than this for each move costs more than sorting outside the cache does.
const KEYS_A_MOVE: usize = 2;
/// A new shard starts with many reads, so they may run ahead by this many batches.
const GRACE: usize = 16;

/// A small batch is quick to sort. But where the keys of similar positions are far apart, each
/// batch reads all of a lower tier. So it starts small, and grows while reading dominates.
pub(super) struct Batch {
    capacity: usize,
    most: usize,
    excess_keys: usize,
}

impl Batch {
    /// Of items of type `T`, of which memory holds at `most` so many.
    pub(super) fn new<T>(most: usize) -> Self {
        Self { capacity: most.min(FIRST_BYTES / size_of::<T>()), most, excess_keys: 0 }
    }

    #[inline(always)]
    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Takes note that so many `moves` were answered by reading so many `keys`.
    pub(super) fn record(&mut self, moves: usize, keys: usize) {
        self.excess_keys = (self.excess_keys + keys).saturating_sub(moves * KEYS_A_MOVE);
        if self.excess_keys / GRACE > self.capacity {
            (self.capacity, self.excess_keys) = (self.most.min(self.capacity * 2), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Batch;

    fn capacity_after(most: usize, keys_read: impl Fn(usize) -> usize) -> usize {
        let mut batch = Batch::new::<u128>(most);
        for _ in 0..1000 {
            batch.record(batch.capacity(), keys_read(batch.capacity()));
        }
        batch.capacity()
    }

    #[test]
    fn it_grows_only_as_far_as_reading_dominates_and_memory_allows() {
        assert_eq!(capacity_after(1 << 28, |moves| moves), 1 << 16);
        assert_eq!(capacity_after(1 << 28, |_| 1 << 24), 1 << 23);
        assert_eq!(capacity_after(100_000, |_| 1 << 24), 100_000);
    }
}
