//! A destination plate is named after its session and round, so that a mix-up shows when its results come back.

use itertools::Itertools;
use uuid::Uuid;

/// With the rest, this keeps within the 32 characters of a Tecan label.
const MAX_TITLE: usize = 14;
const DIGITS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    /// The names anywhere in a text, such as `C:\Data\Screen_7-3fa85f64-R2.xpt`. Software may write `_` for `-`.
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        text.split(['-', '_']).skip(1).tuple_windows().filter_map(|(session, round)| {
            let round = round.strip_prefix(['R', 'r'])?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
            let is_id = session.len() == DIGITS && session.bytes().all(|byte| byte.is_ascii_hexdigit());
            is_id.then(|| Self { session: session.to_lowercase(), round })
        })
    }

    /// "assay-20270102-R1" is a lab's own name, with a date.
    pub fn may_be_a_date(&self) -> bool {
        self.session.starts_with("20") && self.session.bytes().all(|byte| byte.is_ascii_digit())
    }
}

impl std::fmt::Display for PlateName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}-R{}", self.session, self.round)
    }
}
