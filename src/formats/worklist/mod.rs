//! A round as instructions for a robot or a person.

mod bench;
mod dispensing;
mod instruments;
mod plate_name;
mod robots;
mod sheets;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

pub use plate_name::PlateName;

use super::{Error, File, Result};
use crate::evidence::QueryId;
use crate::lattice::{Item, ItemSet};
use crate::session::{Plate, PlateSize, Round, Session, Source, Warning, WarningCode, Well};
use dispensing::Dispensing;

const SOLVENT: &str = "solvent";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schema(as = WorklistFormat)]
pub enum Format {
    /// A row for each well, with an answer column to fill in.
    #[default]
    Csv,
    /// The same, and each reagent's total.
    Xlsx,
    /// A bench sheet to print.
    Html,
    /// An Echo pick list.
    Echo,
    /// A Tecan GWL file.
    Tecan,
    /// CSV for the example Opentrons protocol.
    Opentrons,
}

/// How a bench sheet is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schema(as = BenchOrder)]
pub enum Order {
    /// Each reagent with the wells that get it.
    Reagent,
    /// Each well with its reagents.
    Well,
}

/// The types of plate, as the robot's software names them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Labware<'a> {
    pub source: Option<&'a str>,
    pub destination: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Query(QueryId),
    Blank,
    Positive,
}

impl std::fmt::Display for Role {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Query(id) => write!(formatter, "{id}"),
            Self::Blank => formatter.write_str("blank"),
            Self::Positive => formatter.write_str("positive"),
        }
    }
}

/// What goes into one well or tube.
#[derive(Clone, Debug)]
pub struct Mixture {
    pub role: Role,
    pub well: Option<Well>,
    pub pool: ItemSet,
}

impl Mixture {
    /// A round's queries, withdrawn ones too, and its control wells, in the order of the wells.
    pub fn of(session: &Session, round: &Round) -> Vec<Self> {
        let queries = session.queries_of(round).iter();
        let mut mixtures: Vec<Self> = queries
            .map(|query| Self { role: Role::Query(query.id), well: query.well, pool: query.pool.clone() })
            .collect();
        if let Some(layout) = &round.layout {
            let mut add = |role, wells: &[Well], pool: &ItemSet| {
                mixtures.extend(wells.iter().map(|&well| Self { role, well: Some(well), pool: pool.clone() }));
            };
            add(Role::Blank, &layout.blanks, &ItemSet::new());
            layout.positive.iter().for_each(|pool| add(Role::Positive, &layout.positives, pool));
        }
        mixtures.sort_by_key(|mixture| mixture.well);
        mixtures
    }
}

pub struct Worklist<'a> {
    session: &'a Session,
    round: u32,
    /// The destination plate's.
    name: String,
    size: Option<PlateSize>,
    mixtures: Vec<Mixture>,
    /// The reagents that go into every well, blanks too.
    always: Vec<(&'a str, Option<Source>)>,
}

impl<'a> Worklist<'a> {
    pub fn new(id: Uuid, session: &'a Session, round: &Round) -> Self {
        let mut mixtures = Mixture::of(session, round);

        let is_withdrawn = |id| session.query(id).is_ok_and(|query| query.withdrawn);
        mixtures.retain(|mixture| !matches!(mixture.role, Role::Query(id) if is_withdrawn(id)));
        // A control or an answered query is never withdrawn, but a robot must not mix what has since been forbidden.
        mixtures.retain(|mixture| !session.evidence().rules().forbidden.has_subset_of(&mixture.pool));
        Self {
            session,
            round: round.number,
            name: PlateName::new(id, round.number).titled(session.settings().name.as_deref()),
            size: round.layout.as_ref().map(|layout| layout.wells),
            mixtures,
            always: session.always().collect(),
        }
    }

    /// Plain ASCII. The three kinds of CSV do not overwrite each other.
    pub fn file_stem(&self, format: Format) -> String {
        match format {
            Format::Echo => format!("{}-echo", self.name),
            Format::Opentrons => format!("{}-opentrons", self.name),
            _ => self.name.clone(),
        }
    }

    pub fn write(&self, format: Format, labware: Labware<'_>, order: Option<Order>) -> Result<File> {
        match format {
            Format::Csv => Ok(sheets::csv(self)),
            Format::Xlsx => sheets::xlsx(self),
            Format::Html => bench::write(self, order),
            Format::Echo => robots::echo(self, labware),
            Format::Tecan => robots::tecan(self, labware),
            Format::Opentrons => robots::opentrons(self, labware),
        }
    }

    /// A warning, if the newest round is yet to be made and would drain a source well.
    pub fn warning(id: Uuid, session: &'a Session) -> Option<Warning> {
        let is_to_be_made =
            |round: &&Round| round.layout.is_some() && round.answered == 0 && session.progress().pending > 0;
        let message = Self::new(id, session, session.rounds().last().filter(is_to_be_made)?).shortage()?;
        Some(Warning { code: WarningCode::SourceRunsDry, message })
    }

    /// On whichever robot asks least of the sources.
    fn shortage(&self) -> Option<String> {
        let plate = self.plate().filter(|_| self.stock().next().is_some())?;
        let pipette = instruments::Instrument::tecan(self.source_size());
        let is_echo = plate.droplet_nl.is_some() || plate.volume_nl.is_none_or(|volume| volume < pipette.least);
        let instrument = if is_echo { robots::echo_for(self, None).ok()?.0 } else { pipette };
        Some(Dispensing::new(self, instrument).ok()?.check_supply().err()?.to_string())
    }

    /// The sources of the whole session, so that what follows from them is the same in every round.
    fn stock(&self) -> impl Iterator<Item = (&str, &Source)> {
        let items = 0..self.session.items().len() as Item;
        let reagents = items.filter_map(|item| Some((self.item(item), self.source(item)?)));
        let always = self.always.iter().filter_map(|(name, source)| Some((*name, source.as_ref()?)));
        reagents
            .chain(always)
            .chain(self.plate().and_then(|plate| plate.backfill.as_ref()).map(|source| (SOLVENT, source)))
    }

    /// As set, or else the smallest plate that has every source well.
    fn source_size(&self) -> PlateSize {
        let fits =
            |size: &PlateSize| self.stock().flat_map(|(_, source)| source.wells()).all(|well| size.contains(well));
        let smallest = || PlateSize::ALL.into_iter().find(fits).unwrap_or(PlateSize::Wells1536);
        self.plate().and_then(|plate| plate.source_wells).unwrap_or_else(smallest)
    }

    fn item(&self, item: Item) -> &'a str {
        self.session.items().name(item)
    }

    fn names(&self, mixture: &'a Mixture) -> impl Iterator<Item = &'a str> {
        mixture.pool.iter().map(|item| self.item(item)).chain(self.always.iter().map(|&(name, _)| name))
    }

    fn source(&self, item: Item) -> Option<&'a Source> {
        self.session.source(item)
    }

    fn plate(&self) -> Option<&'a Plate> {
        self.session.settings().plate.as_ref()
    }

    fn size(&self) -> Result<PlateSize> {
        let remedy = "set `plate`, and withdraw the round to have it planned again";
        self.size
            .ok_or_else(|| Error::invalid(format!("format: round {} has no wells for a robot; {remedy}", self.round)))
    }

    /// The most reagents in one well.
    fn most_names(&self) -> usize {
        self.largest_pool() + self.always.len()
    }

    fn largest_pool(&self) -> usize {
        self.mixtures.iter().map(|mixture| mixture.pool.len()).max().unwrap_or(0)
    }
}
