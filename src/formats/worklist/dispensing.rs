//! How much of what goes where.

use rustc_hash::FxHashMap;

use super::{Mixture, Worklist};
use crate::formats::text::{list, quote};
use crate::formats::{Error, Result};
use crate::lattice::Item;
use crate::session::{PlateSize, Source, Well};

/// Far more than a robot does in a day.
const MAX_TRANSFERS: usize = 1_000_000;
const SOLVENT: &str = "solvent";
/// For the rounding of floats.
const TOLERANCE: f64 = 1e-6;

/// A way of moving liquid. Volumes are in nanolitres.
#[derive(Clone, Copy)]
pub struct Instrument {
    pub default_volume: f64,
    pub step: f64,
    pub least: f64,
}

pub const PIPETTE: Instrument = Instrument { default_volume: 1000.0, step: 10.0, least: 10.0 };

/// One reagent or the solvent, and all that is drawn from it.
pub struct Liquid<'a> {
    pub name: &'a str,
    pub source: Option<&'a Source>,
    pub targets: Vec<&'a Mixture>,
    is_solvent: bool,
}

pub struct Transfer<'a> {
    pub name: &'a str,
    pub source: &'a Source,
    pub target: Well,
    pub volume: f64,
}

pub struct Dispensing<'a> {
    worklist: &'a Worklist<'a>,
    /// Of each reagent in each well.
    pub volume: f64,
    /// How many such volumes the fullest well holds; with backfill, every well.
    pub portions: usize,
    /// The solvent first, so that small volumes go into liquid; then by source plate, so that each is loaded once.
    pub liquids: Vec<Liquid<'a>>,
}

impl<'a> Dispensing<'a> {
    pub fn new(worklist: &'a Worklist<'a>, instrument: Instrument) -> Result<Self> {
        if worklist.mixtures.iter().map(|mixture| mixture.pool.len()).sum::<usize>() > MAX_TRANSFERS {
            let remedy = "use the format csv, or set `max_pool_size`";
            return Err(Error::invalid(format!("format: the round has over {MAX_TRANSFERS} transfers; {remedy}")));
        }
        let mut targets = vec![Vec::new(); worklist.session.items().len()];
        for mixture in &worklist.mixtures {
            mixture.pool.iter().for_each(|item| targets[item as usize].push(mixture));
        }
        let liquid = |(item, targets): (Item, _)| Liquid {
            name: worklist.item(item),
            source: worklist.source(item),
            targets,
            is_solvent: false,
        };
        let mut liquids: Vec<Liquid<'a>> = (0..).zip(targets).map(liquid).collect();
        liquids.sort_by_key(|liquid| liquid.source.map(|source| &source.plate));

        let mut portions = worklist.largest_pool();
        if let Some(source) = worklist.plate().and_then(|plate| plate.backfill.as_ref()) {
            // Filling to the cap makes the concentrations equal from round to round too.
            let cap = worklist.session.settings().max_pool_size.unwrap_or(0).min(liquids.len());
            portions = portions.max(cap).max(1);
            let targets = worklist.mixtures.iter().filter(|mixture| mixture.pool.len() < portions).collect();
            liquids.insert(0, Liquid { name: SOLVENT, source: Some(source), targets, is_solvent: true });
        }
        liquids.retain(|liquid| !liquid.targets.is_empty());
        let volume = worklist.plate().and_then(|plate| plate.volume_nl).unwrap_or(instrument.default_volume);
        Ok(Self { worklist, volume, portions, liquids })
    }

