//! One line, or one group of lines, for each transfer.

use itertools::Itertools;

use super::dispensing::{Dispensing, Transfer, number, plate_of};
use super::instruments::{COARSE_DROPLET, FINE_DROPLET, Instrument};
use super::{Labware, Worklist};
use crate::formats::text::{Csv, guard, may_run, quote};
use crate::formats::{Error, File, Result};
use crate::session::{PlateSize, Well};

const MAX_TECAN_LABEL: usize = 32;
/// Slot 1 holds the destination, and the last two of the OT-2's eleven hold tips.
const SOURCE_SLOTS: std::ops::RangeInclusive<usize> = 2..=9;
const ASPIRATION_HEIGHT_MM: &str = "1";

fn prepare<'a>(worklist: &'a Worklist<'a>, instrument: Instrument) -> Result<(PlateSize, Dispensing<'a>)> {
    let (size, dispensing) = (worklist.size()?, Dispensing::new(worklist, instrument)?);
    dispensing.check()?;
    Ok((size, dispensing))
}

/// A changed name would no longer be the plate's, so one that a spreadsheet could run is refused.
fn check_csv_labels(worklist: &Worklist<'_>, labware: Labware<'_>) -> Result<()> {
    let mut labels =
        worklist.stock().map(|(_, source)| plate_of(source)).chain(labware.source).chain(labware.destination);
    match labels.find(|label| may_run(label)) {
        Some(label) => Err(Error::invalid(format!("{} would be a formula in a spreadsheet; rename it", quote(label)))),
        None => Ok(()),
    }
}

/// The Echo that the settings describe, and its type of source plate. Each droplet size has types of its own.
pub fn echo_for<'a>(worklist: &Worklist<'_>, given: Option<&'a str>) -> Result<(Instrument, &'a str)> {
    let droplet = worklist.plate().and_then(|plate| plate.droplet_nl).unwrap_or(FINE_DROPLET);
    let source_type = match (given, worklist.source_size(), droplet < COARSE_DROPLET) {
        (Some(given), ..) => given,
        (None, PlateSize::Wells1536, true) => "1536LDV_DMSO",
        (None, PlateSize::Wells1536, false) => {
            return Err(Error::ask("source_type", "name it: no usual plate of 1,536 wells gives such droplets"));
        }
        (None, _, true) => "384PP_DMSO2",
        (None, _, false) => "384PP_AQ_BP",
    };
    Ok((Instrument::echo(droplet, source_type), source_type))
}

pub fn echo(worklist: &Worklist<'_>, labware: Labware<'_>) -> Result<File> {
    let (instrument, source_type) = echo_for(worklist, labware.source)?;
    let (size, dispensing) = prepare(worklist, instrument)?;
    check_csv_labels(worklist, labware)?;
    let generic = format!("{}_well", size.count());
    let destination_type = labware.destination.unwrap_or(&generic);

    let mut csv = Csv::new();
    csv.row([
        "Source Plate Name",
        "Source Plate Type",
        "Source Well",
        "Destination Plate Name",
        "Destination Plate Type",
        "Destination Well",
        "Transfer Volume",
        "Sample Name",
    ]);
    for Transfer { name, plate, source, target, volume } in dispensing.transfers() {
        let (from, to, volume) = (source.to_string(), target.to_string(), number(volume));
        csv.exact_row([plate, source_type, &from, &worklist.name, destination_type, &to, &volume, &guard(name)]);
    }
    Ok(File::csv(csv.finish()))
}

