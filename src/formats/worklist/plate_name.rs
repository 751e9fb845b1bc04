//! A destination plate is named after its session and round, so that a mix-up shows when its results come back.

use uuid::Uuid;

/// With the rest, this keeps within the 32 characters of a Tecan label.
const MAX_TITLE: usize = 14;
const DIGITS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlateName {
    /// The first digits of the session's id.
    pub session: String,
    pub round: u32,
}

impl PlateName {
    pub fn new(session: Uuid, round: u32) -> Self {
        Self { session: session.simple().to_string()[..DIGITS].to_owned(), round }
    }

    /// `Screen_7-3fa85f64-R2`. The title is for people alone, since a session can be renamed.
    pub(super) fn titled(&self, title: Option<&str>) -> String {
        let words =
            title.unwrap_or_default().split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let title: String = words.collect::<Vec<_>>().join("_").chars().take(MAX_TITLE).collect();
        format!("{}-{self}", if title.is_empty() { "plate" } else { title.trim_end_matches('_') })
    }

    /// The name that a cell ends in, such as a reader's "ID1: Screen_7-3fa85f64-R2".
    pub fn within(cell: &str) -> Option<Self> {
        let mut parts = cell.rsplitn(3, '-');
        let round = parts.next()?.strip_prefix(['R', 'r'])?.parse().ok()?;
        let session =
            parts.next().filter(|part| part.len() == DIGITS && part.bytes().all(|b| b.is_ascii_hexdigit()))?;
        // "assay-20270102-R1" is a lab's own name, with a date.
        let is_date = session.starts_with("20") && session.bytes().all(|byte| byte.is_ascii_digit());
        parts.next().filter(|_| !is_date).map(|_| Self { session: session.to_lowercase(), round })
    }
}

impl std::fmt::Display for PlateName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}-R{}", self.session, self.round)
    }
}
