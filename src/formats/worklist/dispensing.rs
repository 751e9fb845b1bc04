//! How much of what goes where.

use rustc_hash::FxHashMap;

use super::instruments::{Instrument, working_volume};
use super::{Mixture, SOLVENT, Worklist};
use crate::formats::text::{list, quote};
use crate::formats::{Error, Result};
use crate::lattice::Item;
use crate::session::{Source, Well};

/// Far more than a robot does in a day.
const MAX_TRANSFERS: usize = 1_000_000;
/// For the rounding of floats.
const TOLERANCE: f64 = 1e-6;

/// One reagent or the solvent, and all that is drawn from it.
pub struct Liquid<'a> {
    pub name: &'a str,
    pub source: Option<&'a Source>,
    pub targets: Vec<&'a Mixture>,
    is_solvent: bool,
}

pub struct Transfer<'a> {
    pub name: &'a str,
    pub plate: &'a str,
    pub source: Well,
    pub target: Well,
    pub volume: f64,
}

pub struct Dispensing<'a> {
    worklist: &'a Worklist<'a>,
    instrument: Instrument,
    /// Of each reagent in each well.
    pub volume: f64,
    /// How many such volumes the fullest well holds; with backfill, every well.
    pub portions: usize,
    /// The solvent first, so that small volumes go into liquid; then by source plate, so that each is loaded once.
    pub liquids: Vec<Liquid<'a>>,
}

impl<'a> Dispensing<'a> {
    pub fn new(worklist: &'a Worklist<'a>, instrument: Instrument) -> Result<Self> {
        if worklist.mixtures.iter().map(|mixture| mixture.pool.len() + worklist.always.len()).sum::<usize>()
            > MAX_TRANSFERS
        {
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
        liquids.extend(worklist.always.iter().map(|(name, source)| Liquid {
            name,
            source: source.as_ref(),
            targets: worklist.mixtures.iter().collect(),
            is_solvent: false,
        }));
        liquids.sort_by_key(|liquid| liquid.source.map(|source| &source.plate));

        let mut portions = worklist.largest_pool();
        if let Some(source) = worklist.plate().and_then(|plate| plate.backfill.as_ref()) {
            // Filling to the cap makes the concentrations equal from round to round too.
            let cap = worklist.session.settings().max_pool_size.unwrap_or(0).min(worklist.session.items().len());
            portions = portions.max(cap).max(1);
            let targets = worklist.mixtures.iter().filter(|mixture| mixture.pool.len() < portions).collect();
            liquids.insert(0, Liquid { name: SOLVENT, source: Some(source), targets, is_solvent: true });
        }
        portions += worklist.always.len();
        liquids.retain(|liquid| !liquid.targets.is_empty());
        let volume = worklist.plate().and_then(|plate| plate.volume_nl).unwrap_or(instrument.default_volume);
        Ok(Self { worklist, instrument, volume, portions, liquids })
    }

    fn backfill(&self) -> Option<&'a Source> {
        self.worklist.plate()?.backfill.as_ref()
    }

    fn room_in(&self, mixture: &Mixture) -> usize {
        self.portions - self.worklist.always.len() - mixture.pool.len()
    }

    pub fn solvent(&self, mixture: &Mixture) -> Option<f64> {
        self.backfill().map(|_| self.volume * self.room_in(mixture) as f64)
    }

    /// The volumes in a sentence.
    pub fn recipe(&self) -> String {
        let fill =
            self.backfill().map(|_| format!(", and solvent up to {}", shown(self.volume * self.portions as f64)));
        format!("{} of each reagent{}.", shown(self.volume), fill.unwrap_or_default())
    }

    /// How many volumes of a liquid go into a well.
    pub fn portions_of(&self, liquid: &Liquid<'_>, target: &Mixture) -> usize {
        if liquid.is_solvent { self.room_in(target) } else { 1 }
    }

    fn all_portions(&self, liquid: &Liquid<'_>) -> usize {
        liquid.targets.iter().map(|target| self.portions_of(liquid, target)).sum()
    }

    pub fn total(&self, liquid: &Liquid<'_>) -> f64 {
        self.volume * self.all_portions(liquid) as f64
    }

    /// What one of a source's wells can give.
    fn supply(&self, source: &Source) -> f64 {
        let set = source.volume_nl.or(self.worklist.plate().and_then(|plate| plate.source_volume_nl));
        set.unwrap_or(self.instrument.supply)
    }

