//! Items by name.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, OneOfBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Refusal, Source, Well, require};
use crate::lattice::{Item, ItemSet};

pub const MAX_ITEMS: usize = 100_000;
/// In characters.
const MAX_NAME: usize = 500;

/// An item, and where its stock is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reagent {
    pub name: String,
    /// Its well on the source plate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub well: Option<Well>,
    /// The name of the source plate, where there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plate: Option<String>,
}

/// The `items` setting.
#[derive(Clone, Debug, PartialEq)]
pub enum ItemList {
    /// The names "1" to "n".
    Count(usize),
    Listed(Vec<Reagent>),
}

impl FromIterator<String> for ItemList {
    fn from_iter<Names: IntoIterator<Item = String>>(names: Names) -> Self {
        Self::Listed(names.into_iter().map(|name| Reagent { name, well: None, plate: None }).collect())
    }
}

impl ItemList {
    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Listed(reagents) if reagents.is_empty())
    }
}

/// A session's items, in order.
#[derive(Clone, Debug, Default)]
pub struct Items {
    names: Vec<String>,
    positions: std::collections::HashMap<String, Item>,
    sources: FxHashMap<Item, Source>,
}

impl Items {
    pub fn new(list: &ItemList) -> Result<Self, Refusal> {
        Self::default().with(list, "items")
    }

    /// These items, and then those of `list`. A refusal begins with `field`.
    pub(super) fn with(mut self, list: &ItemList, field: &str) -> Result<Self, Refusal> {
        let count = match list {
            ItemList::Count(count) => *count,
            ItemList::Listed(reagents) => reagents.len(),
        };
        let (known, room) = (self.names.len(), MAX_ITEMS - self.names.len());
        require((1..=room).contains(&count), || format!("{field}: there must be 1 to {room}, not {count}"))?;
        match list {
            ItemList::Count(_) => (0..count).try_for_each(|at| self.push((known + at + 1).to_string(), field, at))?,
            ItemList::Listed(reagents) => {
                for (at, Reagent { name, well, plate }) in reagents.iter().enumerate() {
                    self.push(name.clone(), field, at)?;
                    self.sources.extend(well.map(|well| ((known + at) as Item, Source::new(well, plate.clone()))));
                }
            }
        }
        Ok(self)
    }

    fn push(&mut self, name: String, field: &str, at: usize) -> Result<(), Refusal> {
        require(!name.trim().is_empty(), || format!("{field}[{at}]: a name must not be empty"))?;
        check_text(&format_args!("{field}[{at}]"), &name, MAX_NAME)?;
        if let Some(first) = self.positions.insert(name.clone(), self.names.len() as Item) {
            return Err(Refusal::Invalid(format!("{field}[{at}]: {name:?} is a duplicate of items[{first}]")));
        }
        self.names.push(name);
        Ok(())
    }

    #[expect(clippy::len_without_is_empty, reason = "there is always an item")]
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn name(&self, item: Item) -> &str {
        &self.names[item as usize]
    }

    pub(super) fn source(&self, item: Item) -> Option<&Source> {
        self.sources.get(&item)
    }

    /// The item called `name`. A refusal begins with `field`.
    pub fn find(&self, field: impl fmt::Display, name: &str) -> Result<Item, Refusal> {
        let unknown = || Refusal::Invalid(format!("{field}: unknown item {name:?}"));
        self.positions.get(name).copied().ok_or_else(unknown)
    }

    /// The pool of the items called `names`. A refusal begins with `field`.
    pub fn pool(&self, field: impl fmt::Display, names: &[String]) -> Result<ItemSet, Refusal> {
        let mut pool = ItemSet::new();
        for name in names {
            let item = self.find(&field, name)?;
            require(!pool.contains(item), || format!("{field}: {name:?} is listed twice"))?;
            pool.insert(item);
        }
        Ok(pool)
    }

    pub fn named(self: &Arc<Self>, pool: ItemSet) -> Named {
        Named { items: Arc::clone(self), pool }
    }
}

