//! Where each mark and name of a picture stands. The dashboard and the SVG export only paint it.

mod geometry;
mod label;
mod matrix;
mod network;
mod stress;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use label::{Anchor, FONT, LINE, Label, width_of, wrap};

use crate::lattice::Item;
use crate::session::ProvedEdge as Edge;

/// Lines are a tangle past so many edges, and so many for each item in one.
const DENSE: (usize, f64) = (30, 1.6);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DrawingView)]
pub enum View {
    Network,
    Matrix,
}

/// The room that a drawing tries to fit, in pixels. It runs over rather than cut a name.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// By default a network, unless the result is dense. One that is too large to lay out is always a matrix.
    pub view: Option<View>,
    pub width: f64,
    pub height: f64,
}

impl Default for Frame {
    fn default() -> Self {
        Self { view: None, width: 880.0, height: 480.0 }
    }
}

/// In the order in which they are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Hull,
    Line,
    Ring,
    /// An item. Every other shape is an edge.
    Point,
    Diamond,
    Square,
    Dot,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Mark {
    pub shape: Shape,
    pub items: Vec<String>,
    /// SVG path data.
    pub path: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct KeyEntry {
    pub shape: Shape,
    pub meaning: &'static str,
    /// A sample, in a box of 28 by 20.
    pub path: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Drawing {
    pub view: View,
    pub width: f64,
    pub height: f64,
    /// Where a matrix's cells begin, beside its names.
    pub left: f64,
    pub top: f64,
    /// A matrix's rules, as SVG path data.
    pub grid: String,
    pub marks: Vec<Mark>,
    pub labels: Vec<Label>,
    /// Explains the shapes of edges that occur, and no other.
    pub key: Vec<KeyEntry>,
    /// The more hulls there are, the lighter each is, so that overlaps show.
    pub hull_opacity: f64,
    /// How many edges are drawn.
    pub edges: usize,
}

/// The items of an edge, in rising order.
type Set = Vec<Item>;

impl Drawing {
    /// The same edges and frame always give the same drawing.
    pub fn new(names: &[String], edges: &[Edge], frame: Frame) -> Self {
        let sets: Vec<Set> = edges.iter().map(|edge| edge.items.iter().collect()).collect();
        let sets: Vec<Set> = sets.into_iter().filter(|set| !set.is_empty()).collect();
        let items = sets.iter().flatten().unique().count();
        let is_dense = sets.len() > DENSE.0 && sets.len() as f64 > DENSE.1 * items as f64;
        let is_network = frame.view.map_or(!is_dense, |view| view == View::Network);
        let network = is_network.then(|| network::draw(names, &sets, frame)).flatten();
        network.unwrap_or_else(|| matrix::draw(names, &sets, frame))
    }

    fn of(view: View, [width, height]: [f64; 2], mut marks: Vec<Mark>, labels: Vec<Label>) -> Self {
        marks.sort_by_key(|mark| mark.shape);
        let count = |shape| marks.iter().filter(|mark| mark.shape == shape).count();
        let key = [Shape::Ring, Shape::Line, Shape::Hull, Shape::Diamond, Shape::Square, Shape::Dot];
        Self {
            view,
            width: width.ceil(),
            height: height.ceil(),
            left: 0.0,
            top: 0.0,
            grid: String::new(),
            key: key.into_iter().filter(|&shape| count(shape) > 0).map(Shape::key_entry).collect(),
            hull_opacity: (0.6 / (count(Shape::Hull) as f64 + 1.0).sqrt()).clamp(0.03, 0.2),
            edges: marks.iter().filter(|mark| mark.shape != Shape::Point).map(|mark| &mark.items).unique().count(),
            marks,
            labels,
        }
    }
}

impl Shape {
    fn key_entry(self) -> KeyEntry {
        let meaning = match self {
            Self::Ring | Self::Diamond => "Reacts alone",
            Self::Line | Self::Square => "Reacts as a pair",
            Self::Hull => "Three or more react together",
            Self::Dot => "Three or more: its row with its column",
            Self::Point => "",
        };
        let path = match self {
            Self::Line => geometry::outline(&[[2.0, 10.0], [26.0, 10.0]]),
            Self::Hull => geometry::outline(&[[10.0, 10.0], [18.0, 10.0]]),
            _ => self.around([14.0, 10.0], 6.0),
        };
        KeyEntry { shape: self, meaning, path }
    }

    /// The path of a shape that stands at one place.
    fn around(self, [x, y]: geometry::Point, radius: f64) -> String {
        let (left, top, side) = (x - radius, y - radius, 2.0 * radius);
        match self {
            Self::Square => format!("M{left:.1} {top:.1}h{side:.1}v{side:.1}h-{side:.1}z"),
            Self::Diamond => geometry::outline(&[[left, y], [x, top], [x + radius, y], [x, y + radius]]),
            _ => {
                let arc = format!("a{radius:.1} {radius:.1} 0 1 0");
                format!("M{left:.1} {y:.1}{arc} {side:.1} 0{arc} -{side:.1} 0")
            }
        }
    }
}

fn named(names: &[String], items: &[Item]) -> Vec<String> {
    items.iter().map(|&item| names[item as usize].clone()).collect()
}
