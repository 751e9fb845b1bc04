//! The HTTP client.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Method, Request, Response, Uri};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};
use uuid::Uuid;

use super::exit::Failure;
use super::server::Running;
use crate::api::{Answer, Answers, Hypergraph, Listing, SessionPage, State, Status};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REPLY_TIMEOUT: Duration = Duration::from_secs(300);
/// How often a request is sent while the server says that it is busy.
const TRIES: usize = 10;
/// The most sessions that the server lists at once.
const PAGE: usize = 1000;
const MAX_PAUSE_SECONDS: u64 = 30;
/// The server itself waits a while for a plan before it replies.
const POLL: Duration = Duration::from_millis(100);

/// The pairs of a query string. Those without a value are left out.
pub type Parameters<'a> = &'a [(&'a str, Option<String>)];

/// A choice as both the command line and the API spell it.
pub fn word(choice: &impl ValueEnum) -> Option<String> {
    choice.to_possible_value().map(|value| value.get_name().to_owned())
}

#[derive(Clone)]
pub struct Client {
    url: String,
    token: String,
    agent: Agent,
}

impl Client {
    pub fn of(server: &Running) -> Self {
        Self::new(&server.url, &server.token)
    }

    pub fn new(url: &str, token: &str) -> Self {
        #[expect(deprecated, reason = "ring is linked for PostgreSQL already, and needs no CMake to build")]
        let tls =
            TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_recv_response(Some(REPLY_TIMEOUT));
        if url.parse().is_ok_and(|uri| is_loopback(&uri)) {
            config = config.proxy(None);
        }
        Self { url: url.into(), token: token.into(), agent: config.build().into() }
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str, parameters: Parameters<'_>) -> Result<T> {
        parse(&self.download(path, parameters)?)
    }

    pub fn download(&self, path: &str, parameters: Parameters<'_>) -> Result<Vec<u8>> {
        self.send(&Method::GET, path, parameters, &[])
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        self.upload(path, &[], &serde_json::to_vec(body)?)
    }

    pub fn upload<T: DeserializeOwned>(&self, path: &str, parameters: Parameters<'_>, file: &[u8]) -> Result<T> {
        parse(&self.send(&Method::POST, path, parameters, file)?)
    }

    /// Has the server read a file of `items`, `observations` or `scores`.
    pub fn import<T: DeserializeOwned>(
        &self,
        kind: &str,
        path: &Path,
        file: &[u8],
        options: Parameters<'_>,
    ) -> Result<T> {
        self.upload(&format!("/imports/{kind}"), options, file).with_context(|| path.display().to_string())
    }

    pub fn put(&self, path: &str, body: &impl Serialize) -> Result<Value> {
        parse(&self.send(&Method::PUT, path, &[], &serde_json::to_vec(body)?)?)
    }

    pub fn patch<T: DeserializeOwned>(&self, path: &str, body: &[u8]) -> Result<T> {
        parse(&self.send(&Method::PATCH, path, &[], body)?)
    }

    pub fn answer<T: DeserializeOwned>(
        &self,
        path: &str,
        answers: impl IntoIterator<Item = (u32, Answer)>,
    ) -> Result<T> {
        self.post(&format!("{path}/answer"), &Answers::from_iter(answers))
    }

    /// What is confirmed, with no guess at the rest.
    pub fn proved(&self, path: &str) -> Result<Hypergraph> {
        self.get(&format!("{path}/hypergraph"), &[("outlook", Some("false".into()))])
    }

    /// Waits while the session is planning.
    pub fn settled(&self, mut state: State) -> Result<State> {
        while state.status == Status::Planning {
            std::thread::sleep(POLL);
            state = self.get(&state.path(), &[])?;
        }
        Ok(state)
    }

    pub fn sessions(&self) -> Result<Vec<Listing>> {
        let (mut sessions, mut after) = (Vec::new(), None);
        loop {
            let page: SessionPage = self.get("/sessions", &[("after", after), ("limit", Some(PAGE.to_string()))])?;
            sessions.extend(page.sessions);
            after = page.next;
            if after.is_none() {
                return Ok(sessions);
            }
        }
    }

    /// The path of the one session that has this id, beginning of an id, or name.
    pub fn find(&self, wanted: &str) -> Result<String> {
        if let Ok(id) = wanted.parse::<Uuid>() {
            return Ok(format!("/sessions/{id}"));
        }
        let sessions = self.sessions()?;
        let ids = |matches: &dyn Fn(&&Listing) -> bool| -> Vec<String> {
            sessions.iter().filter(matches).map(|session| session.id.to_string()).collect()
        };
        let mut found = ids(&|session| session.summary.name.as_deref() == Some(wanted));
        if found.is_empty() && !wanted.is_empty() {
            found = ids(&|session| session.id.to_string().starts_with(wanted));
        }
        match &found[..] {
            [id] => Ok(format!("/sessions/{id}")),
            [] => bail!(Failure::Refused(format!("there is no session {wanted:?}; `hyperprobe list` shows them"))),
            _ => bail!(Failure::Usage(format!("{wanted:?} fits several sessions; choose one of {}", found.join(", ")))),
        }
    }

    fn send(&self, method: &Method, path: &str, parameters: Parameters<'_>, body: &[u8]) -> Result<Vec<u8>> {
        let given = parameters.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
        let url = format!("{}{path}?{query}", self.url);
        let unreachable = |error| Failure::Unavailable(format!("cannot reach {}: {error}", self.url));
        // With this, a creation that is sent again makes no second session.
        let key = Uuid::new_v4().to_string();
        let mut tries = 1;
        loop {
            let request = Request::builder().method(method).uri(url.trim_end_matches('?'));
            let request =
                request.header("Authorization", format!("Bearer {}", self.token)).header("Idempotency-Key", &key);
            let response = match *method {
                Method::GET => self.agent.run(request.body(())?),
                _ => self.agent.run(request.body(body)?),
            };
            let mut response = response.map_err(unreachable)?;
            let bytes = response.body_mut().with_config().limit(u64::MAX).read_to_vec().map_err(unreachable)?;
            match (response.status().as_u16(), pause(&response)) {
                (200..300, _) => return Ok(bytes),
                (429 | 503, Some(pause)) if tries < TRIES => std::thread::sleep(pause),
                (429 | 500.., _) => bail!(Failure::Unavailable(detail(&response, &bytes))),
                _ => bail!(Failure::Refused(detail(&response, &bytes))),
            }
            tries += 1;
        }
    }
}

pub fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn pause(response: &Response<Body>) -> Option<Duration> {
    let seconds: u64 = response.headers().get("Retry-After")?.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds.min(MAX_PAUSE_SECONDS)))
}

fn detail(response: &Response<Body>, body: &[u8]) -> String {
    let problem: Value = serde_json::from_slice(body).unwrap_or_default();
    problem["detail"].as_str().map_or_else(|| format!("the server replied {}", response.status()), str::to_owned)
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).context("the reply is not what a hyperprobe server sends")
}
