//! The built-in games: one description each.

mod classic;
mod heaps;
mod labels;
mod takes;
mod variants;

use crate::Catalog;

pub(crate) fn add_all(catalog: Catalog) -> Catalog {
    catalog
        .game(classic::take_ends())
        .game(classic::take_left())
        .game(classic::last_coin())
        .game(classic::cooperative())
        .game(variants::line())
        .game(variants::circle())
        .game(variants::piles())
        .game(heaps::nim())
        .game(heaps::subtraction())
        .game(heaps::octal())
        .game(heaps::grundys_game())
        .game(heaps::wythoff())
        .game(heaps::chomp())
}
