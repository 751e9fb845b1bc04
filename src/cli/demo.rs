//! `demo`: a private server, and a simulated lab that is slow enough to watch.

use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use super::client::Client;
use super::lab::Lab;
use super::output;
use super::server::Running;
use crate::api::{Depth, NewSession, State};
use crate::simulation::Hidden;
use crate::strategy::bounds;

const NAME: &str = "Demo: which mixtures change visibly?";
const DEPTH: usize = 3;

/// Textbook precipitates, gases and colours. It is a sketch: a real shelf of these would show more.
const REACTIONS: [&[&str]; 12] = [
    &["silver nitrate", "sodium chloride"],
    &["silver nitrate", "potassium iodide"],
    &["silver nitrate", "potassium thiocyanate"],
    &["iron(III) nitrate", "potassium thiocyanate"],
    &["barium nitrate", "sodium sulfate"],
    &["citric acid", "sodium bicarbonate"],
    &["hydrogen peroxide", "catalase"],
    &["ninhydrin", "glycine"],
    &["hydrogen peroxide", "potassium iodide", "starch"],
    &["hydrogen peroxide", "luminol", "hemin"],
    &["hydrogen peroxide", "peroxidase", "TMB"],
    &["urea", "urease", "phenol red"],
];
const BYSTANDERS: [&str; 20] = [
    "acetonitrile",
    "betaine",
    "caffeine",
    "DMSO",
    "ethanol",
    "ethylene glycol",
    "glycerol",
    "HEPES",
    "inositol",
    "isopropanol",
    "lithium nitrate",
    "mannitol",
    "MOPS",
    "PEG 400",
    "potassium nitrate",
    "sorbitol",
    "sucrose",
    "trehalose",
    "Tween 20",
    "xylitol",
];

#[derive(clap::Args)]
pub struct Demo {
    /// How long each experiment takes
    #[arg(long, default_value_t = 300, value_name = "MILLISECONDS")]
    pace: u64,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let server = Running::private(&folder.path().join("demo.db"))?;
        let client = Client::of(&server);
        let link = server.sign_in_link();
        server.until_signal(std::future::pending(), || {
            std::thread::spawn(move || self.study(&client, &link).map_err(super::report));
        })
    }

    fn study(&self, client: &Client, link: &str) -> Result<()> {
        let mut names: Vec<String> = REACTIONS.concat().into_iter().chain(BYSTANDERS).map(String::from).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        let edge = |reaction: &[&str]| {
            (0..).zip(&names).filter(|(_, name)| reaction.contains(&name.as_str())).map(|(item, _)| item).collect()
        };
        let hidden = Hidden { items: names.len(), edges: REACTIONS.map(edge).into() };

        let session = NewSession::new(names.iter().cloned().collect(), Depth::UpTo(DEPTH));
        let state: State =
            client.post("/sessions", &NewSession { name: Some(NAME.into()), seed: Some(1), ..session })?;
        let advice = "The study starts when you do. Ctrl-C ends the demo and keeps nothing.";
        output::write(format!("Open {link}&session={}\n{advice}\n", state.id).as_bytes())?;
        wait_for_visitor(client)?;
        let pause = |_: &_| std::thread::sleep(Duration::from_millis(self.pace));
        let state = Lab::new(&names, &hidden).play(client, state, |_| false, pause)?;
        let cost = output::cost(&state, bounds::exhaustive(names.len(), DEPTH));
        output::lines(output::hypergraph(&client.proved(&state.path())?.findings).into_iter().chain([cost]))
    }
}

/// Opening the link makes the server's first token.
fn wait_for_visitor(client: &Client) -> Result<()> {
    while client.get::<Value>("/tokens", &[])?["tokens"][0].is_null() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}
