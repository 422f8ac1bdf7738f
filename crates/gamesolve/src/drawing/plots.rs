//! Plots, as SVG.

use std::io;

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use game_catalog::text;

const SIZE: (u32, u32) = (960, 560);
pub(super) const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which colour-blind readers can tell apart, and two more.
const COLOURS: [RGBColor; 9] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(120, 94, 240),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];

/// A solver's name, and its time in seconds at each size.
pub(crate) type Timings<'a> = (&'a str, Vec<(f64, f64)>);

pub(super) fn render(
    size: (u32, u32),
    draw: impl FnOnce(
        &DrawingArea<SVGBackend<'_>, plotters::coord::Shift>,
    ) -> Result<(), DrawingAreaErrorKind<io::Error>>,
) -> io::Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    area.fill(&WHITE)
        .and_then(|()| draw(&area))
        .and_then(|()| area.present())
        .map_err(io::Error::other)?;
    drop(area);
    // These are the defaults, and a third of the file.
    Ok(svg.replace(" opacity=\"1\"", "").replace(" stroke=\"none\"", ""))
}

/// Time against size on log axes, a line for each solver.
pub(crate) fn plot_times(title: &str, solvers: &[Timings<'_>]) -> io::Result<String> {
    let span = |coordinate: fn(&(f64, f64)) -> f64, slack: f64| {
        let all = || solvers.iter().flat_map(|(_, points)| points).map(coordinate);
        all().fold(f64::MAX, f64::min) / slack..all().fold(f64::MIN, f64::max) * slack
    };
    render(SIZE, |area| {
        let (area, legend) = area.split_horizontally(SIZE.0 - 170);
        let mut chart = ChartBuilder::on(&area)
            .caption(title, (FONT, 28))
            .margin(20)
            .x_label_area_size(55)
            .y_label_area_size(90)
            .build_cartesian_2d(
                span(|point| point.0, 1.3).log_scale(),
                span(|point| point.1, 2.0).log_scale(),
            )?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style((FONT, 18))
            .x_desc("size")
            .y_desc("time to find the value")
            .x_label_formatter(&|size| text::grouped(size.round() as u64))
            .y_label_formatter(&|&seconds| {
                text::seconds(seconds * 1.0001).replace(".00 ", " ").replace(".0 ", " ")
            })
            .draw()?;
        for (row, (name, points)) in solvers.iter().enumerate() {
            let pen = COLOURS[row % COLOURS.len()].stroke_width(2);
            let y = 80 + 28 * row as i32;
            let (line, key) = (points.iter().copied(), [(0, y), (24, y)]);
            // Each time the colours run out, they come again in longer dashes.
            let dash = 4 * (row / COLOURS.len()) as u32;
            if dash == 0 {
                chart.draw_series(LineSeries::new(line, pen))?;
                legend.draw(&PathElement::new(key, pen.stroke_width(4)))?;
            } else {
                chart.draw_series(DashedLineSeries::new(line, dash, 6, pen))?;
                legend.draw(&DashedPathElement::new(key, dash, 6, pen.stroke_width(4)))?;
            }
            chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, pen)))?;
            legend.draw(&Text::new(*name, (32, y - 7), (FONT, 19)))?;
        }
        Ok(())
    })
}

/// The Grundy values of heaps 0 to `last`, none above `max`.
///
/// Values fall into a fixed grid, and each run of filled cells is one rectangle, so the file's
/// size does not grow with the heaps. `values_in` visits the values of a range of heaps.
pub(crate) fn plot_values(
    title: &str,
    last: u64,
    max: u32,
    values_in: impl Fn(u64, u64, &mut dyn FnMut(u32)),
) -> io::Result<String> {
    let (heaps, levels) = (u128::from(last) + 1, u64::from(max) + 1);
    let (columns, rows) = (heaps.min(280) as usize, levels.min(110) as usize);
    let mut filled = vec![vec![false; columns]; rows];
    let first_heap = |column: usize| (column as u128 * heaps).div_ceil(columns as u128);
    for (column, next) in (0..columns).zip(1..) {
        values_in(first_heap(column) as u64, (first_heap(next) - 1) as u64, &mut |value| {
            // Rounding up keeps the lowest row for the losing heaps.
            filled[(u64::from(value) * (rows as u64 - 1)).div_ceil(max.max(1).into()) as usize]
                [column] = true;
        });
    }

    render(SIZE, |area| {
        let (width, height) = (heaps as f64, levels as f64);
        let mut chart = ChartBuilder::on(area)
            .caption(title, (FONT, 28))
            .margin(20)
            .margin_right(50)
            .x_label_area_size(55)
            .y_label_area_size(75)
            .build_cartesian_2d(-0.5..width - 0.5, -0.5 - height / 100.0..height * 1.02 - 0.5)?;
        let whole = |&number: &f64| match number {
            1e12.. => format!("{number:.1e}"),
            _ if number >= 0.0 && number.fract() == 0.0 => text::grouped(number as u64),
            _ => String::new(),
        };
        chart
            .configure_mesh()
            .disable_mesh()
            .label_style((FONT, 18))
            .x_labels(heaps.min(7) as usize)
            .y_labels(levels.min(10) as usize)
            .x_desc("heap")
            .y_desc("Grundy value (losing heaps in orange)")
            .x_label_formatter(&whole)
            .y_label_formatter(&whole)
            .draw()?;
        for (row, cells) in filled.iter().enumerate() {
            let middle = row as f64 * f64::from(max) / (rows - 1).max(1) as f64;
            let half = (height / rows as f64 / 2.0).min(height / 90.0);
            let colour = if row == 0 { COLOURS[1] } else { COLOURS[0] };
            let mut column = 0;
            for run in cells.chunk_by(|a, b| a == b && columns > 100) {
                let edge = |column: usize, inset: f64| {
                    (column as f64 + inset) * width / columns as f64 - 0.5
                };
                let inset = if columns > 100 { 0.0 } else { 0.15 };
                if run[0] {
                    let corners = [
                        (edge(column, inset), middle + half),
                        (edge(column + run.len(), -inset), middle - half),
                    ];
                    chart.draw_series([Rectangle::new(corners, colour.filled())])?;
                }
                column += run.len();
            }
        }
        Ok(())
    })
}