    /// The same in whole volumes, so that no transfer is left too small for the robot.
    fn portions_per_well(&self, source: &Source) -> usize {
        (self.supply(source) / self.volume + TOLERANCE) as usize
    }

    /// What a person should know before starting.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        [self.check_capacity(), self.check_supply()].into_iter().filter_map(|check| Some(check.err()?.to_string()))
    }

    pub fn check_supply(&self) -> Result<()> {
        let shortage = |liquid: &Liquid<'_>| {
            let (source, needed) = (liquid.source?, self.all_portions(liquid));
            let (each, has) = (self.portions_per_well(source), source.wells().count());
            let (name, total, supply) = (quote(liquid.name), shown(self.total(liquid)), shown(self.supply(source)));
            (needed > each.saturating_mul(has)).then(|| match each {
                0 => format!("{name} needs {} at a time, and a well gives {supply}", shown(self.volume)),
                _ => format!(
                    "{name} needs {total}, which takes {} wells of {supply}, and has {has}",
                    needed.div_ceil(each)
                ),
            })
        };
        match list(self.liquids.iter().filter_map(shortage)).as_str() {
            "" => Ok(()),
            short => Err(Error::invalid(format!(
                "plate.sources: a source well would run dry: {short}. Give the source `more` wells, lower \
                 `plate.volume_nl` or `max_pool_size`, or say what a well gives with `plate.source_volume_nl`"
            ))),
        }
    }

    fn check_capacity(&self) -> Result<()> {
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
    pub fn check(&self) -> Result<()> {
        let Instrument { step, least, most, .. } = self.instrument;
        let steps = self.volume / step;
        if (steps - steps.round()).abs() > TOLERANCE || self.volume < least {
            let problem = format!("this robot moves {least} nL or more in steps of {step} nL, and not {}", self.volume);
            return Err(Error::invalid(format!("plate.volume_nl: {problem}")));
        }
        if self.liquids.iter().map(|liquid| self.total(liquid)).sum::<f64>() / most > MAX_TRANSFERS as f64 {
            return Err(Error::invalid(format!(
                "plate.volume_nl: the round would take over {MAX_TRANSFERS} transfers"
            )));
        }
        self.check_capacity()?;
        self.check_sources()?;
        self.check_supply()
    }

    fn check_sources(&self) -> Result<()> {
        let refuse = |problem: String| Err(Error::invalid(format!("plate.sources: {problem}")));
        let homeless =
            list(self.liquids.iter().filter(|liquid| liquid.source.is_none()).map(|liquid| quote(liquid.name)));
        if !homeless.is_empty() {
            return refuse(format!("no source well is known for {homeless}; give it here or in the reagent list"));
        }
        let (size, mut taken) = (self.worklist.source_size(), FxHashMap::default());
        let wells = self
            .worklist
            .stock()
            .flat_map(|(name, source)| source.wells().map(move |well| (name, plate_of(source), well)));
        for (name, plate, well) in wells {
            if !size.contains(well) {
                return refuse(format!("source plates of {} wells do not reach {well}", size.count()));
            }
            if let Some(other) = taken.insert((plate, well), name) {
                return refuse(format!("{} and {} share the source well {well}", quote(other), quote(name)));
            }
        }
        Ok(())
    }

    /// Only after [`Self::check`].
    pub fn transfers(&self) -> impl Iterator<Item = Transfer<'a>> {
        self.liquids.iter().filter_map(|liquid| Some(self.transfers_of(liquid, liquid.source?))).flatten()
    }

    /// Each of the source's wells is used up before the next is begun.
    fn transfers_of(&self, liquid: &Liquid<'a>, source: &'a Source) -> Vec<Transfer<'a>> {
        let (wells, each) = (source.wells().collect::<Vec<_>>(), self.portions_per_well(source));
        let (mut transfers, mut drawn) = (Vec::new(), 0);
        for (target, mut left) in liquid.targets.iter().filter_map(|to| Some((to.well?, self.portions_of(liquid, to))))
        {
            while left > 0 {
                let (name, plate, source, portions) =
                    (liquid.name, plate_of(source), wells[drawn / each], left.min(each - drawn % each));
                let strokes = self.instrument.strokes(self.volume * portions as f64);
                transfers.extend(strokes.map(|volume| Transfer { name, plate, source, target, volume }));
                (drawn, left) = (drawn + portions, left - portions);
            }
        }
        transfers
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
