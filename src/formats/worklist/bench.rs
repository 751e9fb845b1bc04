//! A sheet to print and tick off at the bench: the plate, and what goes where.
//!
//! Everything stands in tables whose heads have the plate's label, since a browser repeats a head on every page.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::dispensing::{Dispensing, Liquid, shown};
use super::instruments::Instrument;
use super::{Mixture, Order, Role, Worklist};
use crate::formats::text::markup;
use crate::formats::{File, Result};
use crate::session::{PlateSize, Source, Well};

const STYLE: &str = include_str!("bench.css");

pub fn write(worklist: &Worklist<'_>, order: Option<Order>) -> Result<File> {
    let dispensing = Dispensing::new(worklist, Instrument::HAND)?;
    let title = markup(worklist.session.settings().name.as_deref().unwrap_or("Bench sheet"));
    let (round, name, recipe) = (worklist.round, &worklist.name, markup(&dispensing.recipe()));
    let warnings: String =
        dispensing.warnings().map(|text| format!("<p class=warning>{}</p>\n", markup(&text))).collect();
    let map = worklist.size.map(|size| map(worklist, size)).unwrap_or_default();
    let steps = match order.unwrap_or(if worklist.size.is_some() { Order::Reagent } else { Order::Well }) {
        Order::Reagent => by_reagent(worklist, &dispensing),
        Order::Well => by_well(worklist, &dispensing) + &totals(worklist, &dispensing),
    };
    let page = format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<title>{name}</title>\n<style>\n{STYLE}</style>\n\
         <h1>{title}, round {round}</h1>\n<p>Label: <b>{name}</b>. {recipe} Add each source's dead volume to its \
         total.</p>\n{warnings}<p class=signed>Made by ____________________ on ______________</p>\n{map}{steps}</html>\n"
    );
    Ok(File::new("text/html; charset=utf-8", "html", page))
}

/// `headings` has a `<th>` for each column.
fn table(worklist: &Worklist<'_>, class: &str, title: &str, headings: &str, rows: &str) -> String {
    let (columns, name) = (headings.matches("<th").count(), &worklist.name);
    format!(
        "<table class='{class}'>\n<thead><tr><th class=title colspan={columns}>{title}<span>{name}</span>\n\
         <tr>{headings}</thead>\n{rows}</table>\n"
    )
}

fn letters(row: u8) -> String {
    Well { row, column: 0 }.to_string().replace('1', "")
}

fn map(worklist: &Worklist<'_>, size: PlateSize) -> String {
    let roles: FxHashMap<_, _> = worklist.mixtures.iter().map(|mixture| (mixture.well, mixture.role)).collect();
    let headings: String = (1..=size.columns()).map(|column| format!("<th>{column}")).collect();
    let mut rows = String::new();
    for row in 0..size.rows() {
        rows += &format!("<tr><th>{}", letters(row));
        rows.extend((0..size.columns()).map(|column| match roles.get(&Some(Well { row, column })) {
            Some(Role::Query(id)) => format!("<td>{id}"),
            Some(Role::Blank) => "<td><b>−</b>".into(),
            Some(Role::Positive) => "<td><b>+</b>".into(),
            None => "<td>".into(),
        }));
        rows += "\n";
    }
    let title = "Queries; − is a blank, and + a positive control";
    table(worklist, &format!("map wells{}", size.count()), title, &format!("<th>{headings}"), &rows)
}

/// The solvent has a row for each of its volumes.
fn by_reagent(worklist: &Worklist<'_>, dispensing: &Dispensing<'_>) -> String {
    let mut rows = String::new();
    for liquid in &dispensing.liquids {
        let groups = liquid.targets.iter().into_group_map_by(|target| dispensing.portions_of(liquid, target));
        for (portions, targets) in groups.into_iter().sorted_by_key(|&(portions, _)| portions) {
            let each = dispensing.volume * portions as f64;
            let (name, each, total) = (named(liquid), shown(each), shown(each * targets.len() as f64));
            rows += &format!("<tr><td>{name}<td class=number>{each}<td>{}<td class=number>{total}\n", ticks(&targets));
        }
    }
    let into = if worklist.size.is_some() { "Into wells" } else { "Into queries" };
    let headings = format!("<th>Reagent<th class=number>Each<th>{into}<th class=number>Total");
    table(worklist, "", "Reagents", &headings, &rows)
}

/// A box for each row of the plate, with its columns: `☐ B 1–4, 7`. Without a plate, one for each query.
fn ticks(targets: &[&&Mixture]) -> String {
    let tubes = targets.iter().filter(|target| target.well.is_none()).map(|target| target.role.to_string());
    let wells: Vec<Well> = targets.iter().filter_map(|target| target.well).collect();
    let rows = wells.chunk_by(|one, next| one.row == next.row).map(|wells| {
        let mut runs = wells.chunk_by(|one, next| next.column == one.column + 1).map(|run| match run {
            [first, _, .., last] => format!("{}–{}", first.column + 1, last.column + 1),
            few => few.iter().map(|well| well.column + 1).join(", "),
        });
        format!("<b>{}</b> {}", letters(wells[0].row), runs.join(", "))
    });
    tubes.chain(rows).map(|text| format!("<span class=item>{text}</span> ")).collect()
}

fn by_well(worklist: &Worklist<'_>, dispensing: &Dispensing<'_>) -> String {
    let has_solvent = worklist.mixtures.iter().any(|mixture| dispensing.solvent(mixture).is_some());
    let headings = format!(
        "{}<th>Query<th>Reagents{}<th>Result",
        if worklist.size.is_some() { "<th>Well" } else { "" },
        if has_solvent { "<th class=number>Solvent" } else { "" },
    );
    let mut rows = String::new();
    for mixture in &worklist.mixtures {
        rows += "<tr>";
        rows.extend(mixture.well.map(|well| format!("<th>{well}")));
        rows += &format!("<td>{}<td>", mixture.role);
        rows.extend(worklist.names(mixture).map(|name| format!("<span class=item>{}</span> ", markup(name))));
        rows.extend(dispensing.solvent(mixture).map(|volume| match volume {
            0.0 => "<td class=number>none".to_owned(),
            _ => format!("<td class=number>{}", shown(volume)),
        }));
        rows += "<td class=ticks>☐ yes ☐ no ☐ failed\n";
    }
    table(worklist, "", "Mixtures", &headings, &rows)
}

fn totals(worklist: &Worklist<'_>, dispensing: &Dispensing<'_>) -> String {
    let row = |liquid: &Liquid<'_>| {
        let (name, count, total) = (named(liquid), liquid.targets.len(), shown(dispensing.total(liquid)));
        format!("<tr><td>{name}<td class=number>{count}<td class=number>{total}\n")
    };
    let headings = "<th>Reagent<th class=number>Transfers<th class=number>Total";
    table(worklist, "", "Reagents", headings, &dispensing.liquids.iter().map(row).collect::<String>())
}

fn named(liquid: &Liquid<'_>) -> String {
    let place = |source: &Source| {
        let plate = source.plate.as_deref().map(markup).unwrap_or_default();
        format!(" <small>{plate} {}</small>", source.wells().join(", "))
    };
    markup(liquid.name) + &liquid.source.map(place).unwrap_or_default()
}
