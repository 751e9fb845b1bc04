//! Bounds the shape of a large JSON body before it is read.
//!
//! Tiny values take up to forty times their length in memory, so the limit on bytes is not enough.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Problem;

/// Twice the longest list that any route takes, so that a near miss gets that route's own message.
const LONGEST_LIST: usize = 200_000;
const MOST_CONTAINERS: usize = 1_000_000;

/// Faults of syntax pass, and are left to the parser.
pub fn check(json: &[u8]) -> Result<(), Problem> {
    match serde_path_to_error::deserialize::<_, Body>(&mut serde_json::Deserializer::from_slice(json)) {
        Err(error) if error.inner().is_data() => Err(Problem::invalid(error)),
        _ => Ok(()),
    }
}

/// The bytes that `hints.scores` takes up.
pub fn scores_length(json: &[u8]) -> usize {
    #[derive(Deserialize)]
    struct Settings<'a> {
        #[serde(borrow)]
        hints: Hints<'a>,
    }
    #[derive(Deserialize)]
    struct Hints<'a> {
        #[serde(borrow)]
        scores: &'a RawValue,
    }
    serde_json::from_slice::<Settings<'_>>(json).map_or(0, |settings| settings.hints.scores.get().len())
}

struct Body;

/// The number of lists and objects in a value, and where the value stands.
struct Containers(usize, Place);

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    Hints,
    Scores,
    /// Its elements are packed as they are read, so they count one by one, and it has a limit of its own.
    ListOfScores,
    Other,
}

impl Place {
    fn inside(self, key: &str) -> Self {
        match (self, key) {
            (Self::Top, "hints") => Self::Hints,
            (Self::Hints, "scores") => Self::Scores,
            (Self::Scores, _) => Self::ListOfScores,
            _ => Self::Other,
        }
    }
}

impl Containers {
    fn add<E: Error>(&mut self, inner: Self) -> Result<(), E> {
        self.0 += inner.0;
        if self.0 > MOST_CONTAINERS {
            return Err(E::custom(format!("more than {MOST_CONTAINERS} lists and objects")));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Containers(0, Place::Top).deserialize(deserializer).map(|_| Self)
    }
}

impl<'de> DeserializeSeed<'de> for Containers {
    type Value = Self;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($($kind:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $kind)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Containers {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        if self.1 == Place::ListOfScores {
            while list.next_element_seed(Self(0, Place::Other))?.is_some() {}
            return Ok(Self(1, self.1));
        }
        for _ in 0..=LONGEST_LIST {
            let Some(element) = list.next_element_seed(Self(0, Place::Other))? else {
                return Ok(Self(self.0 + 1, self.1));
            };
            self.add(element)?;
        }
        Err(A::Error::custom(format!("the list is too long: over {LONGEST_LIST} elements")))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            self.add(object.next_value_seed(Self(0, self.1.inside(&key)))?)?;
        }
        Ok(Self(self.0 + 1, self.1))
    }
}
