//! A position graph as a picture, with a title and a legend.
//!
//! Styles are attributes rather than CSS, which presentation programs ignore.

use std::io::{self, Write};

use game_core::Outcome;

use super::layout::{LINE_HEIGHT, Layout, Point};
use super::{BEST_COLOUR, OTHER_COLOUR, Picture, escape, fill, value};

const MARGIN: f64 = 24.0;
const TITLE_HEIGHT: f64 = 56.0;
const LEGEND_WIDTH: f64 = 330.0;
const LEGEND_ROW: f64 = 30.0;

pub(crate) fn write_svg(picture: &Picture<'_>, out: &mut dyn Write) -> io::Result<()> {
    let layout = Layout::of(picture);
    let corners = layout
        .boxes
        .iter()
        .flat_map(|&(centre, size)| [centre.sub(size.scale(0.5)), centre.add(size.scale(0.5))]);
    let label_ends = layout.labels.iter().flat_map(|&(edge, centre)| {
        let half =
            Point::new(picture.svg_label(&picture.edges[edge]).chars().count() as f64 * 5.0, 10.0);
        [centre.sub(half), centre.add(half)]
    });
    let bends = layout.curves.iter().flat_map(|(_, curve)| curve.iter().copied());
    let (low, high) = corners.chain(label_ends).chain(bends).fold(
        (Point::splat(f64::MAX), Point::splat(f64::MIN)),
        |(low, high), at| {
            (
                Point::new(low.x.min(at.x), low.y.min(at.y)),
                Point::new(high.x.max(at.x), high.y.max(at.y)),
            )
        },
    );
    let size = high.sub(low);
    let width = (size.x + LEGEND_WIDTH + MARGIN).max(picture.title.chars().count() as f64 * 14.0)
        + 2.0 * MARGIN;
    let height =
        size.y.max((7 + picture.notes().len()) as f64 * LEGEND_ROW) + TITLE_HEIGHT + 2.0 * MARGIN;

    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="Helvetica, Arial, sans-serif" font-size="15" fill="#1b1f24">"##
    )?;
    writeln!(out, "<defs>")?;
    for (id, colour) in [("best", BEST_COLOUR), ("other", OTHER_COLOUR)] {
        writeln!(
            out,
            r#"<marker id="{id}" markerUnits="userSpaceOnUse" markerWidth="13" markerHeight="12" refX="10" refY="6" orient="auto"><path d="M0 0L13 6L0 12z" fill="{colour}"/></marker>"#
        )?;
    }
    writeln!(out, "</defs>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>")?;
    writeln!(
        out,
        r#"<text x="{MARGIN}" y="{}" font-size="24" font-weight="bold">{}</text>"#,
        MARGIN + 20.0,
        escape(picture.title)
    )?;
    writeln!(
        out,
        r#"<g transform="translate({:.0} {:.0})" text-anchor="middle">"#,
        MARGIN - low.x,
        MARGIN + TITLE_HEIGHT - low.y
    )?;
    write_graph(picture, &layout, out)?;
    writeln!(
        out,
        "</g>\n<g transform=\"translate({:.0} {})\">",
        size.x + 2.0 * MARGIN,
        MARGIN + TITLE_HEIGHT
    )?;
    write_legend(picture, out)?;
    writeln!(out, "</g>\n</svg>")
}