    fn backfill(&self) -> Option<&'a Source> {
        self.worklist.plate()?.backfill.as_ref()
    }

    pub fn solvent(&self, mixture: &Mixture) -> Option<f64> {
        self.backfill().map(|_| self.volume * (self.portions - mixture.pool.len()) as f64)
    }

    /// The volumes in a sentence.
    pub fn recipe(&self) -> String {
        let fill =
            self.backfill().map(|_| format!(", and solvent up to {}", shown(self.volume * self.portions as f64)));
        format!("{} of each reagent{}.", shown(self.volume), fill.unwrap_or_default())
    }

    fn amount(&self, liquid: &Liquid<'_>, target: &Mixture) -> f64 {
        self.solvent(target).filter(|_| liquid.is_solvent).unwrap_or(self.volume)
    }

    pub fn total(&self, liquid: &Liquid<'_>) -> f64 {
        liquid.targets.iter().map(|target| self.amount(liquid, target)).sum()
    }

    pub fn check_capacity(&self) -> Result<()> {
        let Some(size) = self.worklist.size else { return Ok(()) };
        let capacity = self.worklist.plate().and_then(|plate| plate.capacity_nl).unwrap_or(working_volume(size));
        let fullest = self.volume * self.portions as f64;
        if fullest <= capacity * (1.0 + TOLERANCE) {
            return Ok(());
        }
        let (portions, [volume, fullest, capacity]) = (self.portions, [self.volume, fullest, capacity].map(shown));
        Err(Error::invalid(format!(
            "plate.volume_nl: {portions} × {volume} is {fullest}, over a well's capacity of {capacity}; lower the \
             volume or `max_pool_size`, or raise `plate.capacity_nl`"
        )))
    }

    /// Refuses what the robot cannot do, rather than have it round a volume or skip a reagent.
    pub fn check(&self, instrument: Instrument) -> Result<()> {
        let Instrument { step, least, .. } = instrument;
        let steps = self.volume / step;
        if (steps - steps.round()).abs() > TOLERANCE || self.volume < least {
            let problem = format!("this robot moves {least} nL or more in steps of {step} nL, and not {}", self.volume);
            return Err(Error::invalid(format!("plate.volume_nl: {problem}")));
        }
        self.check_capacity()?;
        self.check_sources()
    }

    fn check_sources(&self) -> Result<()> {
        let refuse = |problem: String| Err(Error::invalid(format!("plate.sources: {problem}")));
        let homeless =
            list(self.liquids.iter().filter(|liquid| liquid.source.is_none()).map(|liquid| quote(liquid.name)));
        if !homeless.is_empty() {
            return refuse(format!("no source well is known for {homeless}; give it here or in the reagent list"));
        }
        let (size, mut taken) = (self.source_size(), FxHashMap::default());
        for (name, source) in self.stock() {
            let (plate, well) = (plate_of(source), source.well);
            if !size.contains(well) {
                return refuse(format!("source plates of {} wells do not reach {well}", size.count()));
            }
            if let Some(other) = taken.insert((plate, well), name) {
                return refuse(format!("{} and {} share the source well {well}", quote(other), quote(name)));
            }
        }
        Ok(())
    }

    pub fn transfers(&self) -> impl Iterator<Item = Transfer<'a>> {
        self.liquids.iter().flat_map(move |liquid| {
            liquid.targets.iter().filter_map(move |target| {
                let volume = self.amount(liquid, target);
                Some(Transfer { name: liquid.name, source: liquid.source?, target: target.well?, volume })
            })
        })
    }

    /// The sources of the whole session, so that what follows from them is the same in every round.
    pub fn stock(&self) -> impl Iterator<Item = (&'a str, &'a Source)> {
        let worklist = self.worklist;
        let items = 0..worklist.session.items().len() as Item;
        let reagents = items.filter_map(move |item| Some((worklist.item(item), worklist.source(item)?)));
        reagents.chain(self.backfill().map(|source| (SOLVENT, source)))
    }

    /// As set, or else the smallest plate that has every source well.
    pub fn source_size(&self) -> PlateSize {
        let fits = |size: &PlateSize| self.stock().all(|(_, source)| size.contains(source.well));
        let smallest = || PlateSize::ALL.into_iter().find(fits).unwrap_or(PlateSize::Wells1536);
        self.worklist.plate().and_then(|plate| plate.source_wells).unwrap_or_else(smallest)
    }
}

/// What a well of a common flat-bottomed plate holds without spilling.
fn working_volume(size: PlateSize) -> f64 {
    match size {
        PlateSize::Wells96 => 300_000.0,
        PlateSize::Wells384 => 80_000.0,
        PlateSize::Wells1536 => 10_000.0,
    }
}

/// Without the float's noise: 0.3, not 0.30000000000000004.
pub fn number(value: f64) -> String {
    ((value * 1e4).round() / 1e4).to_string()
}

pub fn shown(nanolitres: f64) -> String {
    if nanolitres < 1000.0 { format!("{} nL", number(nanolitres)) } else { format!("{} µL", number(nanolitres / 1e3)) }
}

/// The name of a source plate that the reagent list left unnamed.
pub fn plate_of(source: &Source) -> &str {
    source.plate.as_deref().unwrap_or("Source")
}
