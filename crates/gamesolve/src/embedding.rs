//! What the Python package needs of the command line. It is internal, and may change in any release.

use std::ffi::OsString;

use game_catalog::{Diagram, Entry};

use crate::App;
use crate::drawing::{Picture, write_dot, write_svg};

/// Does the command that it is given, with whatever the command's thread needs around that.
pub type Around = fn(&mut (dyn FnMut() + Send));

/// Like [`App::run_with`], with one more `game`, and with the exit code as a number.
pub fn run(mut app: App, game: Option<Entry>, arguments: Vec<OsString>, around: Around) -> u8 {
    app.games = game.into_iter().fold(app.games, game_catalog::Catalog::game);
    app.around = around;
    app.exit_code(arguments)
}

/// The bytes that `--memory-limit` allows when it is `given` so, or not at all.
pub fn memory_limit(given: Option<&str>) -> Result<u64, String> {
    Ok(crate::run::memory_limit(given.map(crate::run::parse_size).transpose()?))
}

fn drawn(
    diagram: &Diagram,
    title: &str,
    write: fn(&Picture<'_>, &mut dyn std::io::Write) -> std::io::Result<()>,
) -> String {
    let mut text = Vec::new();
    // Writing to memory cannot fail.
    let _ = write(&Picture::new(diagram, title), &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

/// `diagram` as SVG, or why it cannot be drawn.
pub fn svg(diagram: &Diagram, title: &str) -> Result<String, String> {
    Picture::new(diagram, title).check_size().map(|()| drawn(diagram, title, write_svg))
}

/// `diagram` in Graphviz's language.
pub fn dot(diagram: &Diagram, title: &str) -> String {
    drawn(diagram, title, write_dot)
}
