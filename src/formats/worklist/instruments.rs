//! What each way of moving liquid can do, and what a source well can give. Volumes are in nanolitres.

use crate::session::PlateSize;

#[derive(Clone, Copy)]
pub struct Instrument {
    pub default_volume: f64,
    pub step: f64,
    /// Of one transfer.
    pub least: f64,
    pub most: f64,
    /// What a full source well gives, unless the settings say.
    pub supply: f64,
}

/// A pipette's tip stays a little above the bottom, and a well is not filled to its brim.
const USABLE_SHARE: f64 = 0.85;
/// Of the Echo's plates, by the start of the type's name: the working range of a well, and the largest transfer.
const ECHO_SOURCES: [(&str, f64, f64); 4] = [
    ("384LDV", 9_000.0, 500.0),
    ("1536LDV", 4_000.0, 500.0),
    ("6RES", 2_500_000.0, 10_000.0),
    ("", 45_000.0, 10_000.0),
];
pub const FINE_DROPLET: f64 = 2.5;
pub const COARSE_DROPLET: f64 = 25.0;

impl Instrument {
    /// A person draws from tubes and bottles too.
    pub const HAND: Self =
        Self { default_volume: 1000.0, step: 10.0, least: 10.0, most: f64::INFINITY, supply: f64::INFINITY };

    pub fn echo(droplet: f64, source_type: &str) -> Self {
        let known = ECHO_SOURCES.into_iter().find(|(start, ..)| source_type.starts_with(start));
        let (_, supply, most) = known.expect("the last entry fits any type");
        Self { default_volume: 100.0, step: droplet, least: droplet, most: most.max(droplet), supply }
    }

    /// With tips of 200 µL.
    pub fn tecan(source_size: PlateSize) -> Self {
        Self { least: 500.0, most: 200_000.0, supply: USABLE_SHARE * flat_well(source_size), ..Self::HAND }
    }

    /// The smallest pipettes of the OT-2 and the Flex start at 1 µL. The protocol takes as many strokes as it needs.
    pub fn opentrons(source_size: PlateSize, load_name: &str) -> Self {
        let holds = load_name.split('_').find_map(stated_volume).unwrap_or(flat_well(source_size));
        Self { least: 1000.0, supply: USABLE_SHARE * holds, ..Self::HAND }
    }

    /// `volume` in equal transfers that are not over the most. It is a whole number of steps.
    pub fn strokes(self, volume: f64) -> impl Iterator<Item = f64> {
        let steps = (volume / self.step).round() as u64;
        let count = steps.div_ceil(((self.most / self.step) as u64).max(1));
        (0..count).map(move |stroke| (steps / count + u64::from(stroke < steps % count)) as f64 * self.step)
    }
}

/// `360ul` or `1.5ml`, as in Opentrons' load names.
fn stated_volume(word: &str) -> Option<f64> {
    let scaled = |(unit, nanolitres): (&str, f64)| Some(word.strip_suffix(unit)?.parse::<f64>().ok()? * nanolitres);
    [("ul", 1e3), ("ml", 1e6)].into_iter().find_map(scaled).filter(|volume| volume.is_normal())
}

/// What a well of a common flat-bottomed plate holds to its brim.
fn flat_well(size: PlateSize) -> f64 {
    match size {
        PlateSize::Wells96 => 360_000.0,
        PlateSize::Wells384 => 112_000.0,
        PlateSize::Wells1536 => 12_500.0,
    }
}

/// What it holds without spilling.
pub fn working_volume(size: PlateSize) -> f64 {
    match size {
        PlateSize::Wells96 => 300_000.0,
        PlateSize::Wells384 => 80_000.0,
        PlateSize::Wells1536 => 10_000.0,
    }
}
