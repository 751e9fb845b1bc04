//! A table that stays readable when the result is dense. Each mark is an edge: its row with its column.
//!
//! Singles and pairs make a symmetric block. A larger edge has its last item as the column, and the others as the row.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Anchor, Drawing, FONT, Frame, Label, Mark, Set, Shape, View, named, width_of};
use crate::lattice::Item;

/// The least and the greatest side of a cell.
const CELL: (f64, f64) = (14.0, 28.0);
const PAD: f64 = 6.0;
/// Ordering by likeness takes quadratic work, so the items past these stay in the order of their degrees.
const MAX_CHAINED: usize = 400;

/// Positions in the order of the items. Shorter rows come first.
type Row = (usize, Vec<usize>);

pub fn draw(names: &[String], sets: &[Set], frame: Frame) -> Drawing {
    let items = order(sets);
    let ranks: FxHashMap<Item, usize> = items.iter().copied().zip(0..).collect();
    let cells = sets.iter().flat_map(|set| cells_of(set, &ranks)).collect_vec();
    let rows = cells.iter().map(|(row, ..)| row).sorted().dedup().collect_vec();
    let columns = cells.iter().map(|(_, column, _)| *column).sorted().dedup().collect_vec();

    let names_of = |ranks: &[usize]| named(names, &ranks.iter().map(|&rank| items[rank]).collect_vec());
    let row_names = rows.iter().map(|(_, row)| names_of(row)).collect_vec();
    let column_names = columns.iter().map(|&column| names_of(&[column])).collect_vec();
    let widest = |all: &[Vec<String>]| all.iter().map(|names| width_of(&names.join(" + "))).fold(0.0, f64::max);
    let [left, top] = [&row_names, &column_names].map(|all| (widest(all) + 2.0 * PAD).ceil());
    let room =
        ((frame.width - left) / columns.len().max(1) as f64).min((frame.height - top) / rows.len().max(1) as f64);
    let cell = room.floor().clamp(CELL.0, CELL.1);
    let (x, y) = (|column: f64| left + cell * column, |row: f64| top + cell * row);
    let (right, bottom) = (x(columns.len() as f64), y(rows.len() as f64));

    let mark = |(row, column, set): &(Row, usize, &Set)| {
        let shape = [Shape::Diamond, Shape::Square, Shape::Dot][set.len().min(3) - 1];
        let (across, down) = (columns.partition_point(|at| at < column), rows.partition_point(|at| *at < row));
        let centre = [x(across as f64 + 0.5), y(down as f64 + 0.5)];
        Mark { shape, items: named(names, set), path: shape.around(centre, cell / 2.0 - 1.5) }
    };
    let label = |items: Vec<String>, x, y, anchor| Label { lines: vec![items.join(" + ")], items, x, y, anchor };
    let middles = || (0..).map(|at| f64::from(at) + 0.5);
    let beside = row_names.into_iter().zip(middles());
    let beside = beside.map(|(items, at)| label(items, left - PAD, y(at) + FONT / 3.0, Anchor::End));
    let above = column_names.into_iter().zip(middles());
    let above = above.map(|(items, at)| label(items, x(at) + FONT / 3.0, top - PAD, Anchor::Upright));
    let across = (0..=rows.len()).map(|row| format!("M{left} {}H{right}", y(row as f64)));
    let down = (0..=columns.len()).map(|column| format!("M{} {top}V{bottom}", x(column as f64)));

    let (marks, labels) = (cells.iter().map(mark).collect(), beside.chain(above).collect());
    let drawing = Drawing::of(View::Matrix, [right + 1.0, bottom + 1.0], marks, labels);
    Drawing { left, top, grid: across.chain(down).collect(), ..drawing }
}

fn cells_of<'a>(set: &'a Set, ranks: &FxHashMap<Item, usize>) -> Vec<(Row, usize, &'a Set)> {
    let cell = |row: &[usize], column: usize| ((row.len(), row.to_vec()), column, set);
    match set.iter().map(|item| ranks[item]).sorted().collect_vec()[..] {
        [] => Vec::new(),
        [only] => vec![cell(&[only], only)],
        [one, other] => vec![cell(&[one], other), cell(&[other], one)],
        [ref others @ .., last] => vec![cell(others, last)],
    }
}

/// Chains each item to the one whose neighbours are most like its own, so that families form blocks.
fn order(sets: &[Set]) -> Vec<Item> {
    let mut near: BTreeMap<Item, BTreeSet<Item>> = BTreeMap::new();
    sets.iter().for_each(|set| set.iter().for_each(|&item| near.entry(item).or_default().extend(set)));
    let mut items = near.iter().sorted_by_key(|(_, near)| Reverse(near.len())).collect_vec();
    let chained = items.len().min(MAX_CHAINED);
    for next in 1..chained {
        let last = items[next - 1].1;
        let likeness = |own: &BTreeSet<Item>| {
            let shared = own.intersection(last).count();
            shared as f64 / (own.len() + last.len() - shared) as f64
        };
        let all = items[next..chained].iter().map(|(_, own)| likeness(own));
        let best = all.position_min_by(|one, other| other.total_cmp(one)).unwrap_or_default();
        items[next..=next + best].rotate_right(1);
    }
    items.into_iter().map(|(&item, _)| item).collect()
}
