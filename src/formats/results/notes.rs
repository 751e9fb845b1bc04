//! The results in words, for a person to check.

use super::{ChangedAnswer, Results, Suggestion};
use crate::evidence::QueryId;
use crate::formats::text::list;
use crate::session::Well;

fn place(query: QueryId, well: Option<Well>) -> String {
    well.map_or_else(|| format!("query {query}"), |well| format!("query {query} in {well}"))
}

impl Results {
    /// Which answers change, if any do.
    pub fn changes(&self) -> Option<String> {
        let describe = |&ChangedAnswer { query_id, well, from, to }| {
            format!("{} was answered {from}, and is {to} in this file", place(query_id, well))
        };
        (!self.changed.is_empty()).then(|| list(self.changed.iter().map(describe)))
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let suggested = self.suggestion.as_ref().filter(|suggestion| self.is_suggested || !suggestion.clear);
        let suggested = suggested.map(|Suggestion { value, yes, detail, .. }| match self.is_suggested {
            true => format!("the suggested threshold is yes {yes} {value}: {detail}"),
            false => detail.clone(),
        });
        let near = self.answers.iter().filter(|read| read.near).map(|read| place(read.query_id, read.well));
        // Any more fail a check, which names them.
        let speck = self.strays.first().filter(|_| self.stray_signal().is_none());
        let lists = [
            ("too near the threshold or with replicates that disagree, so tested again", list(near)),
            ("marked as failed by hand, and left so", list(self.kept_failed.iter().map(|&id| place(id, None)))),
            ("left empty by the round, but reading yes", list(speck.map(ToString::to_string))),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(why, list)| format!("{why}: {list}"));
        suggested.into_iter().chain(lists).chain(self.changes())
    }
}
