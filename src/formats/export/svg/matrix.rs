//! A mark for each edge: its last item is the column, and its other items are the row.
//!
//! With the busiest items first, rows are few. For pairs this is half of the adjacency matrix.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{COLOURS, Edges, Label, Panel, items_of};
use crate::lattice::Item;

const CELL: f64 = 15.0;
const PAD: f64 = 6.0;

pub fn draw(names: &[String], edges: Edges) -> Panel {
    let mut degrees: FxHashMap<Item, usize> = FxHashMap::default();
    edges.iter().flatten().for_each(|&item| *degrees.entry(item).or_default() += 1);
    let mut items = items_of(&edges);
    items.sort_by_key(|item| Reverse(degrees[item]));
    let ranks: FxHashMap<Item, usize> = items.iter().copied().zip(0..).collect();

    let mut rows: BTreeMap<(usize, Vec<usize>), Vec<usize>> = BTreeMap::new();
    for edge in edges {
        let mut edge: Vec<usize> = edge.iter().map(|item| ranks[item]).collect();
        edge.sort_unstable();
        let last = edge.pop();
        rows.entry((edge.len(), edge)).or_default().extend(last);
    }
    let mut columns: Vec<usize> = rows.values().flatten().copied().collect();
    columns.sort_unstable();
    columns.dedup();

    let label = |ranks: &[usize]| Label::new(ranks.iter().map(|&rank| &names[items[rank] as usize]));
    let row_labels: Vec<Label> = rows.keys().map(|(_, row)| label(row)).collect();
    let column_labels: Vec<Label> = columns.iter().map(|&rank| label(&[rank])).collect();
    let [left, top] =
        [&row_labels, &column_labels].map(|labels| labels.iter().map(|label| label.width).fold(0.0, f64::max) + PAD);
    let (width, height) = (left + CELL * columns.len() as f64, top + CELL * rows.len() as f64);
    let centre = |start: f64, index: usize| start + CELL * (index as f64 + 0.5);

    let (mut rules, mut body) = (String::new(), String::new());
    for (index, Label { content, .. }) in column_labels.iter().enumerate() {
        let x = centre(left, index);
        rules += &format!("M{x:.1} {top:.1}V{height:.1}");
        body +=
            &format!("<text transform=\"translate({:.1} {:.1})rotate(-90)\">{content}</text>\n", x + 4.0, top - PAD);
    }
    for (index, (Label { content, .. }, ((others, _), marks))) in row_labels.iter().zip(&rows).enumerate() {
        let y = centre(top, index);
        rules += &format!("M{left:.1} {y:.1}H{width:.1}");
        body += &format!("<text x=\"{:.1}\" y=\"{:.1}\" text-anchor=\"end\">{content}</text>", left - PAD, y + 4.0);
        for mark in marks {
            let (x, colour) = (centre(left, columns.partition_point(|rank| rank < mark)), COLOURS[2.min(*others)]);
            body += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\" fill=\"{colour}\"/>");
        }
        body.push('\n');
    }
    Panel { width, height, body: format!("<path d=\"{rules}\" stroke=\"#dde2e7\"/>\n{body}") }
}
