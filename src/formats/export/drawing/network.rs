//! Items as points, with a ring for one that reacts alone, a line for a pair and a hull for more.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::geometry::{self, Area, Point};
use super::{Anchor, Drawing, FONT, Frame, LINE, Label, Mark, Set, Shape, View, named, stress, width_of, wrap};
use crate::lattice::Item;

/// Bounds the layout's work: the sum over the parts of items × (items + incidences).
const MAX_WORK: usize = 500_000;
/// Edge lengths to try, in pixels.
const UNITS: [f64; 7] = [170.0, 140.0, 115.0, 95.0, 80.0, 65.0, 52.0];
/// A part in which some name finds no room grows by this much, so many times at most.
const GROWTH: (f64, i32) = (1.15, 16);
/// Names run across the page, so a part is stretched that way.
const STRETCH: f64 = 1.35;
const NAME_WIDTH: f64 = 210.0;
/// Between a point and its name.
const CLEARANCE: f64 = 11.0;
const MARGIN: f64 = 14.0;
/// Where a name may stand, from the best place on.
const PLACES: [Point; 8] =
    [[0.0, -1.0], [0.0, 1.0], [1.0, 0.0], [-1.0, 0.0], [0.8, -0.9], [-0.8, -0.9], [0.8, 0.9], [-0.8, 0.9]];

/// A connected part. Its vertices are its items, the busiest first.
struct Part {
    items: Vec<Item>,
    edges: Vec<Vec<usize>>,
    /// In edge lengths.
    points: Vec<Point>,
    names: Vec<Vec<String>>,
}

/// A part at one scale, in pixels.
struct Panel<'a> {
    part: &'a Part,
    points: Vec<Point>,
    names: Vec<Area>,
    corner: Point,
    size: Point,
}

/// None if it is too large to lay out.
pub fn draw(names: &[String], sets: &[Set], frame: Frame) -> Option<Drawing> {
    let components = components(sets);
    let work = |sets: &Vec<&Set>| {
        let items = sets.iter().copied().flatten().unique().count();
        items * (items + sets.iter().map(|set| set.len()).sum::<usize>())
    };
    if components.iter().map(work).sum::<usize>() > MAX_WORK {
        return None;
    }
    let parts = components.iter().map(|sets| Part::new(names, sets, frame));
    let parts = parts.sorted_by_key(|part| Reverse(part.items.len())).collect_vec();
    let attempts = UNITS.into_iter().map(|unit| shelve(parts.iter().map(|part| part.scaled(unit)).collect(), frame));
    let (panels, size) = attempts.find_or_last(|(_, size)| size[0] <= frame.width && size[1] <= frame.height)?;
    let marks = panels.iter().flat_map(|(panel, shift)| panel.marks(names, *shift)).collect();
    let labels = panels.iter().flat_map(|(panel, shift)| panel.labels(names, *shift)).collect();
    Some(Drawing::of(View::Network, size, marks, labels))
}

fn components(sets: &[Set]) -> Vec<Vec<&Set>> {
    let mut unvisited: FxHashMap<Item, Vec<usize>> = FxHashMap::default();
    for (index, set) in sets.iter().enumerate() {
        set.iter().for_each(|&item| unvisited.entry(item).or_default().push(index));
    }
    let component = |first: &Set| {
        let (mut reached, mut members) = (first.clone(), Vec::new());
        while let Some(item) = reached.pop() {
            for index in unvisited.remove(&item).unwrap_or_default() {
                members.push(index);
                reached.extend(&sets[index]);
            }
        }
        members.into_iter().sorted().dedup().map(|index| &sets[index]).collect_vec()
    };
    sets.iter().map(component).filter(|members| !members.is_empty()).collect()
}

