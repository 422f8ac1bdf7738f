//! The outcomes of a grid of two coordinates, as SVG.

use std::io;

use game_core::Outcome;
use plotters::prelude::*;

use super::plots::{FONT, render};

/// A larger grid is drawn in blocks of cells, so that the file does not grow with it.
const MOST_BLOCKS: i128 = 250;
const SIZE: (u32, u32) = (1040, 880);
/// From the palette of Okabe and Ito. The lost cells are what people look for, so they are dark.
const LOST: RGBColor = RGBColor(213, 94, 0);
const DRAWN: RGBColor = RGBColor(170, 170, 170);
const WON: RGBColor = RGBColor(214, 234, 255);
const LEGEND: [(&str, RGBColor); 3] =
    [("the mover loses", LOST), ("neither wins", DRAWN), ("the mover wins", WON)];
/// A block has one of this many shades of an outcome, so that runs of blocks stay long.
const SHADES: f64 = 8.0;
/// How strongly a single cell tints its block.
const FAINTEST: f64 = 0.35;

/// How many cells of a block are lost, drawn and won.
#[derive(Clone, Copy, Default)]
struct Counts([u64; 3]);

impl Counts {
    /// `None` for a block without values.
    fn colour(self) -> Option<RGBColor> {
        let [lost, drawn, won] = self.0;
        let under = tinted(WON, DRAWN, drawn, drawn + won);
        (lost + drawn + won > 0).then(|| tinted(under, LOST, lost, lost + drawn + won))
    }
}

/// `under` with a share of `tint`, which is none or all only if `cells` is none or all of `all`.
fn tinted(under: RGBColor, tint: RGBColor, cells: u64, all: u64) -> RGBColor {
    if cells == 0 {
        return under;
    }
    let share = (cells as f64 / all as f64 * SHADES).floor() / SHADES;
    let strength = FAINTEST + (1.0 - FAINTEST) * share;
    let mix = |under: u8, tint: u8| {
        (f64::from(under) * (1.0 - strength) + f64::from(tint) * strength).round() as u8
    };
    RGBColor(mix(under.0, tint.0), mix(under.1, tint.1), mix(under.2, tint.2))
}

pub(crate) struct Raster {
    low: [i128; 2],
    high: [i128; 2],
    /// The cells of a block along each axis.
    block: [i128; 2],
    /// The blocks, by row and column.
    rows: Vec<Vec<Counts>>,
}

impl Raster {
    /// For the cells from `low` to `high`, both included.
    pub(crate) fn new(low: [i128; 2], high: [i128; 2]) -> Self {
        let block = [0, 1].map(|axis| (high[axis] - low[axis]) / MOST_BLOCKS + 1);
        let [columns, rows] =
            [0, 1].map(|axis| ((high[axis] - low[axis]) / block[axis]) as usize + 1);
        Self { low, high, block, rows: vec![vec![Counts::default(); columns]; rows] }
    }

    pub(crate) fn mark(&mut self, cell: [i128; 2], outcome: Outcome) {
        let [column, row] =
            [0, 1].map(|axis| ((cell[axis] - self.low[axis]) / self.block[axis]) as usize);
        self.rows[row][column].0[(outcome as i8 + 1) as usize] += 1;
    }

    /// The first axis runs across, and the second down. `name_of` says what a number on either stands for.
    pub(crate) fn plot(
        &self,
        title: &str,
        names: [&str; 2],
        name_of: &dyn Fn(usize, i128) -> Option<String>,
    ) -> io::Result<String> {
        // The axes count from the lowest cell, since a float may not hold the coordinates themselves.
        let edge = |axis: usize, blocks: usize| {
            (blocks as i128 * self.block[axis]).min(self.high[axis] - self.low[axis] + 1) as f64
                - 0.5
        };
        let label = |axis: usize, offset: f64| {
            if offset.fract() == 0.0 {
                let number = self.low[axis] + offset as i128;
                name_of(axis, number).unwrap_or_else(|| number.to_string())
            } else {
                String::new()
            }
        };
        let svg = render(SIZE, |area| {
            let (area, legend) = area.split_horizontally(SIZE.0 - 190);
            let mut chart = ChartBuilder::on(&area)
                .caption(title, (FONT, 28))
                .margin(20)
                .top_x_label_area_size(55)
                .y_label_area_size(75)
                .build_cartesian_2d(
                    -0.5..edge(0, self.rows[0].len()),
                    -edge(1, self.rows.len())..0.5,
                )?;
            for (row, blocks) in self.rows.iter().enumerate() {
                let mut column = 0;
                let colours: Vec<_> = blocks.iter().map(|block| block.colour()).collect();
                for run in colours.chunk_by(PartialEq::eq) {
                    let corners = [
                        (edge(0, column), -edge(1, row)),
                        (edge(0, column + run.len()), -edge(1, row + 1)),
                    ];
                    chart.draw_series(run[0].map(|fill| Rectangle::new(corners, fill.filled())))?;
                    column += run.len();
                }
            }
            chart
                .configure_mesh()
                .disable_mesh()
                .label_style((FONT, 18))
                .x_desc(names[0])
                .y_desc(names[1])
                .x_label_formatter(&|&x| label(0, x))
                .y_label_formatter(&|&y| label(1, -y))
                .draw()?;
            let occurs =
                |&index: &usize| self.rows.iter().flatten().any(|block| block.0[index] > 0);
            let shown = (0..3).filter(occurs).map(|index| &LEGEND[index]);
            for ((text, colour), y) in shown.zip((80..).step_by(30)) {
                legend.draw(&Rectangle::new([(0, y), (20, y + 20)], colour.filled()))?;
                legend.draw(&Text::new(*text, (28, y + 3), (FONT, 19)))?;
            }
            if self.block != [1, 1] {
                let size = format!("a block of {} by {}", self.block[0], self.block[1]);
                legend.draw(&Text::new(size, (0, 190), (FONT, 17)))?;
                legend.draw(&Text::new("is darker the more", (0, 212), (FONT, 17)))?;
                legend.draw(&Text::new("of it is lost", (0, 234), (FONT, 17)))?;
            }
            Ok(())
        });
        svg.map(|svg| svg.replace("<svg ", "<svg shape-rendering=\"crispEdges\" "))
    }
}

#[test]
fn a_block_is_darker_the_more_of_it_is_lost() {
    let blue =
        [0, 1, 380, 999, 1000].map(|lost| Counts([lost, 0, 1000 - lost]).colour().unwrap().2);
    assert!(blue.is_sorted_by(|a, b| a > b) && blue[0] - blue[1] > 60, "{blue:?}");
}
