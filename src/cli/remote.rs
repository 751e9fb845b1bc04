//! The arguments that name a server, and a session on it.

use anyhow::Result;
use ureq::http::Uri;

use super::client::{Client, is_loopback};
use super::exit::Failure;
use super::server;

/// Which server to talk to, and how to print its replies.
#[derive(clap::Args)]
#[command(next_help_heading = "Connection and output")]
pub struct Remote {
    /// The server's URL [default: the server on this machine]
    #[arg(long, visible_alias = "url", env = "HYPERPROBE_URL", value_name = "URL")]
    pub server: Option<String>,

    /// A token [default: the admin token, if the server is on this machine]
    #[arg(long, env = "HYPERPROBE_TOKEN", hide_env_values = true)]
    token: Option<String>,

    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Remote {
    pub fn connect(&self) -> Result<Client> {
        let local = server::local_server();
        let url = self.server.as_deref().unwrap_or(&local).trim_end_matches('/');
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri =
            uri.ok_or_else(|| Failure::Usage(format!("--server: {url:?} is not like https://lab.example.org")))?;
        // This machine's admin token must not travel to another.
        let token = self.token.clone().or_else(|| (url == local || is_loopback(&uri)).then(server::local_token)?);
        let no_token =
            || Failure::Usage(format!("no token for {url} was found; set HYPERPROBE_TOKEN, or start the server"));
        Ok(Client::new(url, token.ok_or_else(no_token)?.trim()))
    }
}

/// One session on one server.
#[derive(clap::Args)]
pub struct Target {
    /// The session's id, the first digits of it, or its name
    session: String,
    #[command(flatten)]
    pub remote: Remote,
}

impl Target {
    /// The client, and the session's path.
    pub fn connect(&self) -> Result<(Client, String)> {
        let client = self.remote.connect()?;
        let path = client.find(&self.session)?;
        Ok((client, path))
    }
}
