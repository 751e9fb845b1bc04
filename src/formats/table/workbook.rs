//! xlsx, cell by cell, so that memory follows the cells that are filled and not the corners of the sheet.

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::Event;

use super::{MAX_COLUMNS, Row, Sheet, Usage};
use crate::formats::value::is_ambiguous;
use crate::formats::{Error, Result};

const MAX_UNPACKED: usize = 96 << 20;
const MAX_PARTS: usize = 2000;
const MAX_SHEETS: usize = 64;
/// In the parts that calamine holds in memory whole: all but the sheets.
const MAX_ELEMENTS: usize = 1_000_000;
/// calamine copies a font and a number format into every style, which takes this much besides.
const STYLE_BYTES: usize = 400;

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let shown = |sheet: &&calamine::Sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible;
    let names: Vec<String> = workbook.sheets_metadata().iter().filter(shown).map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_SHEETS {
        return Err(Error::over(MAX_SHEETS, "sheets"));
    }

    let mut usage = Usage::default();
    let read_sheet = |name: String| {
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
        let (mut rows, mut has_typed_numbers): (Vec<Row>, _) = (Vec::new(), true);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (line, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
            let text = text(cell.get_value());
            usage.add(0, 1, text.len())?;
            if text.is_empty() {
                continue;
            }
            has_typed_numbers &= matches!(cell.get_value(), DataRef::Float(_)) || !is_ambiguous(text.trim());
            let mut row = rows.pop_if(|row| row.line == line).unwrap_or_else(|| Row::new(line));
            if column < row.width() || column >= MAX_COLUMNS || rows.last().is_some_and(|last| last.line > line) {
                return Err(damaged(format!("a cell of row {line} is out of place")));
            }
            usage.add(usize::from(row.is_blank()), column - row.width(), 0)?;
            row.put(column, &text);
            rows.push(row);
        }
        drop(cells);
        Ok(Sheet { name, separator: None, has_typed_numbers, rows })
    };
    names.into_iter().map(read_sheet).collect()
}

fn text(value: &DataRef<'_>) -> String {
    match value {
        // As its serial number, a value that Excel took for a date would pass for a strong signal.
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            match moment.as_f64() < 1.0 {
                true => format!("{hour}:{minute:02}:{second:02}"),
                false => format!("{year}-{month:02}-{day:02}"),
            }
        }
        other => Data::from(other.clone()).to_string(),
    }
}

/// Unpacks every part once, because the sizes that an archive declares can be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MAX_PARTS {
        return Err(Error::over(MAX_PARTS, "parts"));
    }
    let (mut room, mut elements) = (MAX_UNPACKED as u64 + 1, 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let mut part = part.take(room);
        if ["strings.xml", "styles.xml", "workbook.xml", ".rels"].iter().any(|ending| name.ends_with(ending)) {
            let (count, longest) = measure(&mut part);
            elements += count;
            if name.ends_with("styles.xml") && count.saturating_mul(longest + STYLE_BYTES) > MAX_UNPACKED {
                return Err(Error::over(MAX_UNPACKED, "bytes of styles"));
            }
        }
        std::io::copy(&mut part, &mut std::io::sink()).map_err(damaged)?;
        room = part.limit();
        if room == 0 {
            return Err(Error::over(MAX_UNPACKED, "bytes when unpacked"));
        }
        if elements > MAX_ELEMENTS {
            return Err(Error::over(MAX_ELEMENTS, "XML elements outside its sheets"));
        }
    }
    Ok(())
}

/// The number of elements, and the most bytes from one to the next after the root, whose namespaces are long.
fn measure(part: impl Read) -> (usize, usize) {
    let mut reader = quick_xml::Reader::from_reader(std::io::BufReader::new(part));
    // As lenient as calamine, so that nothing that it reads goes uncounted.
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    let (mut buffer, mut count, mut longest, mut last) = (Vec::new(), 0, 0, 0);
    while count <= MAX_ELEMENTS {
        buffer.clear();
        let ended = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(_) | Event::Empty(_)) => false,
            Ok(Event::Eof) | Err(_) => true,
            Ok(_) => continue,
        };
        if count > 0 {
            longest = longest.max(reader.buffer_position() - last);
        }
        (count, last) = (count + 1, reader.buffer_position());
        if ended {
            break;
        }
    }
    (count, longest as usize)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    Error::invalid(format!("this is no readable xlsx workbook ({})", crate::formats::text::shorten(&cause, 120)))
}
