//! A row of wells, and under it a line for each read of the plate.

use itertools::Itertools;

use super::scan::{Found, Kind, label};
use super::{Reading, Value};
use crate::formats::table::Row;
use crate::formats::{Error, Result};
use crate::session::Well;

pub fn recognises(row: &Row) -> bool {
    !wells(row).is_empty()
}

/// The wells with their columns, if the row ends in two or more.
fn wells(row: &Row) -> Vec<(usize, Well)> {
    let cells = row.filled().skip_while(|(_, cell)| cell.parse::<Well>().is_err());
    let wells = cells.map(|(column, cell)| Some((column, cell.parse().ok()?))).collect::<Option<Vec<_>>>();
    wells.filter(|wells| wells.len() > 1).unwrap_or_default()
}

/// Each line is named by the time or temperature before it. Returns the number of rows that the reads take.
pub fn read(rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let wells = wells(&rows[0]);
    let Some(&(start, _)) = wells.first() else { return Ok(0) };
    let mut used = 0;
    for (at, row) in rows.iter().enumerate().skip(1).filter(|(_, row)| !row.is_blank()) {
        if !row.filled().any(|(column, cell)| column >= start && Value::of(cell).is_result()) {
            break;
        }
        if let Some(well) = wells.iter().map(|(_, well)| well).duplicates().next() {
            return Err(Error::at(rows[0].line, format!("well {well} heads two columns")));
        }
        row.check_fits(&rows[0])?;
        let readings = wells.iter().map(|&(column, well)| Reading::new(Some(well), None, row, column)).collect();
        let stamp = row.filled().next().filter(|&(column, _)| column < start).map_or("", |(_, cell)| cell);
        found.add(label([title, stamp]), Kind::of_plate(title, [stamp]), readings)?;
        used = at + 1;
    }
    Ok(used)
}
