//! `hyperprobe serve`.

use std::io::{IsTerminal, Write};

use anyhow::Result;
use axum::http::{HeaderValue, Uri};

use super::data::{self, ADMIN_TOKEN, Data};
use super::log::Log;
use super::running::{Config, Running, local_url};
use crate::service::{AdminToken, Limits};

const LISTEN: &str = "HYPERPROBE_LISTEN";
const DEFAULT_LISTEN: &str = "127.0.0.1:8080";

/// The URL of a server that runs on this machine with this process's environment.
pub fn local_server() -> String {
    local_url(&std::env::var(LISTEN).unwrap_or_else(|_| DEFAULT_LISTEN.into()))
}

#[derive(clap::Args)]
pub struct Listen {
    /// The server's address and port
    #[arg(long, env = LISTEN, default_value = DEFAULT_LISTEN, value_name = "ADDRESS")]
    pub listen: String,
}

#[derive(clap::Parser)]
pub struct Serve {
    #[command(flatten)]
    listen: Listen,

    #[command(flatten)]
    data: Data,

    /// Overrides the token in the file beside the database; required with PostgreSQL
    #[arg(long, env = ADMIN_TOKEN, hide_env_values = true, value_name = "TOKEN")]
    admin_token: Option<String>,

    /// Origins, separated by commas, whose pages may call the API from a browser
    #[arg(long, env = "HYPERPROBE_CORS_ORIGINS", value_delimiter = ',', value_parser = origin, value_name = "ORIGINS")]
    cors_origins: Vec<HeaderValue>,

    #[command(flatten)]
    log: Log,

    /// Stop when standard input ends, so that a server does not outlive the program that started it
    #[arg(long, hide_short_help = true)]
    until_input_ends: bool,

    #[command(flatten)]
    limits: Limits,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let location = self.data.location()?;
        let admin_token = data::admin_token(self.admin_token, &location)?;
        self.log.start(admin_token.reveal()?)?;
        let token_place = match &admin_token {
            AdminToken::Given(_) => ADMIN_TOKEN.to_owned(),
            AdminToken::File(path) => path.display().to_string(),
        };
        let data_place = location.to_string();
        let listen = self.listen.listen;
        let server =
            Running::start(Config { listen, location, admin_token, limits: self.limits, origins: self.cors_origins })?;
        let mut greeting = format!(
            "hyperprobe is listening on http://{}\n  API page:    {}/docs\n  Data:        {data_place}\n  Admin token: in {token_place}\n",
            server.address, server.url,
        );
        if std::io::stdout().is_terminal() {
            greeting += &format!("  Sign in:     {}  (works once)\n", server.sign_in_link());
        }
        let input_ends = async {
            if !self.until_input_ends {
                std::future::pending::<()>().await;
            }
            drop(tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await);
        };
        // A closed standard output is no reason to stop serving.
        server.until_signal(input_ends, || drop(std::io::stdout().write_all(greeting.as_bytes())))?;
        tracing::info!("stopping");
        Ok(())
    }
}

/// As a browser sends it: a scheme and a host in lower case, with no path.
fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    let text = text.trim().trim_end_matches('/').to_lowercase();
    let is_origin = text.parse::<Uri>().is_ok_and(|uri| uri.scheme().is_some() && uri.path() == "/");
    HeaderValue::try_from(text).ok().filter(|_| is_origin).ok_or("an origin looks like https://lims.example.org")
}
