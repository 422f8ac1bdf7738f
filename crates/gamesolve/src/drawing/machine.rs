//! A pattern's automaton as a file: a picture, Graphviz's language, or Walnut's format.

use std::collections::BTreeMap;
use std::path::Path;

use game_catalog::text::joined;
use game_core::Outcome;
use game_patterns::Machine;
use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::{dot, escape, fill};
use crate::run::has_extension;

/// A picture of more arrows takes long to lay out, and nobody could read it.
const MOST_ARROWS: usize = 300;
const CAPTION_LINE: usize = 22;

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Svg,
    Dot,
    Walnut,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self, String> {
        let all =
            [("svg", Self::Svg), ("dot", Self::Dot), ("gv", Self::Dot), ("txt", Self::Walnut)];
        let own = all.into_iter().find(|(extension, _)| has_extension(path, extension));
        own.map(|(_, format)| format).ok_or_else(|| {
            let path = path.display();
            format!("{path}: the format comes from the name; end it in .svg, .dot or .txt")
        })
    }

    pub(crate) fn text(self, machine: &Machine) -> Result<String, String> {
        match self {
            Self::Svg => svg(machine),
            Self::Dot => Ok(graphviz(machine)),
            Self::Walnut => Ok(machine.walnut()),
        }
    }
}

/// One arrow for each pair of states, with a line for each letter that it reads.
fn arrows(machine: &Machine) -> BTreeMap<(usize, usize), String> {
    let mut letters = BTreeMap::<_, Vec<_>>::new();
    for (from, digits, to) in &machine.transitions {
        letters.entry((*from, *to)).or_default().push(joined(digits, ","));
    }
    letters.into_iter().map(|(states, letters)| (states, letters.join("\n"))).collect()
}

fn caption(machine: &Machine) -> [String; 3] {
    [
        format!("It reads the digits of {}, the highest first,", machine.inputs.join(", ")),
        format!("in {}, from state 0 on.", machine.numeration),
        "It accepts if it ends in an orange state, and never if an arrow is missing.".into(),
    ]
}

fn colour(is_accepting: bool) -> &'static str {
    fill(if is_accepting { Outcome::Loss } else { Outcome::Win })
}

fn graphviz(machine: &Machine) -> String {
    let label = dot::string(&caption(machine).join("\n"));
    let states = machine.accepting.iter().enumerate().map(|(state, &is_accepting)| {
        let shape = if is_accepting { "doublecircle" } else { "circle" };
        format!("  {state} [shape={shape}, fillcolor=\"{}\"];\n", colour(is_accepting))
    });
    let arrows = arrows(machine).into_iter().map(|((from, to), letters)| {
        format!("  {from} -> {to} [label={}];\n", dot::string(&letters))
    });
    let body: String = states.chain(arrows).collect();
    format!(
        "digraph pattern {{\n  graph [label={label}, rankdir=LR];\n  node [style=filled];\n{body}}}\n"
    )
}

fn svg(machine: &Machine) -> Result<String, String> {
    let arrows = arrows(machine);
    if arrows.len() > MOST_ARROWS {
        return Err(format!(
            "{} arrows are too many to draw, the most being {MOST_ARROWS}; write a .dot or a .txt file",
            arrows.len()
        ));
    }
    let mut graph = VisualGraph::new(Orientation::LeftToRight);
    // Each arrow is given from its lower state, so there is no cycle to look for.
    graph.dag.set_validate(false);
    let mut add_state = |(state, &is_accepting): (usize, &bool)| {
        let shape = if is_accepting { ShapeKind::DoubleCircle } else { ShapeKind::Circle };
        let look =
            StyleAttr { fill_color: Color::from_name(colour(is_accepting)), ..StyleAttr::simple() };
        let size = Point::splat(48.0);
        graph.add_node(Element::create(
            shape(state.to_string()),
            look,
            Orientation::TopToBottom,
            size,
        ))
    };
    let states: Vec<_> = machine.accepting.iter().enumerate().map(&mut add_state).collect();
    let mut arrows: Vec<_> = arrows.into_iter().collect();
    arrows.sort_by_key(|&((from, to), _)| from.min(to));
    for ((from, to), letters) in arrows {
        let arrow = Arrow::simple(&letters);
        let arrow = if from > to { arrow.reverse() } else { arrow };
        graph.add_edge(arrow, states[from.min(to)], states[from.max(to)]);
    }
    let mut writer = SVGWriter::new();
    graph.do_it(false, false, false, &mut writer);
    Ok(with_caption(&writer.finalize(), &caption(machine)))
}

/// Puts a `picture` of layout-rs under some `lines`.
fn with_caption(picture: &str, lines: &[String]) -> String {
    let picture = &picture[picture.find("<svg").unwrap_or(0)..];
    let size = |name: &str| {
        let number = picture.split_once(name).and_then(|(_, rest)| rest.split('"').nth(1));
        number.and_then(|number| number.parse::<f64>().ok()).unwrap_or(0.0) as usize
    };
    let top = CAPTION_LINE * (lines.len() + 1);
    let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let (width, height) = (size(" width=").max(8 * longest + 32), size(" height=") + top);
    let line = |(place, line): (usize, &String)| {
        format!("<text x=\"16\" y=\"{}\">{}</text>\n", CAPTION_LINE * (place + 1), escape(line))
    };
    let lines: String = lines.iter().enumerate().map(line).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <g font-family=\"Helvetica, Arial, sans-serif\" font-size=\"15\">\n{lines}</g>\n\
         <g transform=\"translate(0 {top})\">\n{picture}\n</g>\n</svg>\n"
    )
}
