//! Items as labels. A pair is a line, and a larger edge a dot with a line to each item.

use super::layout::{self, Point};
use super::{COLOURS, Edges, Label, Panel, items_of};

/// Beyond these, a matrix is easier to read. The first also bounds the layout's quadratic work.
const MAX_VERTICES: usize = 120;
const MAX_SURPLUS_LINES: usize = 24;
const LABEL_HEIGHT: f64 = 22.0;
const DOT: f64 = 4.0;

pub fn draw(names: &[String], edges: &Edges) -> Option<Panel> {
    let items = items_of(edges);
    let vertex = |item| items.partition_point(|other| other < item);
    let (mut lines, mut vertices) = (Vec::new(), items.len());
    for edge in edges {
        match &edge[..] {
            [_] => {}
            [one, other] => lines.push((vertex(one), vertex(other))),
            larger => {
                lines.extend(larger.iter().map(|item| (vertex(item), vertices)));
                vertices += 1;
            }
        }
    }
    if vertices > MAX_VERTICES || lines.len() > vertices + MAX_SURPLUS_LINES {
        return None;
    }

    let labels: Vec<Label> = items.iter().map(|&item| Label::new([&names[item as usize]].into_iter())).collect();
    let mut sizes: Vec<Point> = labels.iter().map(|label| [label.width + 16.0, LABEL_HEIGHT]).collect();
    sizes.resize(vertices, [2.0 * DOT; 2]);
    let (centres, [width, height]) = layout::place(&sizes, &lines)?;

    let [single, pair, larger] = COLOURS;
    let mut body = String::new();
    for (from, to) in lines {
        let ([x1, y1], [x2, y2]) = (centres[from], centres[to]);
        let (colour, weight) = if to < items.len() { (pair, 2.0) } else { (larger, 1.2) };
        body +=
            &format!("<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke=\"{colour}\" stroke-width=\"{weight}\"/>\n");
    }
    for [x, y] in &centres[items.len()..] {
        body += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{DOT}\" fill=\"{larger}\"/>\n");
    }
    // An item that reacts alone is in no other edge, so it is a part by itself.
    let (border, weight) = if vertices == 1 { (single, 2.5) } else { ("#7b8794", 1.0) };
    for ((label, [x, y]), [width, height]) in labels.iter().zip(centres).zip(sizes) {
        let (left, top, baseline, text) = (x - width / 2.0, y - height / 2.0, y + 4.0, &label.content);
        body += &format!(
            "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height}\" rx=\"11\" fill=\"#fff\" \
             stroke=\"{border}\" stroke-width=\"{weight}\"/>\
             <text x=\"{x:.1}\" y=\"{baseline:.1}\" text-anchor=\"middle\">{text}</text>\n"
        );
    }
    Some(Panel { width, height, body })
}
