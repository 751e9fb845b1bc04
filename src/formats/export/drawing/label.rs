//! Names as they are drawn, which is whole.

use serde::Serialize;
use utoipa::ToSchema;

/// The size of the text and the height of a line, in pixels.
pub const FONT: f64 = 12.0;
pub const LINE: f64 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    Middle,
    End,
    /// It starts at its place, and runs up the page.
    Upright,
}

/// Set in Helvetica or Arial at 12 pixels, with 14 from line to line.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Label {
    pub items: Vec<String>,
    pub lines: Vec<String>,
    /// On the first line's baseline.
    pub x: f64,
    pub y: f64,
    pub anchor: Anchor,
}

/// A little more than the width in Helvetica, since the viewer may pick another font.
pub fn width_of(text: &str) -> f64 {
    let em = |letter: char| match letter {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | ',' | '.' | '-' | '(' | ')' | '[' | ']' | '/' | '\'' => 0.36,
        'm' | 'M' | 'W' | '@' | '%' | '\u{2000}'.. => 1.05,
        'a'..='v' | 'x'..='z' | '0'..='9' => 0.6,
        _ => 0.8,
    };
    FONT * text.chars().map(em).sum::<f64>()
}

/// Breaks after a space, hyphen or comma. Joined again, the lines are the text.
pub fn wrap(text: &str, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_inclusive([' ', '-', ',']) {
        match lines.last_mut() {
            Some(line) if width_of(line) + width_of(word.trim_end()) <= width => line.push_str(word),
            _ => lines.push(word.into()),
        }
    }
    lines
}
