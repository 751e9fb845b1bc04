//! Places the boxes of a connected graph so that distances on the page follow those in the graph.
//!
//! Pairs are pulled to their distance one at a time with a falling step (stress minimisation by stochastic gradient
//! descent), then boxes that overlap are pushed apart.

use std::collections::VecDeque;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub type Point = [f64; 2];

const TRIES: u64 = 8;
const PASSES: i32 = 40;
const MAX_PUSHES: usize = 200;
/// The least room between two boxes.
const GAP: f64 = 14.0;
/// The height of one hop, in pixels. Its width follows the labels.
const HOP: f64 = 72.0;

/// The centres of boxes of `sizes`, and the size of the whole. None if a line keeps running behind a box, where it
/// would seem to end.
pub fn place(sizes: &[Point], lines: &[(usize, usize)]) -> Option<(Vec<Point>, Point)> {
    // Fixed seeds: the same result gives the same picture.
    (0..TRIES).map(|seed| attempt(sizes, lines, seed)).find(|(points, _)| {
        let is_clear = |&(from, to): &(usize, usize)| {
            let mut others = (0..sizes.len()).filter(|&other| other != from && other != to);
            !others.any(|other| crosses([points[from], points[to]], points[other], sizes[other]))
        };
        lines.iter().all(is_clear)
    })
}

/// Whether a line meets a box: it does unless an axis of the box, or the line's own normal, parts them.
fn crosses([from, to]: [Point; 2], centre: Point, size: Point) -> bool {
    let offset = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0 - centre[axis]);
    let run = [0, 1].map(|axis| to[axis] - from[axis]);
    [0, 1].iter().all(|&axis| 2.0 * offset[axis].abs() <= size[axis] + run[axis].abs())
        && 2.0 * (offset[0] * run[1] - offset[1] * run[0]).abs() <= size[0] * run[1].abs() + size[1] * run[0].abs()
}

fn attempt(sizes: &[Point], lines: &[(usize, usize)], seed: u64) -> (Vec<Point>, Point) {
    let mut pairs = distances(sizes.len(), lines);
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut points: Vec<Point> = sizes.iter().map(|_| [rng.random(), rng.random()]).collect();
    let diameter = pairs.iter().map(|&(.., hops)| hops).fold(1.0, f64::max);
    for pass in 0..PASSES {
        let step = diameter.powi(2) * (0.02 / diameter.powi(2)).powf(f64::from(pass) / f64::from(PASSES - 1));
        pairs.shuffle(&mut rng);
        for &(one, other, hops) in &pairs {
            let offset = [0, 1].map(|axis| points[one][axis] - points[other][axis]);
            let length = offset[0].hypot(offset[1]).max(1e-9);
            let pull = (step / hops.powi(2)).min(1.0) * (length - hops) / length / 2.0;
            for axis in [0, 1] {
                points[one][axis] -= pull * offset[axis];
                points[other][axis] += pull * offset[axis];
            }
        }
    }

    lay_flat(&mut points);
    let widest = sizes.iter().map(|size| size[0]).fold(0.0, f64::max);
    // Each further try has more room.
    let spread = (sizes.len() as f64 / 16.0).powf(0.25).max(1.0) * (1.0 + 0.1 * seed as f64);
    points.iter_mut().for_each(|[x, y]| (*x, *y) = (*x * (0.7 * widest + HOP / 2.0) * spread, *y * HOP * spread));
    for _ in 0..MAX_PUSHES {
        if pairs.iter().filter(|&&(one, other, _)| push_apart(&mut points, sizes, one, other)).count() == 0 {
            break;
        }
    }

    let extent = [0, 1].map(|axis| {
        let least = points.iter().zip(sizes).map(|(at, size)| at[axis] - size[axis] / 2.0).fold(f64::MAX, f64::min);
        points.iter_mut().for_each(|at| at[axis] -= least);
        points.iter().zip(sizes).map(|(at, size)| at[axis] + size[axis] / 2.0).fold(0.0, f64::max)
    });
    (points, extent)
}

/// Every pair of vertices, with the hops between them.
fn distances(vertices: usize, lines: &[(usize, usize)]) -> Vec<(usize, usize, f64)> {
    let mut neighbours = vec![Vec::new(); vertices];
    for &(one, other) in lines {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let mut pairs = Vec::new();
    for from in 0..vertices {
        let (mut seen, mut queue) = (vec![false; vertices], VecDeque::from([(from, 0.0)]));
        while let Some((at, hops)) = queue.pop_front() {
            if !std::mem::replace(&mut seen[at], true) {
                pairs.extend((at < from).then_some((from, at, hops)));
                queue.extend(neighbours[at].iter().map(|&next| (next, hops + 1.0)));
            }
        }
    }
    pairs
}

/// Turns the points so that their longest axis is level.
fn lay_flat(points: &mut [Point]) {
    let mean = [0, 1].map(|axis| points.iter().map(|at| at[axis]).sum::<f64>() / points.len() as f64);
    let moment = |a: usize, b: usize| points.iter().map(|at| (at[a] - mean[a]) * (at[b] - mean[b])).sum::<f64>();
    let (sin, cos) = ((2.0 * moment(0, 1)).atan2(moment(0, 0) - moment(1, 1)) / 2.0).sin_cos();
    points.iter_mut().for_each(|[x, y]| (*x, *y) = (*x * cos + *y * sin, *y * cos - *x * sin));
}

/// Parts two boxes the shorter way, and says whether they overlapped.
fn push_apart(points: &mut [Point], sizes: &[Point], one: usize, other: usize) -> bool {
    let offset = [0, 1].map(|axis| points[one][axis] - points[other][axis]);
    let overlap = [0, 1].map(|axis| (sizes[one][axis] + sizes[other][axis]) / 2.0 + GAP - offset[axis].abs());
    let axis = usize::from(overlap[1] < overlap[0]);
    let overlaps = overlap[axis] > 0.5;
    if overlaps {
        let push = (overlap[axis] / 2.0).copysign(offset[axis]);
        points[one][axis] += push;
        points[other][axis] -= push;
    }
    overlaps
}
