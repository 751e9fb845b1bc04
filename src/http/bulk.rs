//! Bounds the shape of a large JSON body before it is read.
//!
//! Tiny values take up to forty times their length in memory, so the limit on bytes is not enough.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::Problem;

/// Twice the longest list that any route takes, so that a near miss gets that route's own message.
const LONGEST_LIST: usize = 200_000;
const MOST_CONTAINERS: usize = 1_000_000;

/// Faults of syntax pass, and are left to the parser.
pub fn check(json: &[u8]) -> Result<(), Problem> {
    match serde_path_to_error::deserialize::<_, Containers>(&mut serde_json::Deserializer::from_slice(json)) {
        Err(error) if error.inner().is_data() => Err(Problem::invalid(error)),
        _ => Ok(()),
    }
}

/// The number of lists and objects in a value.
struct Containers(usize);

impl Containers {
    fn add<E: Error>(&mut self, inner: Self) -> Result<(), E> {
        self.0 += inner.0;
        if self.0 > MOST_CONTAINERS {
            return Err(E::custom(format!("more than {MOST_CONTAINERS} lists and objects")));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Containers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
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
        for _ in 0..=LONGEST_LIST {
            let Some(element) = list.next_element()? else { return Ok(Self(self.0 + 1)) };
            self.add(element)?;
        }
        Err(A::Error::custom(format!("the list is too long: over {LONGEST_LIST} elements")))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((_, value)) = object.next_entry::<String, _>()? {
            self.add(value)?;
        }
        Ok(Self(self.0 + 1))
    }
}
