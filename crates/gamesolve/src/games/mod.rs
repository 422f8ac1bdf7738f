//! The built-in games: one description each.

mod classic;
mod labels;
mod variants;

use crate::App;

pub(crate) fn add_all(app: App) -> App {
    app.game(classic::take_ends())
        .game(classic::take_left())
        .game(classic::last_coin())
        .game(classic::cooperative())
        .game(variants::line())
        .game(variants::circle())
        .game(variants::piles())
}
