//! The built-in games: one description each.

mod classic;
mod labels;

use crate::App;

pub(crate) fn add_all(app: App) -> App {
    app.game(classic::take_ends())
        .game(classic::take_left())
        .game(classic::last_coin())
        .game(classic::cooperative())
}
