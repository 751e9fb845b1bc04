//! A sheet to print and tick off at the bench: the plate, each mixture, and each reagent's total.

use rustc_hash::FxHashMap;

use super::dispensing::{Dispensing, PIPETTE, shown};
use super::{Role, Worklist};
use crate::formats::text::markup;
use crate::formats::{File, Result};
use crate::session::{PlateSize, Source, Well};

const STYLE: &str = include_str!("bench.css");

pub fn write(worklist: &Worklist<'_>) -> Result<File> {
    let dispensing = Dispensing::new(worklist, PIPETTE)?;
    let title = markup(worklist.session.settings().name.as_deref().unwrap_or("Bench sheet"));
    let (round, name, recipe) = (worklist.round, &worklist.name, dispensing.recipe());
    let warning =
        dispensing.check_capacity().err().map(|error| format!("<p class=warning>{}</p>", markup(&error.to_string())));
    let map = worklist.size.map(|size| map(worklist, size));
    let (warning, map) = (warning.unwrap_or_default(), map.unwrap_or_default());
    let (mixtures, totals) = (mixtures(worklist, &dispensing), totals(&dispensing));
    let page = format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<title>{name}</title>\n<style>\n{STYLE}</style>\n\
         <h1>{title}, round {round}</h1>\n<p>Label: <b>{name}</b>. {recipe}</p>\n{warning}\n\
         <p class=signed>Made by ____________________ on ______________</p>\n{map}{mixtures}{totals}</html>\n"
    );
    Ok(File::new("text/html; charset=utf-8", "html", page))
}

fn map(worklist: &Worklist<'_>, size: PlateSize) -> String {
    let roles: FxHashMap<_, _> = worklist.mixtures.iter().map(|mixture| (mixture.well, mixture.role)).collect();
    let mut html = format!("<h2>Plate</h2>\n<table class='map wells{}'>\n<tr><th>", size.count());
    html.extend((1..=size.columns()).map(|column| format!("<th>{column}")));
    for row in 0..size.rows() {
        html += &format!("\n<tr><th>{}", Well { row, column: 0 }.to_string().trim_end_matches('1'));
        html.extend((0..size.columns()).map(|column| match roles.get(&Some(Well { row, column })) {
            Some(Role::Query(id)) => format!("<td>{id}"),
            Some(Role::Blank) => "<td><b>−</b>".into(),
            Some(Role::Positive) => "<td><b>+</b>".into(),
            None => "<td>".into(),
        }));
    }
    html + "\n</table>\n<p>Each well shows its query; − is a blank, and + a positive control.</p>\n"
}

fn mixtures(worklist: &Worklist<'_>, dispensing: &Dispensing<'_>) -> String {
    let has_solvent = worklist.mixtures.iter().any(|mixture| dispensing.solvent(mixture).is_some());
    let mut html = format!(
        "<h2>Mixtures</h2>\n<table>\n<thead><tr>{}<th>Query<th>Reagents{}<th>Result</thead>\n",
        if worklist.size.is_some() { "<th>Well" } else { "" },
        if has_solvent { "<th class=number>Solvent" } else { "" },
    );
    for mixture in &worklist.mixtures {
        html += "<tr>";
        html.extend(mixture.well.map(|well| format!("<th>{well}")));
        html += &format!("<td>{}<td>", mixture.role);
        for item in &mixture.pool {
            let source = worklist.source(item).map(|source| format!(" <small>{}</small>", place(source)));
            html += &format!("<span class=item>{}{}</span> ", markup(worklist.item(item)), source.unwrap_or_default());
        }
        html.extend(dispensing.solvent(mixture).map(|volume| match volume {
            0.0 => "<td class=number>none".to_owned(),
            _ => format!("<td class=number>{}", shown(volume)),
        }));
        html += "<td class=ticks>☐ yes ☐ no ☐ failed\n";
    }
    html + "</table>\n"
}

fn place(source: &Source) -> String {
    source.plate.as_ref().map_or(source.well.to_string(), |plate| format!("{} {}", markup(plate), source.well))
}

fn totals(dispensing: &Dispensing<'_>) -> String {
    let mut html = "<h2>Reagents</h2>\n<p>Add each source well's dead volume to its total.</p>\n<table>\n\
        <thead><tr><th>Reagent<th>Source<th class=number>Transfers<th class=number>Total</thead>\n"
        .to_owned();
    for liquid in &dispensing.liquids {
        let source = liquid.source.map(place);
        let (name, count, total) = (markup(liquid.name), liquid.targets.len(), shown(dispensing.total(liquid)));
        html += &format!(
            "<tr><td>{name}<td>{}<td class=number>{count}<td class=number>{total}\n",
            source.unwrap_or_default()
        );
    }
    html + "</table>\n"
}
