//! What the Python package needs of the command line. It is internal, and may change in any release.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use game_catalog::{Diagram, Entry};
use game_core::results::Raised;

use crate::App;
use crate::drawing::{Picture, write_dot, write_svg};
pub use crate::program::Host;
use crate::run::{Drafts, OutputFile, unwritable};
pub use crate::run::{FilesRead, resident, stack_bytes};

/// Like [`App::run_with`], with one more `game`. It gives the exit code, or the rules' own error.
pub fn run(
    App(mut program): App,
    game: Option<Entry>,
    arguments: Vec<OsString>,
    host: Host,
) -> Result<u8, Raised> {
    program.games = game.into_iter().fold(program.games, game_catalog::Catalog::game);
    program.host = Some(host);
    program.run(arguments)
}

/// Writes a file as the commands do: an old one is replaced whole or not at all.
pub fn save(path: &Path, content: &[u8]) -> Result<(), String> {
    let save = || {
        let drafts = Drafts::default();
        let file = match OutputFile::at(path)? {
            OutputFile::Regular(target) => drafts.begin(&target),
            _ => std::fs::File::options().append(true).open(path),
        };
        file.and_then(|mut file| file.write_all(content))
            .map_err(|error| unwritable(path, &error))?;
        drafts.publish(|_| Ok(()))
    };
    save().map_err(|failure| failure.to_string())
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

/// A pattern's automaton, in the format that the name of a file asks for; or why not.
pub fn automaton(machine: &game_patterns::Machine, path: &Path) -> Result<String, String> {
    crate::drawing::machine::Format::of(path)?.text(machine)
}

/// `diagram` in Graphviz's language.
pub fn dot(diagram: &Diagram, title: &str) -> String {
    drawn(diagram, title, write_dot)
}
