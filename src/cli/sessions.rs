//! `create`, `list`, `status`, `result` and `change`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{RangedU64ValueParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::client::word;
use super::exit::Failure;
use super::files::Tables;
use super::hints::Hints;
use super::output;
use super::remote::{Remote, Target};
use super::settings::{Draft, Settings};
use super::state;
use crate::api::{self, Listing, NewSession, PlateSize, Source, State, Well};
use crate::formats::export::Format;

#[derive(clap::Args)]
pub struct Create {
    /// The reagent list: CSV, TSV, xlsx, FASTA or one name a line; - reads standard input. Without it, the study of --like is repeated
    #[arg(required_unless_present = "like")]
    file: Option<PathBuf>,

    #[command(flatten)]
    tables: Tables,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    hints: Hints,
    #[command(flatten)]
    plate: Plate,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Plate")]
struct Plate {
    /// Plan plates of 96, 384 or 1536 wells
    #[arg(long, value_name = "WELLS", value_parser = RangedU64ValueParser::<usize>::new().try_map(PlateSize::try_from))]
    plate: Option<PlateSize>,

    /// Wells to keep for blanks, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "WELLS")]
    blanks: Option<Vec<Well>>,

    /// Wells to keep for positive controls, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "WELLS")]
    positives: Option<Vec<Well>>,

    /// Nanolitres of each reagent in a well [default: 100 for Echo, else 1000]
    #[arg(long, value_name = "NL")]
    volume_nl: Option<f64>,

    /// The source well of the solvent that fills all wells to the same volume
    #[arg(long, value_name = "WELL")]
    backfill: Option<Well>,
}

impl Create {
    pub fn run(self) -> Result<()> {
        let repeated = if self.file.is_none() { self.hints.repeated(&self.remote.connect()?)? } else { None };
        let mut base = repeated.unwrap_or_default();
        // The settings file may leave the size of its plate to the flag.
        base.session.plate = base.session.plate.or(self.plate.plate.map(api::Plate::new));
        let Draft { mut session, has_depth } = self.settings.over(base)?;
        if !has_depth {
            bail!(Failure::Usage("say how deep to search: --max-edge-size 2 finds single items and pairs".into()));
        }
        let client = self.remote.connect()?;
        self.tables.read_into(&mut session, &client, self.file.as_deref())?;
        self.hints.read_into(&mut session, &client)?;
        self.plate.apply(&mut session)?;
        output::print(self.remote.json, &client.post("/sessions", &session)?, output::state)
    }
}

impl Plate {
    fn apply(self, session: &mut NewSession) -> Result<()> {
        let Self { plate: wells, blanks, positives, volume_nl, backfill } = self;
        let Some(plate) = session.plate.take() else {
            if blanks.or(positives).is_some() || volume_nl.is_some() || backfill.is_some() {
                bail!(Failure::Usage("give --plate with the flags that describe it".into()));
            }
            return Ok(());
        };
        let moved = |well| Source { well, ..plate.backfill.clone().unwrap_or(Source::new(well, None)) };
        session.plate = Some(api::Plate {
            wells: wells.unwrap_or(plate.wells),
            backfill: backfill.map(moved).or(plate.backfill),
            blanks: blanks.unwrap_or(plate.blanks),
            positives: positives.unwrap_or(plate.positives),
            volume_nl: volume_nl.or(plate.volume_nl),
            ..plate
        });
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    remote: Remote,
}

/// What `list --json` prints.
#[derive(Serialize)]
struct AllSessions {
    sessions: Vec<Listing>,
}

impl List {
    pub fn run(self) -> Result<()> {
        let all = AllSessions { sessions: self.remote.connect()?.sessions()? };
        let row = |[id, status, answers, edges, name]: [&str; 5]| {
            format!("{id:36}  {status:9}  {answers:>7}  {edges:>5}  {name}").trim_end().to_owned()
        };
        let rows = all.sessions.iter().map(|Listing { id, summary, .. }| {
            let [answers, edges] = [summary.progress.answered, summary.progress.edges].map(|n| n.to_string());
            let name = summary.name.as_deref().unwrap_or_default();
            row([&id.to_string(), &state::word(summary.status), &answers, &edges, name])
        });
        output::report(
            self.remote.json,
            &all,
            [row(["ID", "STATUS", "ANSWERS", "EDGES", "NAME"])].into_iter().chain(rows),
        )
    }
}

#[derive(clap::Args)]
pub struct Status {
    /// Exit with code 5 unless the session is complete
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    target: Target,
}

impl Status {
    pub fn run(self) -> Result<()> {
        let (client, path) = self.target.connect()?;
        let reply = client.get(&path, &[])?;
        output::print(self.target.remote.json, &reply, output::state)?;
        if self.check { State::deserialize(reply)?.require_complete() } else { Ok(()) }
    }
}

#[derive(clap::Args)]
pub struct Outcome {
    /// Export in this format
    #[arg(long, short, conflicts_with = "json")]
    format: Option<Format>,

    /// Write the export to this file
    #[arg(long, short, value_name = "FILE", requires = "format")]
    output: Option<PathBuf>,

    #[command(flatten)]
    target: Target,
}

impl Outcome {
    pub fn run(self) -> Result<()> {
        let (client, path) = self.target.connect()?;
        let path = format!("{path}/hypergraph");
        match self.format {
            Some(format) => {
                output::save(self.output.as_deref(), &client.download(&path, &[("format", word(&format))])?)
            }
            None => output::print(self.target.remote.json, &client.get(&path, &[])?, output::hypergraph),
        }
    }
}

#[derive(clap::Args)]
pub struct Change {
    #[command(flatten)]
    target: Target,

    /// The new settings as JSON, such as {"max_edge_size": 3}
    #[arg(value_name = "JSON")]
    change: String,
}

impl Change {
    pub fn run(self) -> Result<()> {
        let (client, path) = self.target.connect()?;
        let reply: Value = client.patch(&path, self.change.as_bytes())?;
        output::print(self.target.remote.json, &reply, output::state)
    }
}
