//! A pool in the stored format.

use std::cell::Cell;
use std::fmt::{self, Write};

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::MAX_ITEMS;
use crate::lattice::{Item, ItemSet};

/// What an empty pool is charged for its place in a session.
const LEAST_BITS: usize = 1024;

/// What the pools that are being read may take. A few hundred positions can take 12 KB as a bit vector.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub items: usize,
    pub bits: usize,
}

thread_local! {
    /// Serde has no other way to tell a value's reader about its context.
    static ALLOWANCE: Cell<Option<Allowance>> = const { Cell::new(None) };
}

impl Allowance {
    /// Runs `read`, and takes off what its pools took.
    pub fn spend<T>(&mut self, read: impl FnOnce() -> T) -> T {
        /// Also after a panic, since the thread goes on to other work.
        struct Settle<'a>(&'a mut Allowance);
        impl Drop for Settle<'_> {
            fn drop(&mut self) {
                *self.0 = ALLOWANCE.take().unwrap_or(*self.0);
            }
        }
        ALLOWANCE.set(Some(*self));
        let _settle = Settle(self);
        read()
    }

    fn charge<E: Error>(pool: ItemSet) -> Result<ItemSet, E> {
        let Some(allowance) = ALLOWANCE.get() else { return Ok(pool) };
        let width = pool.last().map_or(0, |last| last as usize + 1);
        if width > allowance.items {
            return Err(E::custom("unknown item"));
        }
        let bits = allowance.bits.checked_sub(width.max(LEAST_BITS));
        let bits = bits.ok_or_else(|| E::custom(format!("too many pools for {} items", allowance.items)))?;
        ALLOWANCE.set(Some(Allowance { bits, ..allowance }));
        Ok(pool)
    }
}

const DIGITS_PER_WORD: usize = 16;

/// A list of positions, or when that is longer, 16 hexadecimal digits for each 64 items.
impl Serialize for ItemSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let per_position = self.last().and_then(Item::checked_ilog10).unwrap_or(0) as usize + 2;
        if self.len() * per_position <= self.width() * DIGITS_PER_WORD {
            return serializer.collect_seq(self);
        }
        let mut digits = String::with_capacity(self.width() * DIGITS_PER_WORD);
        self.words().iter().try_for_each(|word| write!(digits, "{word:016x}")).map_err(serde::ser::Error::custom)?;
        serializer.serialize_str(&digits)
    }
}

impl<'de> Deserialize<'de> for ItemSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PoolVisitor).and_then(Allowance::charge)
    }
}

struct PoolVisitor;

impl<'de> Visitor<'de> for PoolVisitor {
    type Value = ItemSet;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a pool as a list of positions or as hexadecimal digits")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut positions: A) -> Result<ItemSet, A::Error> {
        let mut pool = ItemSet::new();
        while let Some(item) = positions.next_element::<Item>()? {
            if item as usize >= MAX_ITEMS {
                return Err(A::Error::custom(format!("no session has an item {item}")));
            }
            pool.insert(item);
        }
        Ok(pool)
    }

    fn visit_str<E: Error>(self, digits: &str) -> Result<ItemSet, E> {
        let word = |at: usize| u64::from_str_radix(digits.get(at..at + DIGITS_PER_WORD)?, 16).ok();
        let words: Option<Vec<u64>> = (0..digits.len()).step_by(DIGITS_PER_WORD).map(word).collect();
        words.map(|words| ItemSet::from_words(&words)).ok_or_else(|| E::custom("a pool has broken digits"))
    }
}
