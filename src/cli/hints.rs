//! The flags for what is known beforehand, which `create` and `simulate` share.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::client::Client;
use super::output;
use super::settings::{import, overlay};

/// The settings of an earlier session that say nothing of how to repeat it.
const NOT_REPEATED: [&str; 3] = ["name", "seed", "max_edges"];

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
    pub fn repeated(&self, client: &Client) -> Result<Option<Value>> {
        let Some(study) = self.like.first() else { return Ok(None) };
        let path = client.find(study)?;
        let mut settings = client.get::<Value>(&path, &[])?["settings"].take();
        settings["items"] = client.get::<Value>(&format!("{path}/items"), &[])?["items"].take();
        settings
            .as_object_mut()
            .into_iter()
            .for_each(|all| all.retain(|name, _| !NOT_REPEATED.contains(&name.as_str())));
        Ok(Some(settings))
    }

    /// Adds them to the settings in `body`.
    pub fn read_into(&self, body: &mut Value, client: &Client) -> Result<()> {
        let mut hints = json!({});
        for path in &self.scores {
            let options = [("column", self.score_column.clone())];
            hints["scores"][path.display().to_string()] =
                import(client, "scores", path, &output::read(path)?, &options)?;
        }
        let id = |study: &String| Ok(client.find(study)?.trim_start_matches("/sessions/").to_owned());
        if !self.like.is_empty() {
            hints["sessions"] = self.like.iter().map(id).collect::<Result<Vec<_>>>()?.into();
        }
        overlay(body, json!({"hints": hints}));
        Ok(())
    }
}
