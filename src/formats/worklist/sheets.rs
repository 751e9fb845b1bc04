//! Worklists to fill in and upload again: a row for each mixture, and a cell for each of its items.

use std::borrow::Cow;

use itertools::Itertools;
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::dispensing::{Dispensing, plate_of};
use super::instruments::Instrument;
use super::{Mixture, Worklist};
use crate::formats::text::Csv;
use crate::formats::{Error, File, Result};

const HEADINGS: [&str; 4] = ["plate", "well", "query_id", "answer"];
const ANSWER_COLUMN: u16 = 3;
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

fn header(worklist: &Worklist<'_>) -> impl Iterator<Item = String> {
    HEADINGS.map(String::from).into_iter().chain((1..=worklist.most_names()).map(|place| format!("item_{place}")))
}

fn keys(worklist: &Worklist<'_>, mixture: &Mixture) -> [String; HEADINGS.len()] {
    let well = mixture.well.map(|well| well.to_string()).unwrap_or_default();
    [worklist.name.clone(), well, mixture.role.to_string(), String::new()]
}

pub fn csv(worklist: &Worklist<'_>) -> File {
    let (mut csv, width) = (Csv::new(), worklist.most_names());
    csv.row(header(worklist));
    for mixture in &worklist.mixtures {
        let names = worklist.names(mixture).chain(std::iter::repeat("")).take(width);
        csv.row(keys(worklist, mixture).map(Cow::from).into_iter().chain(names.map(Cow::from)));
    }
    File::table(csv.finish())
}

pub fn xlsx(worklist: &Worklist<'_>) -> Result<File> {
    let dispensing = Dispensing::new(worklist, Instrument::HAND)?;
    let write = || {
        let mut workbook = Workbook::new();
        pools(workbook.add_worksheet().set_name("Pools")?, worklist)?;
        totals(workbook.add_worksheet().set_name("Reagents")?, &dispensing)?;
        workbook.save_to_buffer()
    };
    let unfit = |error| Error::invalid(format!("format: the round does not fit a workbook ({error}); use csv"));
    Ok(File::new(XLSX, "xlsx", write().map_err(unfit)?))
}

type Written = std::result::Result<(), XlsxError>;

/// Strings are written as strings, so no name can become a formula.
fn pools(sheet: &mut Worksheet, worklist: &Worklist<'_>) -> Written {
    sheet.write_row_with_format(0, 0, header(worklist), &Format::new().set_bold())?;
    let to_fill = Format::new().set_background_color("#FFF8DC");
    for (row, mixture) in (1..).zip(&worklist.mixtures) {
        sheet.write_row(row, 0, keys(worklist, mixture))?;
        if let super::Role::Query(id) = mixture.role {
            sheet.write_number(row, ANSWER_COLUMN - 1, id)?;
        }
        sheet.write_blank(row, ANSWER_COLUMN, &to_fill)?;
        sheet.write_row(row, ANSWER_COLUMN + 1, worklist.names(mixture))?;
    }
    sheet.set_freeze_panes(1, ANSWER_COLUMN + 1)?.set_autofit_max_row(100).autofit();
    Ok(())
}

fn totals(sheet: &mut Worksheet, dispensing: &Dispensing<'_>) -> Written {
    let headings = ["reagent", "source plate", "source well", "transfers", "total (µL)"];
    sheet.write_row_with_format(0, 0, headings, &Format::new().set_bold())?;
    for (row, liquid) in (1..).zip(&dispensing.liquids) {
        sheet.write_string(row, 0, liquid.name)?;
        if let Some(source) = liquid.source {
            sheet.write_row(row, 1, [plate_of(source), &source.wells().join(", ")])?;
        }
        sheet.write_row(row, 3, [liquid.targets.len() as f64, dispensing.total(liquid) / 1e3])?;
    }
    sheet.set_freeze_panes(1, 0)?.set_autofit_max_row(100).autofit();
    sheet.write_column(
        0,
        headings.len() as u16 + 1,
        std::iter::once(dispensing.recipe()).chain(dispensing.warnings()),
    )?;
    Ok(())
}