fn write_graph(picture: &Picture<'_>, layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    let mut curves: Vec<_> =
        layout.curves.iter().map(|(edge, curve)| (&picture.edges[*edge], curve)).collect();
    curves.sort_by_key(|(edge, _)| edge.is_best);
    for (edge, curve) in curves {
        write_edge(&smooth_path(curve), edge.is_best, edge.is_again, out)?;
    }
    for &(edge, centre) in &layout.labels {
        let edge = &picture.edges[edge];
        let (colour, weight) =
            if edge.is_best { (BEST_COLOUR, "bold") } else { ("#555a62", "normal") };
        let (place, label) = (
            format!(r#"x="{:.0}" y="{:.0}" font-weight="{weight}""#, centre.x, centre.y + 5.0),
            escape(&picture.svg_label(edge)),
        );
        // A white outline keeps the label readable where edges cross it.
        writeln!(
            out,
            r#"<text {place} stroke="white" stroke-width="5" stroke-linejoin="round">{label}</text>"#
        )?;
        writeln!(out, r#"<text {place} fill="{colour}">{label}</text>"#)?;
    }
    for (index, (node, &(centre, size))) in picture.boxes.iter().zip(&layout.boxes).enumerate() {
        let corner = centre.sub(size.scale(0.5));
        write_box(corner, size, fill(node.value.outcome()), index == 0, out)?;
        let mut y = corner.y;
        for line in node.position.lines() {
            y += LINE_HEIGHT;
            let font = r#"font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="18" font-weight="bold""#;
            writeln!(
                out,
                r#"<text x="{:.0}" y="{y:.0}" {font} xml:space="preserve">{}</text>"#,
                centre.x,
                escape(line)
            )?;
        }
        writeln!(
            out,
            r#"<text x="{:.0}" y="{:.0}" font-size="16">{}</text>"#,
            centre.x,
            y + LINE_HEIGHT,
            escape(&value(node))
        )?;
    }
    Ok(())
}

/// A curve through `points`, heading at each from the one before to the one after.
fn smooth_path(points: &[Point]) -> String {
    let xy = |point: Point| format!("{:.0} {:.0}", point.x, point.y);
    let heading = |index: usize| {
        let chord = points[(index + 1).min(points.len() - 1)].sub(points[index.saturating_sub(1)]);
        chord.scale(1.0 / chord.length().max(1.0))
    };
    let segments = points.windows(2).enumerate().map(|(index, pair)| {
        let pull = pair[0].distance_to(pair[1]) / 3.0;
        let controls =
            [pair[0].add(heading(index).scale(pull)), pair[1].sub(heading(index + 1).scale(pull))];
        format!(" C{} {} {}", xy(controls[0]), xy(controls[1]), xy(pair[1]))
    });
    points.first().map(|&start| format!("M{}", xy(start))).into_iter().chain(segments).collect()
}

fn write_legend(picture: &Picture<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut y = 0.0;
    let mut row = |text: &str, x: u32, out: &mut dyn Write| {
        y += LEGEND_ROW;
        writeln!(out, r#"<text x="{x}" y="{}">{}</text>"#, y - 14.0, escape(text))
            .map(|()| y - LEGEND_ROW)
    };
    let swatch = |top: f64| (Point::new(0.0, top), Point::new(44.0, 22.0));

    let (corner, size) = swatch(row("the start", 56, out)?);
    write_box(corner, size, "white", true, out)?;
    for (outcome, text) in [
        (Outcome::Win, "the mover wins"),
        (Outcome::Draw, "neither wins"),
        (Outcome::Loss, "the mover loses"),
    ] {
        if picture.boxes.iter().any(|node| node.value.outcome() == outcome) {
            let (corner, size) = swatch(row(text, 56, out)?);
            write_box(corner, size, fill(outcome), false, out)?;
        }
    }
    let mut edges = vec![(true, false, "a best move"), (false, false, "another move")];
    if picture.edges.iter().any(|edge| edge.is_again) {
        edges.push((false, true, "the same player chooses again"));
    }
    for (is_best, is_again, text) in edges {
        write_edge(&format!("M0 {} h42", row(text, 56, out)? + 11.0), is_best, is_again, out)?;
    }
    picture.notes().iter().try_for_each(|note| row(note, 0, out).map(drop))
}

fn write_box(
    corner: Point,
    size: Point,
    fill: &str,
    is_start: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let stroke = if is_start { 3 } else { 1 };
    writeln!(
        out,
        r##"<rect x="{:.0}" y="{:.0}" width="{:.0}" height="{:.0}" rx="7" fill="{fill}" stroke="#1b1f24" stroke-width="{stroke}"/>"##,
        corner.x, corner.y, size.x, size.y
    )
}

fn write_edge(path: &str, is_best: bool, is_again: bool, out: &mut dyn Write) -> io::Result<()> {
    let (id, colour, width) =
        if is_best { ("best", BEST_COLOUR, 3.5) } else { ("other", OTHER_COLOUR, 1.3) };
    let dashes = if is_again { r#" stroke-dasharray="7 5""# } else { "" };
    writeln!(
        out,
        r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes} marker-end="url(#{id})"/>"#
    )
}

#[test]
fn labels_stay_text() {
    use coins::take_left::TakeLeft;
    use game_catalog::{Description, Entry, InputData};

    let hostile = "</text><script>&\u{1}";
    let game = Description::new("row", "", |coins, _| Ok(TakeLeft::new(coins)?));
    let game =
        Entry::from(game.move_name(|_, _| hostile.into()).position_name(|_, _| hostile.into()));
    let instance =
        game.build(InputData::Coins(vec![1]), &game.default_flags(), &game_core::Limits::new());
    let diagram = instance.unwrap().graph(2).unwrap();
    let picture = Picture::new(&diagram, hostile);
    let mut svg = Vec::new();
    write_svg(&picture, &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert!(!svg.contains("<script") && !svg.contains('\u{1}'));
    assert_eq!(svg.matches("&lt;/text&gt;&lt;script&gt;&amp;").count(), 5);
}
