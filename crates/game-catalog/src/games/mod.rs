//! The built-in games: one description each.

mod classic;
mod heaps;
mod labels;
mod partizan;
mod patterns;
mod takes;
mod variants;
mod vector;

use crate::Entry;

pub(crate) fn all() -> Vec<Entry> {
    vec![
        classic::take_ends().into(),
        classic::take_left().into(),
        classic::last_coin().into(),
        classic::cooperative().into(),
        variants::line().into(),
        variants::circle().into(),
        variants::piles().into(),
        heaps::nim().into(),
        heaps::subtraction().into(),
        heaps::octal().into(),
        heaps::grundys_game().into(),
        heaps::wythoff().into(),
        heaps::chomp().into(),
        vector::vector().into(),
        partizan::partizan().into(),
    ]
}