/// Sets the panels in rows. Gives the shift of each, and the size of the whole.
fn shelve(panels: Vec<Panel<'_>>, frame: Frame) -> (Vec<(Panel<'_>, Point)>, Point) {
    let width = panels.iter().map(|panel| panel.size[0]).fold(frame.width, f64::max);
    let mut shelves: Vec<(Vec<Panel<'_>>, Point)> = Vec::new();
    for panel in panels {
        match shelves.last_mut().filter(|(_, used)| used[0] + panel.size[0] <= width) {
            Some((shelf, used)) => {
                *used = [used[0] + panel.size[0], used[1].max(panel.size[1])];
                shelf.push(panel);
            }
            None => {
                let used = panel.size;
                shelves.push((vec![panel], used));
            }
        }
    }
    let (mut placed, mut top) = (Vec::new(), 0.0);
    for (shelf, used) in shelves {
        let gap = (width - used[0]) / (shelf.len() + 1) as f64;
        let mut left = gap;
        for panel in shelf {
            let shift = [left - panel.corner[0], top + (used[1] - panel.size[1]) / 2.0 - panel.corner[1]];
            left += panel.size[0] + gap;
            placed.push((panel, shift));
        }
        top += used[1];
    }
    (placed, [width, top])
}

impl Part {
    fn new(names: &[String], sets: &[&Set], frame: Frame) -> Self {
        let degrees = sets.iter().copied().flatten().copied().counts();
        let items = degrees.keys().copied().sorted_by_key(|item| (Reverse(degrees[item]), *item)).collect_vec();
        let vertices: FxHashMap<Item, usize> = items.iter().copied().zip(0..).collect();
        let edges = sets.iter().map(|set| set.iter().map(|item| vertices[item]).collect()).collect_vec();
        let stands = frame.height > frame.width && items.len() > 3;
        let orient = |[x, y]: Point| if stands { [y, x] } else { [x * STRETCH, y] };
        let points = stress::place(items.len(), &edges).into_iter().map(orient).collect();
        let names = items.iter().map(|&item| wrap(&names[item as usize], NAME_WIDTH.min(frame.width / 2.0))).collect();
        Self { items, edges, points, names }
    }

    /// With edges of about `unit`, or as much longer as the names need.
    fn scaled(&self, unit: f64) -> Panel<'_> {
        // A crowded part needs longer edges than a lone pair does.
        let length = unit * ((self.items.len() as f64).sqrt() / 2.5).clamp(0.55, 1.6);
        let attempt = |growth: i32| {
            let points = self.points.iter().map(|at| at.map(|along| along * length * GROWTH.0.powi(growth)));
            let points = points.collect_vec();
            Some((self.place_names(&points, growth == GROWTH.1)?, points))
        };
        let (names, points) = (0..=GROWTH.1).find_map(attempt).unwrap_or_default();
        let areas = || points.iter().map(|&centre| Area { centre, size: [CLEARANCE; 2] }).chain(names.iter().copied());
        let reach = |axis: usize, side: f64| {
            areas().map(|area| side * area.centre[axis] + area.size[axis] / 2.0).fold(f64::MIN, f64::max) + MARGIN
        };
        let corner = [0, 1].map(|axis| -reach(axis, -1.0));
        let size = [0, 1].map(|axis| reach(axis, 1.0) - corner[axis]);
        Panel { part: self, points, names, corner, size }
    }

    /// Gives each name the free place that the fewest lines cross. None if one finds no place, unless it `must`.
    fn place_names(&self, points: &[Point], must: bool) -> Option<Vec<Area>> {
        let corners = |edge: &Vec<usize>| edge.iter().map(|&vertex| points[vertex]).collect_vec();
        let lines = self.edges.iter().flat_map(|edge| geometry::sides(&corners(edge))).collect_vec();
        let mut taken = points.iter().map(|&centre| Area { centre, size: [CLEARANCE; 2] }).collect_vec();
        for (point, name) in points.iter().zip(&self.names) {
            let size = [name.iter().map(|line| width_of(line)).fold(0.0, f64::max), LINE * name.len() as f64];
            let beside = |way: Point| [0, 1].map(|axis| point[axis] + way[axis] * (CLEARANCE + size[axis] / 2.0));
            let places = PLACES.map(|way| Area { centre: beside(way), size });
            let free = places.iter().filter(|place| !taken.iter().any(|other| other.overlaps(place)));
            let best = free.min_by_key(|place| lines.iter().filter(|&&line| place.meets(line)).count());
            taken.push(*best.or(places.first().filter(|_| must))?);
        }
        Some(taken.split_off(points.len()))
    }
}

impl Panel<'_> {
    fn marks(&self, names: &[String], shift: Point) -> Vec<Mark> {
        let at = |vertex: usize| [0, 1].map(|axis| self.points[vertex][axis] + shift[axis]);
        let mark = |shape: Shape, vertices: &[usize]| Mark {
            shape,
            items: named(names, &vertices.iter().map(|&vertex| self.part.items[vertex]).collect_vec()),
            path: match shape {
                Shape::Point => shape.around(at(vertices[0]), 5.0),
                Shape::Ring => shape.around(at(vertices[0]), 9.0),
                _ => geometry::outline(&vertices.iter().map(|&vertex| at(vertex)).collect_vec()),
            },
        };
        let shape = |size: usize| [Shape::Ring, Shape::Line, Shape::Hull][size.min(3) - 1];
        let edges = self.part.edges.iter().map(|edge| mark(shape(edge.len()), edge));
        edges.chain((0..self.points.len()).map(|vertex| mark(Shape::Point, &[vertex]))).collect()
    }

    fn labels(&self, names: &[String], shift: Point) -> Vec<Label> {
        let label = |(item, lines, Area { centre, size }): (&Item, &Vec<String>, &Area)| Label {
            items: named(names, &[*item]),
            lines: lines.clone(),
            x: (centre[0] + shift[0]).round(),
            y: (centre[1] + shift[1] - size[1] / 2.0 + FONT - 1.0).round(),
            anchor: Anchor::Middle,
        };
        itertools::izip!(&self.part.items, &self.part.names, &self.names).map(label).collect()
    }
}
