//! The least value that is missing from a window of a growing list, in logarithmic time.

use game_core::solving::Buffer;
use game_core::{Error, Meter};

/// The children of a node, which fill one cache line.
const WIDTH: usize = 16;

/// It has read the first items of the list, and so serves windows that end with the last of those.
pub(crate) struct WindowMex {
    /// The first level has, for each value, 1 plus the index of its last item, or 0. Each later level has
    /// the least of every `WIDTH` numbers before it, and the last level is one node.
    levels: Vec<Buffer<[u32; WIDTH]>>,
    read: usize,
}

impl WindowMex {
    pub(crate) fn new() -> Self {
        Self { levels: Vec::new(), read: 0 }
    }

    /// Reads on up to the end of `items`. It says whether it could, since it had not read further.
    #[inline]
    pub(crate) fn read(&mut self, items: &[u32], meter: &Meter) -> Result<bool, Error> {
        for (index, &value) in items.iter().enumerate().skip(self.read) {
            self.set(value as usize, index as u32 + 1, meter)?;
            self.read = index + 1;
        }
        Ok(self.read == items.len())
    }

    #[inline]
    fn set(&mut self, mut index: usize, mut number: u32, meter: &Meter) -> Result<(), Error> {
        if self.levels.first().is_none_or(|values| values.len() <= index / WIDTH) {
            self.grow(index / WIDTH + 1, meter)?;
        }
        for level in &mut self.levels {
            let node = &mut level[index / WIDTH];
            if node[index % WIDTH] == number {
                break;
            }
            let others =
                (0..WIDTH).map(|place| if place == index % WIDTH { u32::MAX } else { node[place] });
            let least = others.fold(number, u32::min);
            node[index % WIDTH] = number;
            (index, number) = (index / WIDTH, least);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, mut nodes: usize, meter: &Meter) -> Result<(), Error> {
        for depth in 0.. {
            if depth == self.levels.len() {
                let mut root = [0; WIDTH];
                root[0] =
                    self.levels.last().and_then(|below| below[0].into_iter().min()).unwrap_or(0);
                let mut level = meter.buffer();
                level.push(root)?;
                self.levels.push(level);
            }
            let level = &mut self.levels[depth];
            level.extend(std::iter::repeat_n([0; WIDTH], nodes.saturating_sub(level.len())))?;
            if level.len() == 1 {
                break;
            }
            nodes = level.len().div_ceil(WIDTH);
        }
        Ok(())
    }

    /// The least value from `least` on that no item has from the index `first` on.
    #[inline]
    pub(crate) fn missing(&self, least: usize, first: usize) -> usize {
        // The child from `skipped` on that has such a value.
        let child = |depth: usize, node: usize, skipped: usize| {
            let numbers =
                self.levels.get(depth).and_then(|level| level.get(node)).unwrap_or(&[0; WIDTH]);
            let bits = (0..WIDTH).fold(0_u32, |bits, place| {
                bits | u32::from(numbers[place] <= first as u32) << place
            });
            Some(bits >> skipped << skipped)
                .filter(|&bits| bits != 0)
                .map(|bits| node * WIDTH + bits.trailing_zeros() as usize)
        };
        let (mut depth, mut index) =
            (if least == 0 { self.levels.len().saturating_sub(1) } else { 0 }, least);
        loop {
            match child(depth, index / WIDTH, index % WIDTH) {
                None => (depth, index) = (depth + 1, index / WIDTH + 1),
                Some(value) if depth == 0 => return value,
                Some(node) => (depth, index) = (depth - 1, node * WIDTH),
            }
        }
    }
}

#[test]
fn it_agrees_with_a_scan() {
    let meter = Meter::new(&game_core::Limits::new());
    let items: Vec<u32> =
        (0..3000).map(|index| if index < 600 { index } else { index * index % 701 }).collect();
    let mut window = WindowMex::new();
    for end in (0..items.len()).step_by(7) {
        assert!(window.read(&items[..end], &meter).unwrap());
        for (least, first) in [(0, 0), (0, end / 2), (250, end / 9), (5000, 0), (17, end)] {
            let expected =
                (least..10_000).find(|&value| !items[first..end].contains(&(value as u32)));
            assert_eq!(Some(window.missing(least, first)), expected);
        }
    }
    assert!(!window.read(&items[..5], &meter).unwrap());
}
