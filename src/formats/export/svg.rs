//! The drawing as a figure that stands alone, with its title, key and caveats.

use super::Hypergraph;
use super::drawing::{Anchor, Drawing, FONT, LINE, Label, Shape, width_of, wrap};
use crate::formats::text::markup;

const MARGIN: f64 = 24.0;
/// Of the text around the drawing.
const MIN_WIDTH: f64 = 480.0;
const TITLE: f64 = 17.0;
/// The dashboard's light colours. A browser test holds the two together.
const INK: &str = "#1a2422";
const ACCENT: &str = "#0b7268";
const HYPER: &str = "#5b55c9";
const RULE: &str = "#e0e4e1";

/// A figure that is written from the top down.
struct Page {
    width: f64,
    height: f64,
    body: String,
}

pub fn write(hypergraph: &Hypergraph<'_>) -> String {
    let drawing = Drawing::new(hypergraph.items, hypergraph.edges, hypergraph.frame);
    let title = hypergraph.name.unwrap_or("Reacting combinations");
    let mut page = Page { width: drawing.width.max(MIN_WIDTH), height: 0.0, body: String::new() };
    page.paragraph(title, TITLE);
    page.paragraph(&hypergraph.caption(), FONT);
    page.add(&paint(&drawing), drawing.height);
    page.key(&drawing);
    hypergraph.caveats.iter().for_each(|caveat| page.paragraph(caveat, FONT));

    let (width, height) = ((page.width + 2.0 * MARGIN).ceil(), (page.height + 2.0 * MARGIN).ceil());
    let (title, body) = (markup(title), page.body);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" fill="{INK}">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
{body}</svg>
"##
    )
}

impl Page {
    fn add(&mut self, content: &str, height: f64) {
        self.body += &format!("<g transform=\"translate({MARGIN} {:.0})\">\n{content}</g>\n", MARGIN + self.height);
        self.height += height + FONT / 2.0;
    }

    fn paragraph(&mut self, text: &str, size: f64) {
        let scale = size / FONT;
        let lines = wrap(text, self.width / scale);
        self.width = lines.iter().map(|line| scale * width_of(line)).fold(self.width, f64::max);
        let content = spans(&lines, 0.0, scale * LINE);
        self.add(
            &format!("<text y=\"{size}\" font-size=\"{size}\">{content}</text>\n"),
            scale * LINE * lines.len() as f64,
        );
    }

    fn key(&mut self, drawing: &Drawing) {
        let (mut left, mut content) = (0.0, String::new());
        for entry in &drawing.key {
            let sample = path(entry.shape, &entry.path, drawing);
            let meaning = format!("<text x=\"32\" y=\"14\">{}</text>", entry.meaning);
            content += &format!("<g class=\"key\" transform=\"translate({left:.0})\">{sample}{meaning}</g>\n");
            left += 48.0 + width_of(entry.meaning);
        }
        self.width = self.width.max(left);
        self.add(&content, 20.0);
    }
}

fn paint(drawing: &Drawing) -> String {
    let grid = format!("<path d=\"{}\" fill=\"none\" stroke=\"{RULE}\"/>\n", drawing.grid);
    let marks = drawing.marks.iter().map(|mark| path(mark.shape, &mark.path, drawing));
    let grid = (!drawing.grid.is_empty()).then_some(grid);
    grid.into_iter().chain(marks).chain(drawing.labels.iter().map(text)).collect()
}

/// Attributes, and no style sheet, since not every editor of figures reads one.
fn path(shape: Shape, data: &str, drawing: &Drawing) -> String {
    let look = match shape {
        Shape::Hull => format!(
            r#"fill="{HYPER}" stroke="{HYPER}" stroke-width="18" stroke-linejoin="round" opacity="{:.3}""#,
            drawing.hull_opacity
        ),
        Shape::Line | Shape::Ring => format!(r#"fill="none" stroke="{ACCENT}" stroke-width="2""#),
        Shape::Point => r##"stroke="#fff" stroke-width="2""##.into(),
        Shape::Diamond | Shape::Square => format!(r#"fill="{ACCENT}""#),
        Shape::Dot => format!(r#"fill="{HYPER}""#),
    };
    format!("<path class=\"{}\" d=\"{data}\" {look}/>\n", format!("{shape:?}").to_lowercase())
}

fn text(Label { lines, x, y, anchor, .. }: &Label) -> String {
    let with = |look: &str| format!("<text x=\"{x}\" y=\"{y}\" {look}>{}</text>\n", spans(lines, *x, LINE));
    match anchor {
        // The halo is a text of its own: an editor that ignores `paint-order` would blot the name out.
        Anchor::Middle => {
            with(r##"text-anchor="middle" stroke="#fff" stroke-width="3" stroke-linejoin="round" aria-hidden="true""##)
                + &with(r#"class="name" text-anchor="middle""#)
        }
        Anchor::End => with(r#"class="name" text-anchor="end""#),
        Anchor::Upright => with(&format!(r#"class="name" transform="rotate(-90 {x} {y})""#)),
    }
}

fn spans(lines: &[String], x: f64, step: f64) -> String {
    let line = |(at, line): (usize, &String)| match at {
        0 => markup(line),
        _ => format!("<tspan x=\"{x}\" dy=\"{step:.0}\">{}</tspan>", markup(line)),
    };
    lines.iter().enumerate().map(line).collect()
}
