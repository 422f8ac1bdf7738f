//! Threads share a layer in which no move stays.

use super::fill::{Filling, Pace, fill, make_room};
use super::kernel::Kernel;
use super::reached::{Halt, Reached};
use super::spans::Span;
use super::window::Window;
use crate::Meter;
use crate::lane::Lane;

/// Fills one layer after another, each by as many threads as get `least_cells` of it. Returns the most that had one.
pub(super) fn share<L: Lane>(
    rules: &(dyn Kernel<L> + Sync),
    reached: &Reached,
    window: &mut Window<L>,
    goal: i64,
    least_cells: i64,
    meter: &mut Meter,
) -> Result<usize, Halt> {
    let (layer_cells, mut most) = (reached.layout.layer_cells, 1);
    while let Some(room) = make_room(reached, window, goal) {
        let range = room.start..room.end.min(reached.layer_start(room.start) + layer_cells);
        let spans: Vec<_> = reached.spans.within(range.clone()).collect();
        let cells: u64 = spans.iter().copied().map(Span::cells).sum();
        let threads = (cells as usize / least_cells as usize).min(rayon::current_num_threads());
        if threads < 2 {
            fill(rules, reached, window, range, meter)?;
            meter.count(cells);
            continue;
        }
        for span in &spans {
            window.claim(span.start..span.end);
        }
        let (buffer_start, end) = (window.place(range.start), window.place(window.end));
        let (below, own) = window.cells[..end].split_at_mut(buffer_start);
        Layer {
            rules,
            reached,
            spans: &spans,
            below,
            window_base: range.start - buffer_start as i64,
            meter,
        }
        .fill(own, range.start, threads)?;
        meter.advance(cells as usize)?;
        most = most.max(threads);
    }
    Ok(most)
}

struct Layer<'a, L> {
    rules: &'a (dyn Kernel<L> + Sync),
    reached: &'a Reached,
    spans: &'a [Span],
    below: &'a [L],
    window_base: i64,
    meter: &'a Meter,
}

impl<L: Lane> Layer<'_, L> {
    /// Fills the `cells` from the index `base` on.
    fn fill(&self, cells: &mut [L], base: i64, threads: usize) -> Result<(), Halt> {
        let range = base..base + cells.len() as i64;
        let mut spans =
            self.spans.iter().map(|span| span.within(&range)).filter(|span| span.start < span.end);
        if threads == 1 {
            let (rules, reached, pace) = (self.rules, self.reached, Pace::Shared(self.meter, 0));
            let mut filling = Filling {
                rules,
                reached,
                cells,
                base,
                below: Some(self.below),
                buffer_start: (base - self.window_base) as usize,
                pace,
            };
            return spans.try_for_each(|span| filling.fill(span));
        }
        let mut left =
            spans.clone().map(Span::len).sum::<i64>() * (threads / 2) as i64 / threads as i64;
        let middle = spans.find_map(|span| {
            left -= span.len();
            (left <= 0).then_some(span.end + left)
        });
        let middle = middle.unwrap_or(base);
        let (low, high) = cells.split_at_mut((middle - base) as usize);
        let (low, high) = rayon::join(
            || self.fill(low, base, threads / 2),
            || self.fill(high, middle, threads - threads / 2),
        );
        low.and(high)
    }
}
