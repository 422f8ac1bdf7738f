//! A position graph in Graphviz's language.

use std::io::{self, Write};

use super::{BEST_COLOUR, OTHER_COLOUR, Picture, fill, value};

pub(crate) fn write_dot(picture: &Picture<'_>, out: &mut dyn Write) -> io::Result<()> {
    let key = "Blue boxes are won by the mover and orange ones lost. Thick arrows are best moves.";
    let caption = [&[picture.title, key], picture.notes()].concat().join("\n");
    writeln!(out, "digraph positions {{")?;
    writeln!(
        out,
        "  graph [label={}, labelloc=t, ordering=out, fontname=Helvetica];",
        string(&caption)
    )?;
    writeln!(out, "  node [shape=box, style=\"rounded,filled\", fontname=Courier];")?;
    writeln!(out, "  edge [fontname=Helvetica, color=\"{OTHER_COLOUR}\"];")?;
    for (index, node) in picture.boxes.iter().enumerate() {
        let label = string(&format!("{}\n{}", node.position, value(node)));
        let start = if index == 0 { ", penwidth=3" } else { "" };
        writeln!(
            out,
            "  {index} [label={label}, fillcolor=\"{}\"{start}];",
            fill(node.value.outcome())
        )?;
    }
    for edge in picture.edges {
        write!(out, "  {} -> {} [label={}", edge.from, edge.to, string(&super::label(edge)))?;
        if edge.is_best {
            write!(out, ", color=\"{BEST_COLOUR}\", penwidth=3")?;
        }
        writeln!(out, "{}];", if edge.is_again { ", style=dashed" } else { "" })?;
    }
    writeln!(out, "}}")
}

/// `text` as a quoted string in which Graphviz finds no escapes or entities of its own.
pub(super) fn string(text: &str) -> String {
    let escaped =
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace(char::is_control, "\u{fffd}"))
}

#[test]
fn labels_stay_text() {
    assert_eq!(string("a\"];\\N&lt;\nb\0"), "\"a\\\"];\\\\N&amp;lt;\\nb\u{fffd}\"");
}
