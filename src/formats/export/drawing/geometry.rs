//! Boxes, lines and convex hulls.

use itertools::Itertools;

pub type Point = [f64; 2];

/// An upright rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub centre: Point,
    pub size: Point,
}

impl Area {
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| 2.0 * (self.centre[axis] - other.centre[axis]).abs() < self.size[axis] + other.size[axis])
    }

    /// A line meets it unless one of its axes, or the line's own normal, parts them.
    pub fn meets(&self, [from, to]: [Point; 2]) -> bool {
        let offset = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0 - self.centre[axis]);
        let (run, size) = ([0, 1].map(|axis| to[axis] - from[axis]), self.size);
        (0..2).all(|axis| 2.0 * offset[axis].abs() <= size[axis] + run[axis].abs())
            && 2.0 * (offset[0] * run[1] - offset[1] * run[0]).abs() <= size[0] * run[1].abs() + size[1] * run[0].abs()
    }
}

/// Positive if `point` lies to the left of the line.
fn turn([from, to]: [Point; 2], point: Point) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

/// The corners of the convex hull, by Andrew's monotone chain.
fn hull(points: &[Point]) -> Vec<Point> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|one, other| one[0].total_cmp(&other[0]).then(one[1].total_cmp(&other[1])));
    let half = |run: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in run {
            while chain.last_chunk().is_some_and(|&line| turn(line, point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut sorted.iter()), half(&mut sorted.iter().rev())].concat()
}

/// The sides of the convex hull.
pub fn sides(points: &[Point]) -> Vec<[Point; 2]> {
    hull(points).into_iter().circular_tuple_windows().map(|(from, to)| [from, to]).collect()
}

/// Whether the hull with these sides holds or touches `area`.
pub fn covers(sides: &[[Point; 2]], area: &Area) -> bool {
    sides.iter().any(|&side| area.meets(side))
        || sides.len() > 2 && sides.iter().all(|&side| turn(side, area.centre) > 0.0)
}

/// The convex hull as SVG path data.
pub fn outline(points: &[Point]) -> String {
    format!("M{}z", hull(points).iter().map(|[x, y]| format!("{x:.1} {y:.1}")).join("L"))
}
