//! Results go to standard output, and everything else to standard error.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::api::{Findings, Named, OpenQuery, Progress, State, Warning};

/// A file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match path.to_str() {
        Some("-") => std::io::stdin().read_to_end(&mut bytes),
        _ => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.map(|_| bytes).with_context(|| format!("cannot read {}", path.display()))
}

/// A reader that has had enough, such as `head`, is no error.
pub fn write(bytes: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

pub fn save(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path {
        Some(path) => std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display())),
        None => write(bytes),
    }
}

/// Other people's names must not steer the terminal.
fn plain(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ") + "\n"
}

pub fn note(text: &str) {
    drop(std::io::stderr().write_all(plain(text).as_bytes()));
}

/// Passes on what the server left out or assumed in reading a file.
pub fn notes_on(path: &Path, notes: &[String]) {
    notes.iter().for_each(|text| note(&format!("{}: {text}", path.display())));
}

/// Prints `report` as JSON, or else its `text`.
pub fn report(json: bool, report: &impl Serialize, text: impl IntoIterator<Item = String>) -> Result<()> {
    if json { write((serde_json::to_string(report)? + "\n").as_bytes()) } else { lines(text) }
}

/// Prints `reply` itself, or else what `describe` makes of it.
pub fn print<T: DeserializeOwned>(json: bool, reply: &Value, describe: impl FnOnce(&T) -> Vec<String>) -> Result<()> {
    if json { write(format!("{reply}\n").as_bytes()) } else { lines(describe(&T::deserialize(reply)?)) }
}

pub fn lines(lines: impl IntoIterator<Item = String>) -> Result<()> {
    write(lines.into_iter().map(|line| plain(&line)).collect::<String>().as_bytes())
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn pool(items: &Named) -> String {
    if items.pool().is_empty() { "(nothing: the blank)".into() } else { items.iter().join(" + ") }
}

pub fn query(query: &OpenQuery) -> String {
    let well = query.well.as_ref().map(|well| format!(" in {well}")).unwrap_or_default();
    let always = if query.always.is_empty() { String::new() } else { format!(", with {}", query.always.join(" + ")) };
    format!("Query {}{well}: {}{always}", query.id, pool(&query.items))
}

pub fn progress(progress: &Progress) -> String {
    let depth =
        progress.complete_up_to.filter(|&depth| depth > 0).map(|depth| format!(", complete up to size {depth}"));
    let [edges, answers, rounds] =
        [(progress.edges, "edge"), (progress.answered, "answer"), (progress.rounds, "round")]
            .map(|(n, noun)| count(n, noun));
    format!("{edges} from {answers} in {rounds}{}", depth.unwrap_or_default())
}

pub fn cost(state: &State, exhaustive: f64) -> String {
    let shown = |number: f64| if number < 1e9 { format!("{number:.0}") } else { format!("{number:.1e}") };
    let (experiments, rounds) = (state.progress.answered, count(state.progress.rounds, "round"));
    format!(
        "{} in {rounds}; testing every set on its own takes {}",
        count(experiments, "experiment"),
        shown(exhaustive)
    )
}

pub fn state(state: &State) -> Vec<String> {
    /// A plate is for a worklist, not for the screen.
    const MAX_QUERIES: usize = 8;
    let mut lines = vec![format!("Session {} is {}", state.id, state.standing()), progress(&state.progress)];
    lines.extend(state.warnings.iter().map(warning));
    match state.open_queries() {
        few if few.len() <= MAX_QUERIES => lines.extend(few.iter().map(query)),
        many => lines.push(format!("{} queries await an answer, from round {}", many.len(), many[0].round)),
    }
    lines
}

pub fn warning(warning: &Warning) -> String {
    format!("Warning: {}", warning.message)
}

/// Nothing if there are no `lines`.
fn section(title: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let section: Vec<String> = std::iter::once(title.into()).chain(lines).collect();
    if section.len() > 1 { section } else { Vec::new() }
}

pub fn hypergraph(found: &Findings) -> Vec<String> {
    let line = |items, probability: Option<f64>, remark| {
        // Rounded down, so that a chance never reads as a certainty.
        let chance = probability.map(|chance| format!("  ({:.1}%)", (1000.0 * chance).floor().min(999.0) / 10.0));
        format!("  {}{}{remark}", pool(items), chance.unwrap_or_default())
    };
    let standing = if found.complete { "" } else { " so far" };
    let mut confirmed = vec![format!("{}{standing}", count(found.edges.len(), "edge"))];
    let check = |is_checked| if is_checked { "" } else { "  not checked yet" };
    confirmed.extend(found.edges.iter().map(|edge| line(&edge.items, edge.probability, check(edge.checked))));
    let suspects = |are_likely: bool| {
        let chosen = found.suspects.iter().flatten().filter(move |suspect| (suspect.probability > 0.5) == are_likely);
        chosen.map(|suspect| line(&suspect.items, Some(suspect.probability), ""))
    };
    let identified = section("Identified, not confirmed", suspects(true));
    // After a single round, the identified sets are the result.
    let mut lines = if found.edges.is_empty() { [identified, confirmed] } else { [confirmed, identified] }.concat();
    lines.extend(section("Suspected, not confirmed", suspects(false)));
    let tests = found.to_prove.iter().flatten().map(|test| line(test, None, ""));
    lines.extend(section("Tests that would confirm the identified sets", tests));
    let merits = found.hints.iter().flatten().filter_map(|hint| Some(format!("  {}: {:.2}", hint.name, hint.auc?)));
    lines.extend(section("How well each hint foretold the edges (0.5 is chance, 1 is perfect)", merits));
    lines.extend(found.statement.iter().cloned());
    lines
}

/// Drawn on a terminal only. With the number of edges unknown, it has no end and only spins.
pub fn progress_bar(edges: Option<usize>) -> Result<ProgressBar> {
    let template =
        if edges.is_some() { "{spinner} {elapsed} [{bar:24}] {wide_msg}" } else { "{spinner} {elapsed} {wide_msg}" };
    let style = ProgressStyle::with_template(template)?.progress_chars("=> ");
    let bar =
        ProgressBar::new(edges.unwrap_or(0) as u64).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(120));
    Ok(bar)
}

pub fn advance(bar: &ProgressBar, state: &State) {
    bar.set_position(state.progress.edges as u64);
    bar.set_message(progress(&state.progress));
}
