//! `worklist`, `upload`, `undo`, `export` and `import`, and the files that `create` reads.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde_json::Value;

use super::client::{Client, word};
use super::exit::Failure;
use super::output;
use super::remote::{Remote, Target};
use crate::api::{
    self, Answer, ImportedItems, ImportedObservations, ItemList, NewSession, StateAfterUpload, TableWithItems,
    UploadReport,
};
use crate::formats::readings::DecimalMark;
use crate::formats::reagents;
use crate::formats::results::checks::Check;
use crate::formats::results::{Direction, Line, ReadAnswer, Results};
use crate::formats::worklist::{Format, Order};

/// How to read the files of a new session.
#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Tables {
    /// How to read the list, where its content leaves that open
    #[arg(long)]
    format: Option<reagents::Format>,

    /// The workbook's sheet that holds the list
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The line of the list's headings, or "none"
    #[arg(long, value_name = "LINE")]
    header: Option<String>,

    /// The column of names, by heading or number
    #[arg(long)]
    column: Option<String>,

    /// The column of source wells, by heading or number, or "none"
    #[arg(long, value_name = "COLUMN")]
    wells: Option<String>,

    /// The column that says which side each item is on; only sets across the sides are sought
    #[arg(long, value_name = "COLUMN", requires = "file")]
    side: Option<String>,

    /// Take the list's other columns as traits of the items, which steer the search
    #[arg(long, requires = "file")]
    traits: bool,

    /// A table of earlier experiments
    #[arg(long, value_name = "FILE")]
    observations: Option<PathBuf>,

    /// What stands between the names in one cell of that table
    #[arg(long, value_name = "TEXT", requires = "observations")]
    separator: Option<String>,

    /// Headings of that table to leave out, separated by commas
    #[arg(long, value_name = "HEADINGS", requires = "observations")]
    ignore: Option<String>,
}

impl Tables {
    /// Gives `session` what the `list` holds, and any `observations`.
    pub fn read_into(self, session: &mut NewSession, client: &Client, list: Option<&Path>) -> Result<()> {
        let Self { format, sheet, header, column, wells, side, traits, observations, separator, ignore } = self;
        let format = format.as_ref().and_then(word);
        let options = [
            ("format", format),
            ("sheet", sheet),
            ("header", header),
            ("column", column),
            ("wells", wells),
            ("side", side),
            ("traits", traits.then(|| "true".into())),
        ];
        if let Some(list) = list {
            let read: ImportedItems = client.import("items", list, &output::read(list)?, &options)?;
            output::notes_on(list, &read.notes);
            session.items = ItemList::Listed(read.items.into_iter().map(Into::into).collect());
            session.sides = read.sides.or(session.sides.take());
            if let Some(traits) = read.traits {
                session.hints.get_or_insert_default().traits.extend(traits);
            }
        }
        if let Some(path) = &observations {
            let table =
                TableWithItems { items: session.items.clone(), file: BASE64_STANDARD.encode(output::read(path)?) };
            let options = [("separator", separator), ("ignore", ignore)];
            let read: ImportedObservations =
                client.import("observations/with-items", path, &serde_json::to_vec(&table)?, &options)?;
            output::notes_on(path, &read.notes);
            session.observations = Some(read.observations);
        }
        Ok(())
    }
}

/// The path of the given round, or else of the only one that awaits answers.
fn round_path(client: &Client, session: &str, given: Option<u32>) -> Result<String> {
    let round = match given {
        Some(round) => round,
        None => {
            let state = client.settled(client.get(session, &[])?)?;
            let mut rounds: Vec<u32> = state.open_queries().iter().map(|query| query.round).collect();
            rounds.dedup();
            match rounds[..] {
                [round] => round,
                [] => bail!(Failure::Usage(format!(
                    "no round is open, as the session is {}; give --round",
                    state.standing()
                ))),
                _ => bail!(Failure::Usage(format!("the rounds {rounds:?} are open; choose one with --round"))),
            }
        }
    };
    Ok(format!("{session}/rounds/{round}"))
}

#[derive(clap::Args)]
pub struct Worklist {
    /// The round [default: the open one]
    #[arg(long, short)]
    round: Option<u32>,

    #[arg(long, short, default_value = "csv")]
    format: Format,

    /// How to list the bench sheet [default: by reagent on a plate]
    #[arg(long)]
    by: Option<Order>,

    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The type of the source plates, as the robot's software names it
    #[arg(long, value_name = "LABWARE")]
    source_type: Option<String>,

    /// The type of the destination plate, as the robot's software names it
    #[arg(long, value_name = "LABWARE")]
    destination_type: Option<String>,

    #[command(flatten)]
    target: Target,
}

impl Worklist {
    pub fn run(self) -> Result<()> {
        if self.format == Format::Xlsx && self.output.is_none() && std::io::stdout().is_terminal() {
            bail!(Failure::Usage("a workbook is not for the terminal; name a file with --output".into()));
        }
        let (client, session) = self.target.connect()?;
        let path = round_path(&client, &session, self.round)? + "/worklist";
        let parameters = [
            ("format", word(&self.format)),
            ("by", self.by.as_ref().and_then(word)),
            ("source_type", self.source_type),
            ("destination_type", self.destination_type),
        ];
        output::save(self.output.as_deref(), &client.download(&path, &parameters)?)
    }
}

#[derive(clap::Args)]
pub struct Upload {
    #[command(flatten)]
    target: Target,

