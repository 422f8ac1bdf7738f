//! The built-in games: one description each.

mod classic;
mod heaps;
mod labels;
mod variants;

pub(crate) use heaps::{code_flag, set, set_flag};

use crate::App;

pub(crate) fn add_all(app: App) -> App {
    app.game(classic::take_ends())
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
