//! A picture of the hypergraph: each connected part as a network, or as a matrix where lines would be a tangle.

mod layout;
mod matrix;
mod network;

use super::Hypergraph;
use crate::formats::text::{markup, shorten};
use crate::lattice::{Item, ItemSet};

const MARGIN: f64 = 24.0;
const HEADER: f64 = 96.0;
const MIN_WIDTH: f64 = 680.0;
const MAX_LABEL: usize = 32;
/// Of the text, in pixels. The viewer picks the font, so widths are estimates.
const FONT: f64 = 12.0;
/// For single items, pairs and larger edges; from a palette that colour-blind readers can tell apart.
const COLOURS: [&str; 3] = ["#d55e00", "#0072b2", "#009e73"];
const INK: &str = "#1f2933";

/// A drawing with its top left corner at the origin.
struct Panel {
    width: f64,
    height: f64,
    body: String,
}

/// The items of each edge.
type Edges = Vec<Vec<Item>>;

pub fn write(hypergraph: &Hypergraph<'_>) -> String {
    let draw =
        |edges: Edges| network::draw(hypergraph.items, &edges).unwrap_or_else(|| matrix::draw(hypergraph.items, edges));
    let Panel { width, height, body } = shelve(components(hypergraph).into_iter().map(draw).collect());
    let (width, height) = (width + 2.0 * MARGIN, height + HEADER + MARGIN);

    let title = markup(&shorten(hypergraph.name.unwrap_or("Hypergraph"), 64));
    let mut caption = hypergraph.caption();
    if hypergraph.edges.iter().any(|edge| edge.items.is_empty()) {
        caption += "; the blank reacts";
    }
    let [single, pair, larger] = COLOURS;
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" fill="{INK}">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<g transform="translate({MARGIN} 32)">
<text font-size="17" font-weight="bold">{title}</text>
<text y="20">{caption}</text>
<rect y="32" width="22" height="12" rx="6" fill="#fff" stroke="{single}" stroke-width="2.5"/><text x="28" y="42">reacts alone</text>
<path d="M120 38h22" stroke="{pair}" stroke-width="2"/><text x="148" y="42">pair</text>
<path d="M194 38h22" stroke="{larger}" stroke-width="1.2"/><circle cx="205" cy="38" r="4" fill="{larger}"/><text x="222" y="42">three or more together</text>
<text x="380" y="42">In a matrix, a dot is its row and its column together.</text>
</g>
<g transform="translate({MARGIN} {HEADER})">
{body}</g>
</svg>
"##
    )
}

/// The edges of each connected part.
fn components(hypergraph: &Hypergraph<'_>) -> Vec<Edges> {
    let edges: Edges = hypergraph.edges.iter().map(|edge| edge.items.iter().collect()).collect();
    let mut unvisited: Vec<Vec<usize>> = vec![Vec::new(); hypergraph.items.len()];
    for (index, edge) in edges.iter().enumerate() {
        edge.iter().for_each(|&item| unvisited[item as usize].push(index));
    }
    let component = |first: usize| {
        let (mut reached, mut members) = (vec![first], Vec::new());
        while let Some(item) = reached.pop() {
            for index in std::mem::take(&mut unvisited[item]) {
                members.push(index);
                reached.extend(edges[index].iter().map(|&item| item as usize));
            }
        }
        members.sort_unstable();
        members.dedup();
        members.into_iter().map(|index| edges[index].clone()).collect::<Edges>()
    };
    (0..hypergraph.items.len()).map(component).filter(|edges| !edges.is_empty()).collect()
}

fn items_of(edges: &Edges) -> Vec<Item> {
    edges.iter().flatten().copied().collect::<ItemSet>().iter().collect()
}

/// Sets the panels in rows, tallest first, on a page that is about as wide as high.
fn shelve(mut panels: Vec<Panel>) -> Panel {
    panels.sort_by(|one, other| other.height.total_cmp(&one.height));
    let area: f64 = panels.iter().map(|panel| (panel.width + MARGIN) * (panel.height + MARGIN)).sum();
    let width = panels.iter().map(|panel| panel.width).fold(MIN_WIDTH.max(1.2 * area.sqrt()), f64::max);
    let (mut x, mut y, mut height, mut body) = (0.0, 0.0, 0.0_f64, String::new());
    for panel in panels {
        if x + panel.width > width {
            (x, y) = (0.0, height + MARGIN);
        }
        body += &format!("<g transform=\"translate({x:.0} {y:.0})\">\n{}</g>\n", panel.body);
        x += panel.width + MARGIN;
        height = height.max(y + panel.height);
    }
    Panel { width, height, body }
}

/// Names as they are drawn.
struct Label {
    width: f64,
    /// Escaped, and with the whole text as a tooltip if it was cut.
    content: String,
}

impl Label {
    fn new<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        let names: Vec<&str> = names.map(String::as_str).collect();
        let (whole, shown) = (names.join(" + "), names.iter().map(|name| shorten(name, MAX_LABEL)));
        let shown = shown.collect::<Vec<_>>().join(" + ");
        let em = |c: char| match c {
            'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | ',' | '.' | '-' | '(' | ')' => 0.33,
            'm' | 'w' | 'A'..='Z' => 0.76,
            '\u{2000}'.. => 1.0,
            _ => 0.57,
        };
        let tooltip = if shown == whole { String::new() } else { format!("<title>{}</title>", markup(&whole)) };
        Self { width: FONT * shown.chars().map(em).sum::<f64>(), content: tooltip + &markup(&shown) }
    }
}
