//! `hyperprobe serve`.

use std::io::{IsTerminal, Write};

use anyhow::{Context, Result};
use axum::http::{HeaderValue, Uri};
use tracing_subscriber::EnvFilter;

use super::data::{self, ADMIN_TOKEN, Data};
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

    /// What to log: error, warn, info, debug, or a tracing filter
    #[arg(long, env = "HYPERPROBE_LOG", default_value = "info", value_name = "FILTER")]
    log: String,

    /// How to write the log, which goes to standard error
    #[arg(long, env = "HYPERPROBE_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    log_format: LogFormat,

    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        self.start_log()?;
        let location = self.data.location()?;
        let admin_token = data::admin_token(self.admin_token, &location)?;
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
        // A closed standard output is no reason to stop serving.
        server.until_signal(|| drop(std::io::stdout().write_all(greeting.as_bytes())))?;
        tracing::info!("stopping");
        Ok(())
    }

    fn start_log(&self) -> Result<()> {
        let filter =
            EnvFilter::try_new(format!("sqlx=error,{}", self.log)).context("HYPERPROBE_LOG is not a filter")?;
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_target(false);
        // Without this, a log on a full disk would make each request panic.
        let log = log.log_internal_errors(false);
        match self.log_format {
            LogFormat::Text => log.with_ansi(std::io::stderr().is_terminal()).init(),
            LogFormat::Json => log.json().flatten_event(true).with_span_list(false).init(),
        }
        Ok(())
    }
}

/// As a browser sends it: a scheme and a host in lower case, with no path.
fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    let text = text.trim().trim_end_matches('/').to_lowercase();
    let is_origin = text.parse::<Uri>().is_ok_and(|uri| uri.scheme().is_some() && uri.path() == "/");
    HeaderValue::try_from(text).ok().filter(|_| is_origin).ok_or("an origin looks like https://lims.example.org")
}
