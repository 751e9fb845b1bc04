//! A block for each well, as Tecan writes a kinetic run that reads several spots: the cycles across, and their mean.

use super::Reading;
use super::scan::{Found, Kind, label};
use crate::formats::Result;
use crate::formats::table::{self, Row};
use crate::session::Well;

/// Only the time, the temperature and gases stand above the mean.
const MAX_ROWS_TO_MEAN: usize = 12;
/// A block has a row for each spot, of which there are up to 15 by 15.
const MAX_ROWS_OF_BLOCK: usize = 500;

/// The well of the block that starts at the first of `rows`, and its row of means.
fn block(rows: &[Row]) -> Option<(Well, usize)> {
    let well = rows[0].cell(0).parse().ok().filter(|_| rows[0].cell(1).parse() == Ok(1.0))?;
    let mut below = rows.iter().enumerate().skip(1).take(MAX_ROWS_TO_MEAN);
    let (at, row) = below.find(|(_, row)| table::key(row.cell(0)) == "mean" || row.cell(0).parse::<Well>().is_ok())?;
    let has_times = rows[1..at].iter().any(|row| table::key(row.cell(0)) == "time");
    (has_times && row.cell(0).parse::<Well>().is_err()).then_some((well, at))
}

/// Returns the number of rows up to the last mean.
pub fn read(rows: &[Row], title: &str, found: &mut Found) -> Result<usize> {
    let (mut means, mut used): (Vec<(Well, &Row)>, usize) = (Vec::new(), 0);
    let mut next = block(rows).map(|block| (0, block));
    // A well that comes again begins the next label's run.
    while let Some((start, (well, mean))) = next.filter(|(_, (well, _))| means.iter().all(|(other, _)| other != well)) {
        means.push((well, &rows[start + mean]));
        used = start + mean + 1;
        next = (used..rows.len()).take(MAX_ROWS_OF_BLOCK).find_map(|at| Some((at, block(&rows[at..])?)));
    }
    for column in 1..means.iter().map(|(_, row)| row.width()).max().unwrap_or(0) {
        let readings = means.iter().map(|&(well, row)| Reading::new(Some(well), None, row, column)).collect();
        found.add(label([title, &format!("cycle {column}")]), Kind::Signal, readings)?;
    }
    Ok(used)
}
