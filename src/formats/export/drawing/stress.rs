//! Places a connected hypergraph so that distances on the page follow those in the graph.
//!
//! Pairs are pulled to their distance one at a time with a falling step: stress minimisation by stochastic gradient
//! descent.

use std::collections::VecDeque;
use std::f64::consts::FRAC_PI_2;

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::geometry::{self, Area, Point};

const PASSES: i32 = 40;
/// A small graph is placed several times, and the clearest is kept.
const TRIES: u64 = 8;
const SMALL: usize = 40;
/// A vertex this near to an edge would seem to be in it.
const NEAR: f64 = 0.25;

/// Positions in edge lengths, with the long axis level.
pub fn place(vertices: usize, edges: &[Vec<usize>]) -> Vec<Point> {
    let pairs = distances(vertices, edges);
    let tries = if (4..=SMALL).contains(&vertices) { TRIES } else { 1 };
    let attempts = (0..tries).map(|seed| relax(vertices, pairs.clone(), seed));
    level(attempts.min_by_key(|points| strays(points, edges)).unwrap_or_default())
}

/// Every pair of vertices, with the hops between them.
fn distances(vertices: usize, edges: &[Vec<usize>]) -> Vec<(usize, usize, f64)> {
    let mut neighbours = vec![Vec::<usize>::new(); vertices];
    edges.iter().for_each(|edge| edge.iter().for_each(|&vertex| neighbours[vertex].extend(edge)));
    let mut pairs = Vec::new();
    for from in 0..vertices {
        let (mut seen, mut queue) = (vec![false; vertices], VecDeque::from([(from, 0.0)]));
        while let Some((at, hops)) = queue.pop_front() {
            if !std::mem::replace(&mut seen[at], true) {
                pairs.extend((at < from).then_some((from, at, hops)));
                queue.extend(neighbours[at].iter().filter(|&&next| !seen[next]).map(|&next| (next, hops + 1.0)));
            }
        }
    }
    pairs
}

fn relax(vertices: usize, mut pairs: Vec<(usize, usize, f64)>, seed: u64) -> Vec<Point> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut points: Vec<Point> = (0..vertices).map(|_| [rng.random(), rng.random()]).collect();
    let widest = pairs.iter().map(|&(.., hops)| hops).fold(1.0, f64::max).powi(2);
    for pass in 0..PASSES {
        let step = widest * (0.01 / widest).powf(f64::from(pass) / f64::from(PASSES - 1));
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
    points
}

/// How often a vertex lies on an edge that does not hold it.
fn strays(points: &[Point], edges: &[Vec<usize>]) -> usize {
    let of_edge = |edge: &Vec<usize>| {
        let sides = geometry::sides(&edge.iter().map(|&vertex| points[vertex]).collect_vec());
        let others = (0..points.len()).filter(|vertex| !edge.contains(vertex));
        others.filter(|&vertex| geometry::covers(&sides, &Area { centre: points[vertex], size: [NEAR; 2] })).count()
    };
    edges.iter().map(of_edge).sum()
}

/// A lone pair or triple stands up instead, which leaves room for names.
fn level(points: Vec<Point>) -> Vec<Point> {
    let mean = [0, 1].map(|axis| points.iter().map(|at| at[axis]).sum::<f64>() / points.len() as f64);
    let moment = |a: usize, b: usize| points.iter().map(|at| (at[a] - mean[a]) * (at[b] - mean[b])).sum::<f64>();
    let angle = match points[..] {
        [[x, y], _] | [[x, y], _, _] => (y - mean[1]).atan2(x - mean[0]) + FRAC_PI_2,
        _ => (2.0 * moment(0, 1)).atan2(moment(0, 0) - moment(1, 1)) / 2.0,
    };
    let (sin, cos) = angle.sin_cos();
    points.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect()
}
