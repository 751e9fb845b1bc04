//! Graphviz. A pair is a line; any other edge is a point with a line to each of its items.

use super::Hypergraph;
use super::drawing::wrap;
use crate::lattice::ItemSet;

const CAPTION_WIDTH: f64 = 640.0;

pub fn write(hypergraph: &Hypergraph<'_>) -> String {
    let title = hypergraph.name.map_or(String::new(), |name| format!("{name}: "));
    let caption = [&[title + &hypergraph.caption()], hypergraph.caveats].concat();
    let caption: Vec<String> = caption.iter().flat_map(|text| wrap(text, CAPTION_WIDTH)).collect();
    let mut lines = vec![
        "graph hypergraph {".to_owned(),
        format!("  graph [label={}, layout=neato, overlap=false];", label(&caption)),
        "  node [shape=box, style=rounded];".to_owned(),
    ];
    let active: ItemSet = hypergraph.edges.iter().flat_map(|edge| &edge.items).collect();
    lines.extend(
        active.iter().map(|item| format!("  i{item} [label={}];", label(&hypergraph.items[item as usize..][..1]))),
    );
    for (number, edge) in (1..).zip(hypergraph.edges) {
        if let [one, other] = edge.items.iter().collect::<Vec<_>>()[..] {
            lines.push(format!("  i{one} -- i{other};"));
        } else {
            lines.push(format!("  e{number} [shape=point, width=0.12];"));
            lines.extend(edge.items.iter().map(|item| format!("  e{number} -- i{item};")));
        }
    }
    lines.join("\n") + "\n}\n"
}

/// Graphviz expands backslash codes and HTML entities in a label.
fn label(lines: &[String]) -> String {
    let escape = |text: &String| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("\\n").replace(char::is_control, " "))
}
