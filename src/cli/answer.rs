//! `answer`: at a prompt, or one query by its id.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;
use clap::ValueEnum;

use super::client::Client;
use super::output;
use super::remote::Target;
use crate::api::{self, Correction, OpenQuery};

#[derive(clap::Args)]
pub struct Answer {
    #[command(flatten)]
    target: Target,

    /// A query's id; without it, each open query is asked in turn
    #[arg(requires = "answer")]
    query: Option<u32>,

    #[arg(ignore_case = true)]
    answer: Option<Word>,

    /// Replace the query's earlier answer, for this reason
    #[arg(long, value_name = "REASON", requires = "query")]
    correct: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Word {
    #[value(alias = "y")]
    Yes,
    #[value(alias = "n")]
    No,
    /// The experiment gave no result
    #[value(alias = "f")]
    Failed,
}

impl From<Word> for api::Answer {
    fn from(word: Word) -> Self {
        match word {
            Word::Yes => Self::Yes,
            Word::No => Self::No,
            Word::Failed => Self::Failed,
        }
    }
}

enum Reply {
    Answer(Word),
    Skip,
    Quit,
}

impl Answer {
    pub fn run(self) -> Result<()> {
        let (client, path) = self.target.connect()?;
        let state = match (self.query.zip(self.answer.map(api::Answer::from)), self.correct) {
            (Some((query, answer)), Some(reason)) => {
                client.put(&format!("{path}/queries/{query}/answer"), &Correction { answer, reason: Some(reason) })?
            }
            (Some((query, answer)), None) => client.answer(&path, [(query, answer)])?,
            (None, _) => {
                converse(&client, &path)?;
                client.get(&path, &[])?
            }
        };
        output::print(self.target.remote.json, &state, output::state)
    }
}

/// Each answer is sent as it is typed, so that quitting loses none.
fn converse(client: &Client, path: &str) -> Result<()> {
    let mut skipped = HashSet::new();
    let mut state = client.settled(client.get(path, &[])?)?;
    while let Some(query) = state.open_queries().iter().find(|query| !skipped.contains(&query.id)) {
        match ask(query)? {
            Reply::Answer(word) => state = client.settled(client.answer(path, [(query.id, word.into())])?)?,
            Reply::Skip => drop(skipped.insert(query.id)),
            Reply::Quit => break,
        }
    }
    Ok(())
}

fn ask(query: &OpenQuery) -> Result<Reply> {
    output::note(&output::query(query));
    loop {
        write!(std::io::stderr(), "Did it react? [y]es, [n]o, [f]ailed, [s]kip, [q]uit: ")?;
        let Some(line) = std::io::stdin().lines().next().transpose()? else { return Ok(Reply::Quit) };
        match (line.trim().to_lowercase().as_str(), Word::from_str(line.trim(), true)) {
            (_, Ok(word)) => return Ok(Reply::Answer(word)),
            ("s" | "skip", _) => return Ok(Reply::Skip),
            ("q" | "quit", _) => return Ok(Reply::Quit),
            _ => {}
        }
    }
}