    /// A reader export, a list of wells or a filled-in worklist; - reads standard input
    file: PathBuf,

    /// The round [default: the open one]
    #[arg(long, short, help_heading = "Reading")]
    round: Option<u32>,

    /// The value that parts yes from no, or "auto" for the suggested one, which a dry run shows
    #[arg(long, short, allow_negative_numbers = true, help_heading = "Reading")]
    threshold: Option<Line>,

    /// On which side of the threshold a value is a yes
    #[arg(long, help_heading = "Reading")]
    yes: Option<Direction>,

    /// Test a no again if it is nearer than this to the threshold [default: from the plate]
    #[arg(long, help_heading = "Reading")]
    margin: Option<f64>,

    /// Wells or query ids to record as failed, separated by commas
    #[arg(long, value_name = "WELLS", help_heading = "Reading")]
    leave_out: Option<String>,

    /// Which of the file's grids to read, by label or number; replicates as 1,2
    #[arg(long, help_heading = "Reading")]
    grid: Option<String>,

    /// The decimal mark, where the file leaves it open
    #[arg(long, help_heading = "Reading")]
    decimal: Option<DecimalMark>,

    /// Show what would be recorded, and record nothing
    #[arg(long, help_heading = "Recording")]
    dry_run: bool,

    /// Correct the answers that the round has already
    #[arg(long, requires_all = ["reason", "round"], help_heading = "Recording")]
    replace: bool,

    /// Record the results although these checks fail
    #[arg(
        long = "override",
        value_name = "CHECKS",
        value_delimiter = ',',
        requires = "reason",
        help_heading = "Recording"
    )]
    overridden: Vec<Check>,

    /// Override every check
    #[arg(long, requires = "reason", help_heading = "Recording")]
    force: bool,

    /// Why, for the log
    #[arg(long, help_heading = "Recording")]
    reason: Option<String>,
}

impl Upload {
    pub fn run(self) -> Result<()> {
        let file = output::read(&self.file)?;
        let (client, session) = self.target.connect()?;
        let path = round_path(&client, &session, self.round)? + "/results";
        let switch = |on: bool| on.then(|| on.to_string());
        let parameters = [
            ("threshold", self.threshold.map(|threshold| threshold.to_string())),
            ("yes", self.yes.as_ref().and_then(word)),
            ("margin", self.margin.map(|margin| margin.to_string())),
            ("leave_out", self.leave_out),
            ("filename", self.file.file_name().map(|name| name.to_string_lossy().into_owned())),
            ("override", (!self.overridden.is_empty()).then(|| self.overridden.iter().join(","))),
            ("grid", self.grid),
            ("decimal", self.decimal.as_ref().and_then(word)),
            ("dry_run", switch(self.dry_run)),
            ("replace", switch(self.replace)),
            ("force", switch(self.force)),
            ("reason", self.reason),
        ];
        let reply: Value = client.upload(&path, &parameters, &file).with_context(|| self.file.display().to_string())?;
        output::print(self.target.remote.json, &reply, describe_upload)?;
        match reply["upload"]["held_back"].as_str() {
            Some(reason) => bail!(Failure::Refused(format!("the results would be held back: {reason}"))),
            None => Ok(()),
        }
    }
}

fn describe_upload(StateAfterUpload { state, upload }: &StateAfterUpload) -> Vec<String> {
    let UploadReport { round, recorded, notes, results: Results { answers, unanswered, .. }, .. } = upload;
    let line = |ReadAnswer { query_id, well, raw, answer, .. }: &ReadAnswer| {
        format!(
            "{query_id:>6}  {:4}  {:6}  {raw}",
            well.map(|well| well.to_string()).unwrap_or_default(),
            answer.to_string()
        )
    };
    let [yes, no, failed] = [Answer::Yes, Answer::No, Answer::Failed]
        .map(|answer| answers.iter().filter(|entry| entry.answer == answer).count());
    let tally = format!("round {round}: {yes} yes, {no} no, {failed} failed, {} without a value", unanswered.len());
    notes.iter().for_each(|note| output::note(note));
    match recorded {
        true => [format!("Recorded for {tally}")].into_iter().chain(output::state(state)).collect(),
        false => answers.iter().map(line).chain([format!("Would record for {tally}")]).collect(),
    }
}

#[derive(clap::Args)]
pub struct Undo {
    #[command(flatten)]
    target: Target,

    /// The round whose last upload is taken back
    #[arg(long, short)]
    round: u32,

    /// Why, for the log
    #[arg(long)]
    reason: String,
}

impl Undo {
    pub fn run(self) -> Result<()> {
        let (client, session) = self.target.connect()?;
        let path = format!("{session}/rounds/{}/results/undo", self.round);
        output::print(self.target.remote.json, &client.post(&path, &api::Undo { reason: self.reason })?, output::state)
    }
}

#[derive(clap::Args)]
pub struct Export {
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let (client, path) = self.target.connect()?;
        output::save(self.output.as_deref(), &client.download(&format!("{path}/export"), &[])?)
    }
}

#[derive(clap::Args)]
pub struct Import {
    /// What `export` wrote; - reads standard input
    file: PathBuf,

    /// The team to own the session; for the admin
    #[arg(long)]
    team: Option<String>,

    #[command(flatten)]
    remote: Remote,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let file = output::read(&self.file)?;
        let reply = self.remote.connect()?.upload("/sessions/import", &[("team", self.team)], &file)?;
        output::print(self.remote.json, &reply, output::state)
    }
}
