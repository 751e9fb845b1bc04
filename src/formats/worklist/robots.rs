//! One line, or one group of lines, for each transfer.

use super::dispensing::{Dispensing, Instrument, PIPETTE, number, plate_of};
use super::{Labware, Worklist};
use crate::formats::text::{Csv, quote};
use crate::formats::{Error, File, Result};
use crate::session::{PlateSize, Well};

const ECHO: Instrument = Instrument { default_volume: 100.0, step: 2.5, least: 2.5 };
/// The smallest pipettes of the OT-2 and the Flex start at 1 µL.
const OPENTRONS: Instrument = Instrument { least: 1000.0, ..PIPETTE };
const MAX_TECAN_LABEL: usize = 32;
/// Slot 1 holds the destination, and the last two of the OT-2's eleven hold tips.
const SOURCE_SLOTS: std::ops::RangeInclusive<usize> = 2..=9;
const ASPIRATION_HEIGHT_MM: &str = "1";

fn prepare<'a>(worklist: &'a Worklist<'a>, instrument: Instrument) -> Result<(PlateSize, Dispensing<'a>)> {
    let (size, dispensing) = (worklist.size()?, Dispensing::new(worklist, instrument)?);
    dispensing.check(instrument)?;
    Ok((size, dispensing))
}

pub fn echo(worklist: &Worklist<'_>, labware: Labware<'_>) -> Result<File> {
    let step = worklist.plate().and_then(|plate| plate.droplet_nl).unwrap_or(ECHO.step);
    let (size, dispensing) = prepare(worklist, Instrument { step, least: step, ..ECHO })?;
    let source_type = labware.source.unwrap_or(match dispensing.source_size() {
        PlateSize::Wells1536 => "1536LDV_DMSO",
        _ => "384PP_DMSO2",
    });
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
    for transfer in dispensing.transfers() {
        let (from, to, volume) =
            (transfer.source.well.to_string(), transfer.target.to_string(), number(transfer.volume));
        let plate = plate_of(transfer.source);
        csv.row([plate, source_type, &from, &worklist.name, destination_type, &to, &volume, transfer.name]);
    }
    Ok(File::csv(csv.finish()))
}

pub fn tecan(worklist: &Worklist<'_>, labware: Labware<'_>) -> Result<File> {
    let (size, dispensing) = prepare(worklist, PIPETTE)?;
    let source_size = dispensing.source_size();
    let [source_type, destination_type] = [labware.source, labware.destination].map(Option::unwrap_or_default);
    let plates = dispensing.liquids.iter().filter_map(|liquid| liquid.source.map(plate_of));
    plates.chain([source_type, destination_type]).try_for_each(check_tecan_label)?;

    // Positions count from 1, down the columns.
    let position = |well: Well, size: PlateSize| well.column as usize * size.rows() as usize + well.row as usize + 1;
    let mut text = String::new();
    for transfer in dispensing.transfers() {
        let (plate, from) = (plate_of(transfer.source), position(transfer.source.well, source_size));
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
    let (_, dispensing) = prepare(worklist, OPENTRONS)?;
    let source_type = labware.source.unwrap_or(load_name(dispensing.source_size())?);

    // Every plate of the session has a slot, used in this round or not, so that the deck stays the same.
    let mut plates: Vec<&str> = dispensing.stock().map(|(_, source)| plate_of(source)).collect();
    plates.sort_unstable();
    plates.dedup();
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
    ]);
    for transfer in dispensing.transfers() {
        let slot =
            (SOURCE_SLOTS.start() + plates.partition_point(|&plate| plate < plate_of(transfer.source))).to_string();
        let (from, to, volume) =
            (transfer.source.well.to_string(), transfer.target.to_string(), number(transfer.volume / 1e3));
        csv.row([source_type, &slot, &from, ASPIRATION_HEIGHT_MM, destination_type, "1", &to, &volume]);
    }
    Ok(File::csv(csv.finish()))
}
