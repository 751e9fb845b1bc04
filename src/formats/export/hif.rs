//! The Hypergraph Interchange Format 0.1. It forbids unknown keys, so ours go under `metadata` and `attrs`.

use serde_json::{Value, json};

use super::Hypergraph;

pub fn write(hypergraph: &Hypergraph<'_>) -> String {
    let (mut edges, mut incidences) = (Vec::new(), Vec::new());
    for (id, edge) in (1..).zip(hypergraph.edges) {
        let mut attrs = json!({"evidence": {"yes": edge.yes, "no": edge.no}, "checked": !edge.unchecked});
        if let Some(probability) = edge.probability {
            attrs["probability"] = probability.into();
        }
        if let Some(reading) = hypergraph.test_of(edge).and_then(|test| test.reading) {
            attrs["reading"] = reading.into();
        }
        edges.push(json!({"edge": id, "attrs": attrs}));
        incidences.extend(hypergraph.names(edge).map(|name| json!({"edge": id, "node": name})));
    }
    let document = json!({
        // As "asc", readers would add every subset of an edge.
        "network-type": "undirected",
        "metadata": {
            "name": hypergraph.name,
            "complete": hypergraph.complete,
            "complete_up_to": hypergraph.complete_up_to,
            "statement": hypergraph.caveats,
        },
        "nodes": hypergraph.items.iter().map(|name| json!({"node": name})).collect::<Value>(),
        "edges": edges,
        "incidences": incidences,
    });
    format!("{document}\n")
}
