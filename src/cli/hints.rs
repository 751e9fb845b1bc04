//! The flags for what is known beforehand, which `create` and `simulate` share.

use std::path::PathBuf;

use anyhow::Result;

use super::client::Client;
use super::output;
use super::settings::Draft;
use crate::api::{ImportedScores, ItemList, NewSession, Reagents, SessionDetail};

#[derive(clap::Args)]
#[command(next_help_heading = "Hints")]
pub struct Hints {
    /// Predictions: a table of sets with their scores, or a square matrix of pairs; may be repeated
    #[arg(long, value_name = "FILE")]
    scores: Vec<PathBuf>,

    /// The column of scores in those tables, by heading or number
    #[arg(long, value_name = "COLUMN", requires = "scores")]
    score_column: Option<String>,

    /// An earlier study of the same items, as a hint; may be repeated
    #[arg(long, value_name = "SESSION")]
    like: Vec<String>,
}

impl Hints {
    /// The items and settings of the first earlier study, if there is one.
    pub fn repeated(&self, client: &Client) -> Result<Option<Draft>> {
        let Some(study) = self.like.first() else { return Ok(None) };
        let path = client.find(study)?;
        let settings = client.get::<SessionDetail<'_>>(&path, &[])?.settings.changeable.into_owned();
        let Reagents { items } = client.get(&format!("{path}/items"), &[])?;
        Ok(Some(Draft { session: NewSession::repeating(ItemList::Listed(items), settings), has_depth: true }))
    }

    pub fn read_into(&self, session: &mut NewSession, client: &Client) -> Result<()> {
        for path in &self.scores {
            let options = [("column", self.score_column.clone())];
            let ImportedScores { scores, notes } = client.import("scores", path, &output::read(path)?, &options)?;
            output::notes_on(path, &notes);
            session
                .hints
                .get_or_insert_default()
                .scores
                .insert(path.display().to_string(), scores.into_iter().collect());
        }
        for study in &self.like {
            let id = client.find(study)?.trim_start_matches("/sessions/").parse()?;
            session.hints.get_or_insert_default().sessions.push(id);
        }
        Ok(())
    }
}
