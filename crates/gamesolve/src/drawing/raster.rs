//! The outcomes of a grid of two coordinates, as SVG.

use std::io;

use game_core::Outcome;
use plotters::prelude::*;

use super::plots::{FONT, render};

/// A larger grid is drawn in blocks of cells, so that the file does not grow with it.
const MOST_BLOCKS: i128 = 250;
const SIZE: (u32, u32) = (1040, 880);
/// From the palette of Okabe and Ito. The lost cells are what people look for, so they are dark.
const LEGEND: [(Outcome, &str, RGBColor); 3] = [
    (Outcome::Loss, "the mover loses", RGBColor(213, 94, 0)),
    (Outcome::Draw, "neither wins", RGBColor(170, 170, 170)),
    (Outcome::Win, "the mover wins", RGBColor(214, 234, 255)),
];

pub(crate) struct Raster {
    low: [i128; 2],
    high: [i128; 2],
    /// The cells of a block along each axis.
    block: [i128; 2],
    /// By row and column, the worst outcome in each block.
    rows: Vec<Vec<Option<Outcome>>>,
}

impl Raster {
    /// For the cells from `low` to `high`, both included.
    pub(crate) fn new(low: [i128; 2], high: [i128; 2]) -> Self {
        let block = [0, 1].map(|axis| (high[axis] - low[axis]) / MOST_BLOCKS + 1);
        let [columns, rows] =
            [0, 1].map(|axis| ((high[axis] - low[axis]) / block[axis]) as usize + 1);
        Self { low, high, block, rows: vec![vec![None; columns]; rows] }
    }

    pub(crate) fn mark(&mut self, cell: [i128; 2], outcome: Outcome) {
        let [column, row] =
            [0, 1].map(|axis| ((cell[axis] - self.low[axis]) / self.block[axis]) as usize);
        let worst = &mut self.rows[row][column];
        *worst = Some(worst.map_or(outcome, |worst| worst.min(outcome)));
    }

    pub(crate) fn plot(&self, title: &str) -> io::Result<String> {
        // The axes count from the lowest cell, since a float may not hold the coordinates themselves.
        let edge = |axis: usize, blocks: usize| {
            (blocks as i128 * self.block[axis]).min(self.high[axis] - self.low[axis] + 1) as f64
                - 0.5
        };
        let label = |axis: usize, offset: f64| {
            if offset.fract() == 0.0 {
                (self.low[axis] + offset as i128).to_string()
            } else {
                String::new()
            }
        };
        let svg = render(SIZE, |area| {
            let (area, legend) = area.split_horizontally(SIZE.0 - 190);
            let mut chart = ChartBuilder::on(&area)
                .caption(title, (FONT, 28))
                .margin(20)
                .x_label_area_size(55)
                .y_label_area_size(75)
                .build_cartesian_2d(
                    -0.5..edge(0, self.rows[0].len()),
                    -0.5..edge(1, self.rows.len()),
                )?;
            for (row, blocks) in self.rows.iter().enumerate() {
                let mut column = 0;
                for run in blocks.chunk_by(PartialEq::eq) {
                    let corners = [
                        (edge(0, column), edge(1, row + 1)),
                        (edge(0, column + run.len()), edge(1, row)),
                    ];
                    let key = LEGEND.iter().find(|key| Some(key.0) == run[0]);
                    chart.draw_series(key.map(|key| Rectangle::new(corners, key.2.filled())))?;
                    column += run.len();
                }
            }
            chart
                .configure_mesh()
                .disable_mesh()
                .label_style((FONT, 18))
                .x_desc("x")
                .y_desc("y")
                .x_label_formatter(&|&x| label(0, x))
                .y_label_formatter(&|&y| label(1, y))
                .draw()?;
            let shown = LEGEND
                .iter()
                .filter(|key| self.rows.iter().flatten().any(|&outcome| outcome == Some(key.0)));
            for ((_, text, colour), y) in shown.zip((80..).step_by(30)) {
                legend.draw(&Rectangle::new([(0, y), (20, y + 20)], colour.filled()))?;
                legend.draw(&Text::new(*text, (28, y + 3), (FONT, 19)))?;
            }
            if self.block != [1, 1] {
                let size = format!("a block of {} by {}", self.block[0], self.block[1]);
                legend.draw(&Text::new(size, (0, 190), (FONT, 17)))?;
                legend.draw(&Text::new("shows its worst cell", (0, 212), (FONT, 17)))?;
            }
            Ok(())
        });
        svg.map(|svg| svg.replace("<svg ", "<svg shape-rendering=\"crispEdges\" "))
    }
}
