//! The `hints` setting, as a request gives it: by the names of the items.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Content, MAX_HINTS, NamedHint, check, sorted, study};
use crate::session::items::check_text;
use crate::session::{Items, MAX_ITEMS, Refusal, Session, require};
use crate::strategy::hint::Members;

pub const MAX_SCORES: usize = 2_000_000;
const MAX_SCORED_SIZE: usize = 64;
const MAX_TEXT: usize = 500;

/// What is known beforehand. It steers the search, and is never evidence. At most 32 traits, lists of scores and
/// sessions in all.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Hints {
    /// For each trait, a label or a number for some of the items.
    pub traits: BTreeMap<String, BTreeMap<String, Trait>>,
    /// For each prediction, scores for some sets, on any scale. Higher is presumed likelier until the answers say
    /// otherwise. A set that is given twice gets the mean.
    #[schema(value_type = BTreeMap<String, Vec<Score>>)]
    pub scores: BTreeMap<String, Scores>,
    /// Related sessions of the same team. What they have found so far is copied in, with items matched by name.
    pub sessions: Vec<Uuid>,
    /// Those sessions, which the caller must fetch.
    #[serde(skip)]
    pub studies: Vec<Arc<Session>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "a trait must be a label in quotes or a number")]
pub enum Trait {
    Label(String),
    Number(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Score {
    #[schema(min_items = 1, max_items = 64)]
    pub items: Vec<String>,
    pub score: f64,
}

/// A list of [`Score`]s that holds each name once, so that a million of them take little memory.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    names: Vec<String>,
    /// By positions in `names`.
    sets: Vec<(Members, f64)>,
}

impl FromIterator<Score> for Scores {
    fn from_iter<List: IntoIterator<Item = Score>>(list: List) -> Self {
        let (mut scores, mut known) = (Self::default(), HashMap::new());
        list.into_iter().for_each(|score| scores.push(score, &mut known));
        scores
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let named = |(set, score): &(Members, f64)| Score {
            items: set.iter().map(|&name| self.names[name as usize].clone()).collect(),
            score: *score,
        };
        serializer.collect_seq(self.sets.iter().map(named))
    }
}

impl<'de> Deserialize<'de> for Scores {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Scores {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(r#"a list such as [{"items": ["a", "b"], "score": 7.2}]"#)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        let mut known = HashMap::new();
        while let Some(score) = list.next_element()? {
            self.push(score, &mut known);
            if self.sets.len() > MAX_SCORES || self.names.len() > MAX_ITEMS {
                return Err(A::Error::custom(format!("at most {MAX_SCORES} scores, of at most {MAX_ITEMS} items")));
            }
        }
        Ok(self)
    }
}

impl Hints {
    /// As the log keeps them. Those that say nothing are left out.
    pub fn read(self, items: &Items) -> Result<Arc<[NamedHint]>, Refusal> {
        let count = self.traits.len() + self.scores.len() + self.sessions.len();
        require(count <= MAX_HINTS, || format!("hints: at most {MAX_HINTS} in all, not {count}"))?;
        require(self.studies.len() == self.sessions.len(), || "hints.sessions: not available here".into())?;
        let mut hints = Vec::new();
        for (name, values) in self.traits {
            check_text(&"hints.traits", &name, MAX_TEXT)?;
            hints.push(NamedHint { content: read_trait(&format!("hints.traits.{name}"), values, items)?, name });
        }
        for (name, scores) in self.scores {
            check_text(&"hints.scores", &name, MAX_TEXT)?;
            hints.push(NamedHint { content: scores.read(&format!("hints.scores.{name}"), items)?, name });
        }
        hints.retain(|hint| hint.content.entries() > 0);
        for (at, (id, session)) in self.sessions.iter().zip(&self.studies).enumerate().unique_by(|(_, (id, _))| *id) {
            let content = study::copy(&format!("hints.sessions[{at}]"), session, items)?;
            hints.push(NamedHint { name: id.to_string(), content });
        }
        check(&hints, items.len())?;
        Ok(hints.into())
    }
}

/// Numbers among labels are labels too.
fn read_trait(field: &str, values: BTreeMap<String, Trait>, items: &Items) -> Result<Content, Refusal> {
    let (mut labels, mut numbers) = (Vec::new(), Vec::new());
    for (name, value) in values {
        let item = items.find(field, &name)?;
        match value {
            Trait::Label(label) => {
                check_text(&format_args!("{field}.{name}"), &label, MAX_TEXT)?;
                labels.push((item, label));
            }
            Trait::Number(number) => numbers.push((item, number)),
        }
    }
    if labels.is_empty() {
        return Ok(Content::Numbers(numbers));
    }
    labels.extend(numbers.into_iter().map(|(item, number)| (item, number.to_string())));
    Ok(Content::Labels(labels))
}

impl Scores {
    /// `known` has the position of each name so far.
    fn push(&mut self, Score { items, score }: Score, known: &mut HashMap<String, u32>) {
        let position = |name| {
            *known.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() as u32 - 1
            })
        };
        let set = items.into_iter().map(position).collect();
        self.sets.push((set, score));
    }

    fn read(mut self, field: &str, items: &Items) -> Result<Content, Refusal> {
        for (at, (set, _)) in self.sets.iter_mut().enumerate() {
            let field = format_args!("{field}[{at}].items");
            require((1..=MAX_SCORED_SIZE).contains(&set.len()), || {
                format!("{field}: name 1 to {MAX_SCORED_SIZE} items")
            })?;
            let found: Members = set.iter().map(|&name| items.find(field, &self.names[name as usize])).try_collect()?;
            *set = sorted(found.into_iter());
            if let Some(pair) = set.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Refusal::Invalid(format!("{field}: {:?} is listed twice", items.name(pair[0]))));
            }
        }
        self.sets.sort_by(|a, b| a.0.cmp(&b.0));
        let mean = |same: &[(Members, f64)]| {
            let mean: f64 = same.iter().map(|(_, score)| score / same.len() as f64).sum();
            (same[0].0.clone(), mean.clamp(f64::MIN, f64::MAX))
        };
        Ok(Content::Scores(self.sets.chunk_by(|a, b| a.0 == b.0).map(mean).collect()))
    }
}
