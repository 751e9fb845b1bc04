//! The server's log, which no secret reaches.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use tracing_subscriber::EnvFilter;

use crate::service::SECRET_PREFIX;

/// A shorter admin token would be found in ordinary words.
const SHORTEST_HIDDEN: usize = 8;
const HIDDEN: &str = "[secret]";

#[derive(clap::Args)]
pub struct Log {
    /// What to log: error, warn, info, debug, or a tracing filter
    #[arg(long, env = "HYPERPROBE_LOG", default_value = "info", value_name = "FILTER")]
    log: String,

    /// How to write the log, which goes to standard error
    #[arg(long, env = "HYPERPROBE_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Log {
    pub fn start(&self, admin_token: String) -> Result<()> {
        let filter =
            EnvFilter::try_new(format!("sqlx=error,{}", self.log)).context("HYPERPROBE_LOG is not a filter")?;
        let censor = Arc::new(Censor::new(admin_token));
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(censor).with_target(false);
        // Without this, a log on a full disk would make each request panic.
        let log = log.log_internal_errors(false);
        match self.log_format {
            LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
            LogFormat::Json => log.json().flatten_event(true).with_span_list(false).init(),
        }
        Ok(())
    }
}

/// Standard error, less the tokens. It is given a whole line at a time, whichever field a client put one in.
struct Censor {
    /// As it is, and as it stands between quotes.
    admin_token: Vec<String>,
}

impl Censor {
    fn new(admin_token: String) -> Self {
        let forms = [admin_token.replace('\\', r"\\").replace('"', r#"\""#), admin_token];
        Self { admin_token: forms.into_iter().filter(|form| form.len() >= SHORTEST_HIDDEN).collect() }
    }

    fn clean(&self, line: &str) -> String {
        let line = self.admin_token.iter().fold(line.to_owned(), |line, token| line.replace(token, HIDDEN));
        let mut parts = line.split(SECRET_PREFIX);
        let mut cleaned = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let rest = part.trim_start_matches(|letter: char| letter.is_ascii_hexdigit());
            cleaned.extend(if part.len() - rest.len() >= SHORTEST_HIDDEN {
                [HIDDEN, rest]
            } else {
                [SECRET_PREFIX, part]
            });
        }
        cleaned
    }
}

impl Write for &Censor {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        io::stderr().write_all(self.clean(&String::from_utf8_lossy(line)).as_bytes()).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
