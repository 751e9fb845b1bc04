//! A log from elsewhere, of which nothing is taken on trust.

use serde_json::value::{RawValue, to_raw_value};

use super::pools::Allowance;
use super::settings::MAX_ITEMS_TIMES_POOLS;
use super::{Corrupt, Entry, MAX_ITEMS, Refusal, Session, require};
use crate::lattice::search::Cancel;

/// The pools of a whole log may take as much as those of this many of the largest requests.
const LARGEST_REQUESTS: usize = 8;

impl Session {
    /// Folds entries as they are read, and rewrites each as this release stores it.
    pub fn import<'a>(log: impl Iterator<Item = &'a mut Box<RawValue>>, cancel: &Cancel) -> Result<Self, Refusal> {
        let (mut session, mut bits) = (None::<Self>, LARGEST_REQUESTS * MAX_ITEMS_TIMES_POOLS);
        let corrupt = |corrupt: Corrupt| Refusal::Invalid(corrupt.to_string());
        for (text, number) in log.zip(1..) {
            require(!cancel.is_raised(), || "the import was given up".into())?;
            let items = session.as_ref().map_or(MAX_ITEMS, |session| session.items.len());
            let entry = read(text, items, &mut bits).map_err(|cause| corrupt(Corrupt { entry: number, cause }))?;
            match &mut session {
                Some(session) => session.apply(&entry).map_err(corrupt)?,
                None => session = Some(Self::begin(Some(entry))?),
            }
        }
        let session = session.map_or_else(|| Self::begin(None), Ok)?;
        session.check_conclusion(cancel)?;
        Ok(session)
    }
}

fn read(text: &mut Box<RawValue>, items: usize, bits: &mut usize) -> Result<Entry, Refusal> {
    let granted = MAX_ITEMS_TIMES_POOLS.min(*bits);
    let mut allowance = Allowance { items, bits: granted };
    let entry =
        allowance.spend(|| serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text.get())));
    let entry = entry.map_err(|cause| Refusal::Invalid(cause.to_string()))?;
    *bits -= granted - allowance.bits;
    *text = to_raw_value(&entry).map_err(|cause| Refusal::Invalid(cause.to_string()))?;
    Ok(entry)
}
