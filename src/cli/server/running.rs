//! A server inside this process.

use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::http::HeaderValue;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use crate::cli::signal::interruption;
use crate::service::{AdminToken, Limits, Service, new_secret};
use crate::store::{Location, Store};

/// How long requests under way may take to end. Container engines kill after 10 s.
const GRACE: Duration = Duration::from_secs(8);

pub struct Config {
    pub listen: String,
    pub location: Location,
    pub admin_token: AdminToken,
    pub limits: Limits,
    pub origins: Vec<HeaderValue>,
}

/// Serves on threads of its own until it is dropped.
pub struct Running {
    /// Where a client on this machine reaches it, without a final slash.
    pub url: String,
    /// The admin token.
    pub token: String,
    pub(super) address: SocketAddr,
    service: Service,
    tasks: Option<(Runtime, JoinHandle<std::io::Result<()>>)>,
}

impl Running {
    /// A server on a free loopback port, with a token that only the caller knows. It keeps its data in the SQLite
    /// file `database`, and logs nothing.
    pub fn private(database: &Path) -> Result<Self> {
        Self::start(Config {
            listen: "127.0.0.1:0".into(),
            location: Location::Sqlite(std::path::absolute(database)?),
            admin_token: AdminToken::Given(new_secret()),
            limits: Limits::DEFAULT,
            origins: Vec::new(),
        })
    }

    pub(super) fn start(config: Config) -> Result<Self> {
        let runtime = Runtime::new()?;
        #[cfg(unix)]
        runtime.block_on(async { prepare_process() })?;
        let listener = runtime
            .block_on(TcpListener::bind(&config.listen))
            .with_context(|| format!("cannot listen on {}; choose another address with --listen", config.listen))?;
        let address = listener.local_addr()?;
        let token = config.admin_token.reveal()?;
        let store = runtime
            .block_on(Store::open(&config.location))
            .with_context(|| format!("cannot open the database {}", config.location))?;
        let service = runtime.block_on(async { Service::start(store, config.admin_token, config.limits) });
        // Nagle's algorithm would hold back events and the tails of large replies.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server = axum::serve(listener, crate::http::router(service.clone(), config.origins).into_make_service());
        let task = runtime.spawn(server.with_graceful_shutdown(service.closing()).into_future());
        Ok(Self { url: local_url(&address.to_string()), token, address, service, tasks: Some((runtime, task)) })
    }

    /// A link that signs one browser in to the dashboard. Show it on a terminal, never in a log.
    pub fn sign_in_link(&self) -> String {
        // Browsers do not send the fragment, so no proxy logs it.
        format!("{}/#sign-in={}", self.url, self.service.new_sign_in_code())
    }

    /// Blocks until Ctrl-C, SIGTERM or `end`. `ready` runs once those signals no longer kill the process.
    pub fn until_signal(&self, end: impl Future<Output = ()>, ready: impl FnOnce()) -> Result<()> {
        let (runtime, ..) = self.tasks.as_ref().context("the server has stopped")?;
        runtime.block_on(async {
            let interrupted = interruption()?;
            ready();
            tokio::select! {
                () = interrupted => Ok(()),
                () = end => Ok(()),
            }
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let Some((runtime, task)) = self.tasks.take() else { return };
        self.service.begin_closing();
        runtime.block_on(async {
            let stop = async {
                task.await.ok();
                self.service.close().await;
            };
            if tokio::time::timeout(GRACE, stop).await.is_err() {
                tracing::warn!("stopping with requests still under way");
            }
        });
        runtime.shutdown_background();
    }
}

#[cfg(unix)]
fn prepare_process() -> std::io::Result<()> {
    use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
    // Each event stream takes a descriptor, and the usual soft limit is 1,024 or less. If this fails, that one stays.
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: Some(maximum.unwrap_or(10_240)), maximum }).ok();
    // With a handler, a limit on file size fails the write, as a full disk does, instead of killing the server.
    tokio::signal::unix::signal(Signal::XFSZ.as_raw().into()).map(drop)
}

/// A listener on every interface is reached through loopback.
pub fn local_url(listen: &str) -> String {
    match listen.parse() {
        Ok(SocketAddr::V4(any)) if any.ip().is_unspecified() => format!("http://127.0.0.1:{}", any.port()),
        Ok(SocketAddr::V6(any)) if any.ip().is_unspecified() => format!("http://[::1]:{}", any.port()),
        _ => format!("http://{listen}"),
    }
}
