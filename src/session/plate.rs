//! Plates and wells.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::{ObjectBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Items, Reagent, Refusal, require};
use crate::lattice::ItemSet;

const LETTERS: u8 = 26;

/// A position on a plate, counted from 0. Wells sort along the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Well {
    pub row: u8,
    pub column: u8,
}

impl FromStr for Well {
    type Err = String;

    /// Reads `A1`, `a01` and so on, up to `AF48`.
    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let upper = text.trim().to_ascii_uppercase();
            let (letters, digits) = upper.split_at(upper.find(|c: char| c.is_ascii_digit())?);
            let row = match letters.as_bytes() {
                [letter @ b'A'..=b'Z'] => letter - b'A',
                [b'A', letter @ b'A'..=b'Z'] => LETTERS + letter - b'A',
                _ => return None,
            };
            Some(Self { row, column: digits.parse::<u8>().ok()?.checked_sub(1)? })
        };
        let well = read().filter(|&well| PlateSize::Wells1536.contains(well));
        well.ok_or_else(|| format!("{text:?} is not a well: they run from A1 to AF48"))
    }
}

impl fmt::Display for Well {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.row >= LETTERS { "A" } else { "" };
        write!(formatter, "{prefix}{}{}", char::from(b'A' + self.row % LETTERS), self.column + 1)
    }
}

impl TryFrom<String> for Well {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl PartialSchema for Well {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::String).description(Some("From A1 to AF48.")).examples(["A1"]).into()
    }
}

impl ToSchema for Well {}

impl From<Well> for String {
    fn from(well: Well) -> Self {
        well.to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "usize", into = "usize")]
pub enum PlateSize {
    Wells96,
    Wells384,
    Wells1536,
}

impl PlateSize {
    /// Smallest first.
    pub const ALL: [Self; 3] = [Self::Wells96, Self::Wells384, Self::Wells1536];

    pub fn rows(self) -> u8 {
        match self {
            Self::Wells96 => 8,
            Self::Wells384 => 16,
            Self::Wells1536 => 32,
        }
    }

    pub fn columns(self) -> u8 {
        self.rows() / 2 * 3
    }

    pub fn count(self) -> usize {
        usize::from(self.rows()) * usize::from(self.columns())
    }

    pub fn contains(self, well: Well) -> bool {
        well.row < self.rows() && well.column < self.columns()
    }

    /// A1, A2 and so on.
    pub fn wells(self) -> impl Iterator<Item = Well> {
        (0..self.rows()).flat_map(move |row| (0..self.columns()).map(move |column| Well { row, column }))
    }
}

impl TryFrom<usize> for PlateSize {
    type Error = String;

    fn try_from(count: usize) -> Result<Self, String> {
        let size = Self::ALL.into_iter().find(|size| size.count() == count);
        size.ok_or_else(|| format!("a plate has 96, 384 or 1536 wells, not {count}"))
    }
}

impl From<PlateSize> for usize {
    fn from(size: PlateSize) -> Self {
        size.count()
    }
}

impl PartialSchema for PlateSize {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::Integer).enum_values(Some(Self::ALL.map(Self::count))).into()
    }
}

impl ToSchema for PlateSize {}

/// Where a liquid is drawn from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub well: Well,
    /// The name of the source plate, where there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plate: Option<String>,
    /// Further wells of that plate with the same liquid, for when the first is used up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more: Vec<Well>,
    /// Nanolitres that each of these wells can give, in place of the plate's `source_volume_nl`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub volume_nl: Option<f64>,
}

impl Source {
    pub fn new(well: Well, plate: Option<String>) -> Self {
        Self { well, plate, more: Vec::new(), volume_nl: None }
    }

    /// In the order in which they are drawn from.
    pub fn wells(&self) -> impl Iterator<Item = Well> {
        std::iter::once(self.well).chain(self.more.iter().copied())
    }
}