/// Refuses text that is too long, or that holds a NUL, which not every database can store.
pub(super) fn check_text(field: &dyn fmt::Display, text: &str, most: usize) -> Result<(), Refusal> {
    require(text.chars().count() <= most, || format!("{field}: longer than {most} characters"))?;
    require(!text.contains('\0'), || format!("{field}: must not hold a NUL character"))
}

/// A pool that serialises as the list of its items' names, without copying them.
#[derive(Clone)]
pub struct Named {
    items: Arc<Items>,
    pool: ItemSet,
}

impl Named {
    pub fn pool(&self) -> &ItemSet {
        &self.pool
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.pool.iter().map(|item| self.items.name(item))
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.iter().map(String::from).collect()
    }

    /// One character per item, in the order of the items.
    pub(super) fn assignment(&self) -> String {
        (0..self.items.len() as Item).map(|item| if self.pool.contains(item) { '1' } else { '0' }).collect()
    }
}

impl fmt::Debug for Named {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Named {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// A client knows no items but those that it reads here.
impl<'de> Deserialize<'de> for Named {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = Vec::<String>::deserialize(deserializer)?;
        Ok(Self { pool: ItemSet::full(names.len()), items: Arc::new(Items { names, ..Items::default() }) })
    }
}

impl PartialSchema for Named {
    fn schema() -> RefOr<Schema> {
        ArrayBuilder::new().items(String::schema()).description(Some("A set of items, by name.")).into()
    }
}

impl ToSchema for Named {
    fn name() -> Cow<'static, str> {
        "Pool".into()
    }
}

impl Serialize for ItemList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Count(count) => count.serialize(serializer),
            Self::Listed(reagents) if reagents.iter().any(|reagent| reagent.well.is_some()) => {
                reagents.serialize(serializer)
            }
            Self::Listed(reagents) => serializer.collect_seq(reagents.iter().map(|reagent| &reagent.name)),
        }
    }
}

// An untagged enum would read the same forms, but could not say what is wrong with a bad one.
impl<'de> Deserialize<'de> for ItemList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor)
    }
}

struct ListVisitor;

impl<'de> Visitor<'de> for ListVisitor {
    type Value = ItemList;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of names or a positive count")
    }

    fn visit_u64<E: Error>(self, count: u64) -> Result<ItemList, E> {
        Ok(ItemList::Count(count.try_into().map_err(E::custom)?))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<ItemList, A::Error> {
        let listed = Vec::<Listed>::deserialize(SeqAccessDeserializer::new(list))?;
        Ok(ItemList::Listed(listed.into_iter().map(|listed| listed.0).collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ItemList, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Imported {
            items: Vec<Reagent>,
        }
        Ok(ItemList::Listed(Imported::deserialize(MapAccessDeserializer::new(map))?.items))
    }
}

/// A reagent, or its name alone.
struct Listed(Reagent);

impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ReagentVisitor).map(Self)
    }
}

struct ReagentVisitor;

impl<'de> Visitor<'de> for ReagentVisitor {
    type Value = Reagent;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a name as a string, or an object with `name` and `well`")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Reagent, E> {
        Ok(Reagent { name: name.to_owned(), well: None, plate: None })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Reagent, A::Error> {
        Reagent::deserialize(MapAccessDeserializer::new(map))
    }
}

impl PartialSchema for ItemList {
    fn schema() -> RefOr<Schema> {
        let list = |of: RefOr<Schema>| ArrayBuilder::new().items(of).min_items(Some(1)).max_items(Some(MAX_ITEMS));
        let reagent = || utoipa::openapi::Ref::from_schema_name(Reagent::name());
        let name = ObjectBuilder::new().schema_type(Type::String).min_length(Some(1)).max_length(Some(MAX_NAME));
        OneOfBuilder::new()
            .item(ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(1)).maximum(Some(MAX_ITEMS)))
            .item(list(OneOfBuilder::new().item(name).item(reagent()).into()))
            .item(ObjectBuilder::new().property("items", list(reagent().into())).required("items"))
            .description(Some(
                "Unique names, or a count n for the names \"1\" to \"n\", or what `/imports/items` returned.",
            ))
            .into()
    }
}

impl ToSchema for ItemList {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        schemas.push((Reagent::name().into(), Reagent::schema()));
        Reagent::schemas(schemas);
    }
}
