//! A position graph in Graphviz's language.

use std::io::{self, Write};

use super::{BEST_COLOUR, Diagram, OTHER_COLOUR, fill};

pub(crate) fn write_dot(diagram: &Diagram, out: &mut dyn Write) -> io::Result<()> {
    let key = "Blue boxes are won by the mover and orange ones lost. Thick arrows are best moves.";
    let caption = [&[diagram.title.as_str(), key], &diagram.notes[..]].concat().join("\n");
    writeln!(out, "digraph positions {{")?;
    writeln!(out, "  graph [label={}, labelloc=t, fontname=Helvetica];", string(&caption))?;
    writeln!(out, "  node [shape=box, style=\"rounded,filled\", fontname=Courier];")?;
    writeln!(out, "  edge [fontname=Helvetica, color=\"{OTHER_COLOUR}\"];")?;
    for (index, node) in diagram.boxes.iter().enumerate() {
        let label = string(&format!("{}\n{}", node.position, node.value));
        let start = if index == 0 { ", penwidth=3" } else { "" };
        writeln!(out, "  {index} [label={label}, fillcolor=\"{}\"{start}];", fill(node.outcome))?;
    }
    for arrow in &diagram.arrows {
        write!(out, "  {} -> {} [label={}", arrow.from, arrow.to, string(&arrow.label))?;
        if arrow.is_best {
            write!(out, ", color=\"{BEST_COLOUR}\", penwidth=3")?;
        }
        writeln!(out, "{}];", if arrow.is_again { ", style=dashed" } else { "" })?;
    }
    writeln!(out, "}}")
}

/// `text` as a quoted string in which Graphviz finds no escapes or entities of its own.
fn string(text: &str) -> String {
    let escaped =
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace(char::is_control, "\u{fffd}"))
}

#[test]
fn labels_stay_text() {
    assert_eq!(string("a\"];\\N&lt;\nb\0"), "\"a\\\"];\\\\N&amp;lt;\\nb\u{fffd}\"");
}
