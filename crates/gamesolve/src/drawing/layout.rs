//! Where a diagram's boxes, arrows and labels go. layout-rs places them; `svg` draws them.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
pub(super) use layout::core::geometry::Point;
use layout::core::geometry::Position;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::Diagram;

pub(super) const LINE_HEIGHT: f64 = 22.0;
const CHARACTER_WIDTH: f64 = 11.0;

#[derive(Default)]
pub(super) struct Layout {
    /// The centre and size of each box.
    pub(super) boxes: Vec<(Point, Point)>,
    /// An arrow's index, and the points that its curve passes through.
    pub(super) curves: Vec<(usize, Vec<Point>)>,
    /// An arrow's index, and the centre of its label.
    pub(super) labels: Vec<(usize, Point)>,
}

impl Layout {
    pub(super) fn of(diagram: &Diagram) -> Self {
        let mut graph = VisualGraph::new(Orientation::TopToBottom);
        let sizes: Vec<_> = diagram
            .boxes
            .iter()
            .map(|node| {
                let lines = || node.position.lines().chain([node.value.as_str()]);
                let columns = lines().map(|line| line.chars().count()).max().unwrap_or(0);
                Point::new(
                    columns as f64 * CHARACTER_WIDTH + 28.0,
                    lines().count() as f64 * LINE_HEIGHT + 12.0,
                )
            })
            .collect();
        let handles: Vec<_> = sizes
            .iter()
            .map(|&size| {
                let mut element = Element::create(
                    ShapeKind::new_box(""),
                    StyleAttr::simple(),
                    Orientation::LeftToRight,
                    size,
                );
                element.pos =
                    Position::new(Point::zero(), size, Point::zero(), Point::new(50.0, 24.0));
                graph.add_node(element)
            })
            .collect();
        for (index, arrow) in diagram.arrows.iter().enumerate() {
            // The library gets the arrow's index for a label, padded to the real label's width.
            let width = (arrow.label.chars().count() * 3).div_ceil(5);
            let stand_in = if width > 0 { format!("{index:0width$}") } else { String::new() };
            graph.add_edge(
                Arrow::simple_with_properties(&stand_in, index.to_string()),
                handles[arrow.from],
                handles[arrow.to],
            );
        }
        let mut layout = Self::default();
        graph.do_it(false, false, false, &mut layout);
        layout.boxes = handles
            .iter()
            .zip(sizes)
            .map(|(&handle, size)| (graph.pos(handle).center(), size))
            .collect();
        layout
    }
}

impl RenderBackend for Layout {
    fn draw_text(&mut self, centre: Point, text: &str, _: &StyleAttr) {
        self.labels.extend(text.parse().ok().map(|arrow| (arrow, centre)));
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        (is_reversed, _): (bool, bool),
        _: &StyleAttr,
        index: Option<String>,
        _: &str,
    ) {
        // The first pair is (point, control) and the others (control, point).
        let mut curve: Vec<_> =
            path.iter().enumerate().map(|(i, pair)| if i == 0 { pair.0 } else { pair.1 }).collect();
        if is_reversed {
            curve.reverse();
        }
        self.curves.extend(index.and_then(|index| index.parse().ok()).map(|arrow| (arrow, curve)));
    }

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
