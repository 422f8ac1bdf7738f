//! Where a picture's boxes, edges and labels go. layout-rs places them; `svg` draws them.

use game_catalog::text::count;
use game_core::petgraph::graph::{DiGraph, NodeIndex};
use game_core::petgraph::visit::DfsPostOrder;
use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
pub(super) use layout::core::geometry::Point;
use layout::core::geometry::Position;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::Picture;

pub(super) const LINE_HEIGHT: f64 = 22.0;
const CHARACTER_WIDTH: f64 = 11.0;
const MOST_EDGES: usize = 1500;
/// The library bends an edge in each row that it crosses. Its time grows steeply with those bends,
/// and more so if it also untangles them.
const MOST_CROSSED_ROWS: usize = 2700;
const MOST_TO_UNTANGLE: usize = 600;

#[derive(Default)]
pub(super) struct Layout {
    /// The centre and size of each box.
    pub(super) boxes: Vec<(Point, Point)>,
    /// An edge's index, and the points that its curve passes through.
    pub(super) curves: Vec<(usize, Vec<Point>)>,
    /// An edge's index, and the centre of its label.
    pub(super) labels: Vec<(usize, Point)>,
}

impl Picture<'_> {
    /// Refuses a graph that would take long to lay out, and that nobody could read.
    pub(crate) fn check_size(&self) -> Result<(), String> {
        let moves = count(self.edges.len(), "move");
        if self.edges.len() > MOST_EDGES {
            return Err(format!("{moves} are too many to draw, the most being {MOST_EDGES}"));
        }
        match self.crossed_rows(&self.rows()) {
            ..=MOST_CROSSED_ROWS => Ok(()),
            rows => Err(format!(
                "{moves} that cross {} are too tangled to draw, the most being {MOST_CROSSED_ROWS} rows",
                count(rows, "row")
            )),
        }
    }

    fn crossed_rows(&self, rows: &[usize]) -> usize {
        self.edges.iter().map(|edge| rows[edge.from].abs_diff(rows[edge.to])).sum()
    }

    /// The row of each box, when it lies below all that lead to it.
    fn rows(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::new();
        let start = graph.add_node(());
        graph.extend_with_edges(self.edges.iter().map(|edge| (edge.from as u32, edge.to as u32)));
        let mut search = DfsPostOrder::new(&graph, start);
        let order: Vec<_> = std::iter::from_fn(|| search.next(&graph)).collect();
        // An edge that closes a cycle leads to a box that has its row already.
        let mut rows = vec![0_usize; self.boxes.len()];
        let mut is_placed = vec![false; self.boxes.len()];
        for &node in order.iter().rev() {
            let from = node.index();
            is_placed[from] = true;
            for to in graph.neighbors(node).map(NodeIndex::index).filter(|&to| !is_placed[to]) {
                rows[to] = rows[to].max(rows[from] + 1);
            }
        }
        rows
    }
}

impl Layout {
    pub(super) fn of(picture: &Picture<'_>) -> Self {
        let mut graph = VisualGraph::new(Orientation::TopToBottom);
        let sizes: Vec<_> = picture
            .boxes
            .iter()
            .map(|node| {
                let value = super::value(node);
                let lines = || node.position.lines().chain([value.as_str()]);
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
        // The library looks for cycles along every path, which takes exponential time. So it gets
        // edges that all point down, from the top row on, and has no path to follow.
        graph.dag.set_validate(false);
        let rows = picture.rows();
        let points_up =
            |index: usize| rows[picture.edges[index].from] > rows[picture.edges[index].to];
        let mut edges: Vec<_> = picture.edges.iter().enumerate().collect();
        edges.sort_by_key(|(_, edge)| rows[edge.from].min(rows[edge.to]));
        for (index, edge) in edges {
            let (upper, lower) =
                if points_up(index) { (edge.to, edge.from) } else { (edge.from, edge.to) };
            // The library gets the edge's index for a label, padded to the real label's width.
            let width = (picture.svg_label(edge).chars().count() * 2).div_ceil(3);
            let stand_in = if width > 0 { format!("{index:0width$}") } else { String::new() };
            graph.add_edge(
                Arrow::simple_with_properties(&stand_in, index.to_string()),
                handles[upper],
                handles[lower],
            );
        }
        let mut layout = Self::default();
        graph.do_it(false, picture.crossed_rows(&rows) > MOST_TO_UNTANGLE, false, &mut layout);
        for (_, curve) in layout.curves.iter_mut().filter(|(index, _)| points_up(*index)) {
            curve.reverse();
        }
        layout.boxes = handles
            .iter()
            .zip(sizes)
            .map(|(&handle, size)| (graph.pos(handle).center(), size))
            .collect();
        layout.turn_left_moves_left(picture);
        layout.separate_labels(picture);
        layout
    }
}

impl RenderBackend for Layout {
    fn draw_text(&mut self, centre: Point, text: &str, _: &StyleAttr) {
        self.labels.extend(text.parse().ok().map(|edge| (edge, centre)));
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        _: (bool, bool),
        _: &StyleAttr,
        index: Option<String>,
        _: &str,
    ) {
        // The first pair is (point, control) and the others (control, point).
        let curve: Vec<_> =
            path.iter().enumerate().map(|(i, pair)| if i == 0 { pair.0 } else { pair.1 }).collect();
        self.curves.extend(index.and_then(|index| index.parse().ok()).map(|edge| (edge, curve)));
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
