//! The plain method: the least value that no move leads to, by trying every move.

use std::ops::ControlFlow;

use game_core::solving::Buffer;
use game_core::{Error, Meter};

use super::values::{Record, StoredValue};
use crate::recipe::Recipe;

pub(super) fn extend<C: StoredValue>(
    recipe: &Recipe,
    cells: &mut Buffer<C>,
    record: &mut Record,
    len: usize,
    meter: &mut Meter,
) -> Result<(), Error> {
    // For each value, the last heap that had it as an option, so that nothing needs clearing.
    let mut seen_at = meter.buffer::<u32>();
    while cells.len() < len {
        let (heap, mut moves, mut given) = (cells.len(), 0, None);
        while seen_at.len() <= record.ceiling() {
            seen_at.push(u32::MAX)?;
        }
        let mut see = |value: C| {
            seen_at[value.index()] = heap as u32;
            moves += 1;
        };
        match recipe {
            Recipe::Subtraction(set) => {
                let _ = set.each(heap as u64, |take| {
                    see(cells[heap - take as usize]);
                    ControlFlow::Continue(())
                });
            }
            Recipe::Outcomes(_) => unreachable!("outcomes have a method of their own"),
            Recipe::Any(supplier) => given = Some(supplier.value(heap, meter)?),
            Recipe::Splitting(rule) => {
                rule.whole_options(cells).for_each(&mut see);
                for total in rule.dividing.iter().filter_map(|&take| heap.checked_sub(take)) {
                    (1..=rule.last_part(total))
                        .for_each(|part| see(cells[part] ^ cells[total - part]));
                }
            }
        }
        let mex = seen_at.iter().take_while(|&&at| at == heap as u32).count();
        if !record.push(cells, given.unwrap_or(mex as u32))? {
            break;
        }
        meter.advance(1)?;
        meter.tick(moves)?;
    }
    Ok(())
}
