//! Makes a layout agree with its labels: no two overlap, and a move called left goes left.

use super::Picture;
use super::layout::{Layout, Point};

const CHARACTER_WIDTH: f64 = 8.6;
const HEIGHT: f64 = 19.0;
/// A label may move to this many places along each piece of its edge.
const PLACES: usize = 16;

/// A centre and a size.
type Area = (Point, Point);

fn overlap((a, a_size): Area, (b, b_size): Area) -> f64 {
    let room = a_size.add(b_size).scale(0.5);
    (room.x - (a.x - b.x).abs()).max(0.0) * (room.y - (a.y - b.y).abs()).max(0.0)
}

impl Layout {
    /// Mirrors the whole, if more of the moves called left or right then go that way.
    pub(super) fn turn_left_moves_left(&mut self, picture: &Picture<'_>) {
        let agreement = picture.edges.iter().map(|edge| {
            let way = match edge
                .name
                .to_lowercase()
                .split(|c: char| !c.is_alphabetic())
                .find(|word| matches!(*word, "left" | "right" | "l" | "r"))
            {
                Some("left" | "l") => -1.0,
                Some(_) => 1.0,
                None => 0.0,
            };
            let shift = self.boxes[edge.to].0.x - self.boxes[edge.from].0.x;
            // The moves from the start are the ones that people look at.
            way * shift.clamp(-1.0, 1.0)
                * if edge.from == 0 { picture.edges.len() as f64 } else { 1.0 }
        });
        if agreement.sum::<f64>() < 0.0 {
            let boxes = self.boxes.iter_mut().map(|(centre, _)| centre);
            let bends = self.curves.iter_mut().flat_map(|(_, curve)| curve);
            let labels = self.labels.iter_mut().map(|(_, centre)| centre);
            boxes.chain(bends).chain(labels).for_each(|point| point.x = -point.x);
        }
    }

    /// Slides each label along its edge, to the nearest place at which it covers the least.
    pub(super) fn separate_labels(&mut self, picture: &Picture<'_>) {
        let mut taken = self.boxes.clone();
        for (edge, centre) in &mut self.labels {
            let letters = picture.svg_label(&picture.edges[*edge]).chars().count();
            let size = Point::new(letters as f64 * CHARACTER_WIDTH + 4.0, HEIGHT);
            let curve = self.curves.iter().filter(|(own, _)| own == edge);
            let along = curve.flat_map(|(_, curve)| curve.windows(2)).flat_map(|ends| {
                let step = ends[1].sub(ends[0]).scale(1.0 / PLACES as f64);
                (1..PLACES).map(move |place| ends[0].add(step.scale(place as f64)))
            });
            let cost = |&at: &Point| {
                let covered: f64 = taken.iter().map(|&other| overlap((at, size), other)).sum();
                (covered.ceil() as u64, at.distance_to(*centre) as u64)
            };
            if cost(centre).0 > 0 {
                *centre = along.chain([*centre]).min_by_key(cost).unwrap_or(*centre);
            }
            taken.push((*centre, size));
        }
    }
}