/// The plate that each round is laid out on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Plate {
    pub wells: PlateSize,
    /// Wells that get no reagent, and must answer no.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blanks: Vec<Well>,
    /// Wells that get `positive`, and must answer yes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub positives: Vec<Well>,
    /// A mixture that is known to react. By default a confirmed edge; until there is one, its wells stay empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positive: Option<Vec<String>>,
    /// Source wells by item, in place of those in `items`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, Source>,
    /// The size of the source plates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_wells: Option<PlateSize>,
    /// Nanolitres that a source well can give in one round. By default what follows from the robot's labware.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_volume_nl: Option<f64>,
    /// Nanolitres of each reagent in a well.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub volume_nl: Option<f64>,
    /// The step in which the robot dispenses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub droplet_nl: Option<f64>,
    /// What a well holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capacity_nl: Option<f64>,
    /// The source of the solvent that tops every well up to the same volume.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backfill: Option<Source>,
}

impl Plate {
    /// A plate with no controls, sources or volumes.
    pub fn new(wells: PlateSize) -> Self {
        Self {
            wells,
            blanks: Vec::new(),
            positives: Vec::new(),
            positive: None,
            sources: BTreeMap::new(),
            source_wells: None,
            source_volume_nl: None,
            volume_nl: None,
            droplet_nl: None,
            capacity_nl: None,
            backfill: None,
        }
    }

    /// The plate as a round keeps it.
    pub(super) fn layout(&self, positive: Option<ItemSet>) -> Layout {
        Layout { wells: self.wells, blanks: self.blanks.clone(), positives: self.positives.clone(), positive }
    }

    pub(super) fn stated_positive(&self, items: &Items) -> Result<Option<ItemSet>, Refusal> {
        self.positive.as_ref().map(|names| items.pool("plate.positive", names)).transpose()
    }

    pub(super) fn free_wells(&self) -> usize {
        self.layout(None).free_wells().count()
    }

    pub(super) fn check(&self, items: &Items, always: &[Reagent]) -> Result<(), Refusal> {
        let mut reserved = BTreeSet::new();
        for (field, wells) in [("blanks", &self.blanks), ("positives", &self.positives)] {
            for &well in wells {
                let count = self.wells.count();
                require(self.wells.contains(well), || format!("plate.{field}: {count} wells do not reach {well}"))?;
                require(reserved.insert(well), || format!("plate.{field}: {well} is reserved twice"))?;
            }
        }
        require(reserved.len() < self.wells.count(), || "plate: the controls leave no well free".into())?;
        require(self.positive.is_none() || !self.positives.is_empty(), || {
            "plate.positive: name the wells for it in plate.positives".into()
        })?;
        let mut of_items = self.sources.keys().filter(|&name| always.iter().all(|reagent| reagent.name != *name));
        of_items.try_for_each(|name| items.find("plate.sources", name).map(drop))?;
        let volumes = [
            ("volume_nl", self.volume_nl),
            ("droplet_nl", self.droplet_nl),
            ("capacity_nl", self.capacity_nl),
            ("source_volume_nl", self.source_volume_nl),
            ("backfill.volume_nl", self.backfill.as_ref().and_then(|source| source.volume_nl)),
        ];
        let of_sources = self.sources.values().map(|source| ("sources.volume_nl", source.volume_nl));
        volumes.into_iter().chain(of_sources).try_for_each(|(field, volume)| {
            require(volume.is_none_or(|volume| volume > 0.0), || format!("plate.{field}: must be above 0"))
        })
    }
}

/// A round's plate and its control wells, which are not queries. It never changes once the round is issued.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub wells: PlateSize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blanks: Vec<Well>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub positives: Vec<Well>,
    /// What the positive wells hold. With none, they stay empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positive: Option<ItemSet>,
}

impl Layout {
    /// Whether the plate has room for its controls and `queries` queries.
    pub(super) fn holds(&self, queries: usize) -> bool {
        self.blanks.iter().chain(&self.positives).all(|&well| self.wells.contains(well))
            && self.free_wells().count() >= queries
    }

    /// The wells that the round's queries take, in order.
    pub(super) fn free_wells(&self) -> impl Iterator<Item = Well> + use<> {
        let reserved: BTreeSet<Well> = self.blanks.iter().chain(&self.positives).copied().collect();
        self.wells.wells().filter(move |well| !reserved.contains(well))
    }
}
