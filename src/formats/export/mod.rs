//! The hypergraph for other programs and for the eye.

mod dot;
pub mod drawing;
mod hif;
mod svg;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::File;
use super::text::{Csv, guard};
use crate::session::ProvedEdge as Edge;
use crate::session::Query;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schema(as = ExportFormat)]
pub enum Format {
    /// The Hypergraph Interchange Format.
    Hif,
    Csv,
    /// Graphviz.
    Dot,
    Svg,
    /// A formula in disjunctive normal form.
    Dnf,
}

/// A result at any stage of its session.
#[derive(Clone, Copy, Debug)]
pub struct Hypergraph<'a> {
    pub name: Option<&'a str>,
    pub items: &'a [String],
    pub edges: &'a [Edge],
    /// The session's queries, for the readings of the edges' own tests.
    pub queries: &'a [Query],
    pub complete: bool,
    pub complete_up_to: Option<usize>,
    /// What the result rests on and leaves out, in sentences.
    pub caveats: &'a [String],
    /// For the picture.
    pub frame: drawing::Frame,
}

impl Format {
    pub fn write(self, hypergraph: &Hypergraph<'_>) -> File {
        match self {
            Self::Hif => File::new("application/json", "hif.json", hif::write(hypergraph)),
            Self::Csv => File::table(csv(hypergraph)),
            Self::Dot => File::new("text/vnd.graphviz; charset=utf-8", "dot", dot::write(hypergraph)),
            Self::Svg => File::new("image/svg+xml", "svg", svg::write(hypergraph)),
            Self::Dnf => File::new("text/plain; charset=utf-8", "txt", dnf(hypergraph.items, hypergraph.edges) + "\n"),
        }
    }
}

impl<'a> Hypergraph<'a> {
    fn names(&self, edge: &'a Edge) -> impl Iterator<Item = &'a str> {
        edge.items.iter().map(|item| self.items[item as usize].as_str())
    }

    fn test_of(&self, edge: &Edge) -> Option<&'a Query> {
        self.queries.get((edge.yes as usize).checked_sub(1)?)
    }

    /// The number, or else the reader's word for it.
    fn reading(&self, edge: &Edge) -> Option<Cow<'a, str>> {
        let test = self.test_of(edge)?;
        test.reading.map(|number| number.to_string().into()).or(test.raw.as_deref().map(guard))
    }

    /// Keeps a picture of an unfinished session from passing for the whole truth.
    fn caption(&self) -> String {
        let state = match (self.complete, self.complete_up_to) {
            (true, Some(depth)) => format!("complete, searched up to size {depth}"),
            (true, None) => "complete".into(),
            (false, Some(depth @ 1..)) => format!("not finished, complete up to size {depth}"),
            (false, _) => "not finished".into(),
        };
        let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let blank = if self.edges.iter().any(|edge| edge.items.is_empty()) { "; the blank reacts" } else { "" };
        format!("{} among {}; {state}{blank}", count(self.edges.len(), "combination"), count(self.items.len(), "item"))
    }
}

/// `(a & b) | (c)`. No edge is `false`, and the empty edge `true`.
pub fn dnf(items: &[String], edges: &[Edge]) -> String {
    formula(edges.iter().map(|edge| edge.items.iter().map(|item| items[item as usize].as_str())))
}

/// [`dnf`] of edges by name.
pub fn formula<'a>(edges: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> String {
    let term =
        |literals: Vec<_>| if literals.is_empty() { "true".into() } else { format!("({})", literals.join(" & ")) };
    let terms: Vec<String> = edges.map(|edge| term(edge.map(literal).collect())).collect();
    if terms.is_empty() { "false".into() } else { terms.join(" | ") }
}

/// A name that could be read as part of the formula goes in double quotes, its own ones doubled.
fn literal(name: &str) -> Cow<'_, str> {
    if name.contains(['&', '|', '(', ')', '"']) || matches!(name, "true" | "false") {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    } else {
        name.into()
    }
}

/// One edge a row, one item a cell.
fn csv(hypergraph: &Hypergraph<'_>) -> Vec<u8> {
    let widest = hypergraph.edges.iter().map(|edge| edge.items.len()).fold(1, usize::max);
    let mut csv = Csv::new();
    let headings = ["edge", "size", "probability", "yes_query", "no_queries"].map(String::from);
    let has_readings = hypergraph.edges.iter().any(|edge| hypergraph.reading(edge).is_some());
    let headings = headings.into_iter().chain(has_readings.then(|| "reading".into()));
    csv.row(headings.chain((1..=widest).map(|place| format!("item_{place}"))));
    for (number, edge) in (1..).zip(hypergraph.edges) {
        let facts = [
            usize::to_string(&number),
            edge.items.len().to_string(),
            edge.probability.map(|probability| probability.to_string()).unwrap_or_default(),
            edge.yes.to_string(),
            edge.no.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        ];
        let names = hypergraph.names(edge).chain(std::iter::repeat("")).take(widest);
        let reading = has_readings.then(|| hypergraph.reading(edge).unwrap_or_default());
        csv.exact_row(facts.into_iter().map(Cow::from).chain(reading).chain(names.map(guard)).map(Cow::into_owned));
    }
    csv.finish()
}
