//! Graphviz. A pair is a line; any other edge is a point with a line to each of its items.

use super::Hypergraph;
use crate::lattice::ItemSet;

pub fn write(hypergraph: &Hypergraph<'_>) -> String {
    let title = hypergraph.name.map_or(String::new(), |name| format!("{name}: "));
    let mut lines = vec![
        "graph hypergraph {".to_owned(),
        format!("  graph [label={}, layout=neato, overlap=false];", label(&(title + &hypergraph.caption()))),
        "  node [shape=box, style=rounded];".to_owned(),
    ];
    let active: ItemSet = hypergraph.edges.iter().flat_map(|edge| &edge.items).collect();
    lines.extend(active.iter().map(|item| format!("  i{item} [label={}];", label(&hypergraph.items[item as usize]))));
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
fn label(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}