pub fn tecan(worklist: &Worklist<'_>, labware: Labware<'_>) -> Result<File> {
    let source_size = worklist.source_size();
    let (size, dispensing) = prepare(worklist, Instrument::tecan(source_size))?;
    let [source_type, destination_type] = [labware.source, labware.destination].map(Option::unwrap_or_default);
    let plates = dispensing.liquids.iter().filter_map(|liquid| liquid.source.map(plate_of));
    plates.chain([source_type, destination_type]).try_for_each(check_tecan_label)?;

    // Positions count from 1, down the columns.
    let position = |well: Well, size: PlateSize| well.column as usize * size.rows() as usize + well.row as usize + 1;
    let mut text = String::new();
    for transfer in dispensing.transfers() {
        let (plate, from) = (transfer.plate, position(transfer.source, source_size));
        let (to, volume) = (position(transfer.target, size), number(transfer.volume / 1e3));
        text += &format!("A;{plate};;{source_type};{from};;{volume};;;;\r\n");
        text += &format!("D;{};;{destination_type};{to};;{volume};;;;\r\nW;\r\n", worklist.name);
    }
    Ok(File::new("text/plain; charset=iso-8859-1", "gwl", encoding_rs::mem::encode_latin1_lossy(&text)))
}

/// GWL has no quoting, and a changed label would no longer name the labware.
fn check_tecan_label(label: &str) -> Result<()> {
    let is_plain = |c: char| c <= '\u{ff}' && c != ';' && !c.is_control();
    if label.chars().count() <= MAX_TECAN_LABEL && label.chars().all(is_plain) {
        return Ok(());
    }
    let rule = format!("at most {MAX_TECAN_LABEL} Latin-1 characters and no semicolon");
    Err(Error::invalid(format!("{} cannot be a Tecan label, which has {rule}", quote(label))))
}

pub fn opentrons(worklist: &Worklist<'_>, labware: Labware<'_>) -> Result<File> {
    let load_name = |size| match size {
        PlateSize::Wells96 => Ok("corning_96_wellplate_360ul_flat"),
        PlateSize::Wells384 => Ok("corning_384_wellplate_112ul_flat"),
        PlateSize::Wells1536 => Err(Error::invalid("format: Opentrons robots cannot address plates of 1,536 wells")),
    };
    let destination_type = labware.destination.unwrap_or(load_name(worklist.size()?)?);
    let source_type = labware.source.unwrap_or(load_name(worklist.source_size())?);
    let (_, dispensing) = prepare(worklist, Instrument::opentrons(worklist.source_size(), source_type))?;
    check_csv_labels(worklist, labware)?;

    // Every plate of the session has a slot, used in this round or not, so that the deck stays the same.
    let mut plates: Vec<&str> = worklist.stock().map(|(_, source)| plate_of(source)).unique().collect();
    plates.sort_by_cached_key(|plate| in_counting_order(plate));
    if plates.len() > SOURCE_SLOTS.count() {
        let (count, slots) = (plates.len(), SOURCE_SLOTS.count());
        return Err(Error::invalid(format!(
            "plate.sources: {count} source plates do not fit the deck's {slots} slots"
        )));
    }

    let mut csv = Csv::new();
    csv.row([
        "Source Labware",
        "Source Slot",
        "Source Well",
        "Source Aspiration Height Above Bottom (in mm)",
        "Dest Labware",
        "Dest Slot",
        "Dest Well",
        "Volume (in ul)",
        "Source Plate",
        "Dest Plate",
    ]);
    for Transfer { plate, source, target, volume, .. } in dispensing.transfers() {
        let slot = (SOURCE_SLOTS.start() + plates.iter().take_while(|&&other| other != plate).count()).to_string();
        let (from, to, volume) = (source.to_string(), target.to_string(), number(volume / 1e3));
        let height = ASPIRATION_HEIGHT_MM;
        csv.exact_row([source_type, &slot, &from, height, destination_type, "1", &to, &volume, plate, &worklist.name]);
    }
    Ok(File::csv(csv.finish()))
}

/// A key that puts "Plate 2" before "Plate 10".
fn in_counting_order(name: &str) -> String {
    let runs = name.chars().flat_map(char::to_lowercase).chunk_by(char::is_ascii_digit);
    let padded = runs.into_iter().map(|(is_number, run)| (is_number, String::from_iter(run)));
    padded.map(|(is_number, run)| if is_number { format!("{run:0>20}") } else { run }).collect()
}
