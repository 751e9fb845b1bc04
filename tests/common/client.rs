//! A blocking client whose replies check themselves.

use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request, Response};
use ureq::{Agent, Body};

#[derive(Clone)]
pub struct Client {
    /// Without a final slash.
    pub url: String,
    pub token: Option<String>,
    agent: Agent,
}

impl Client {
    pub fn new(url: &str, token: Option<&str>) -> Self {
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let agent = config.timeout_global(Some(Duration::from_secs(120))).build().into();
        Self { url: url.into(), token: token.map(Into::into), agent }
    }

    pub fn with_token(&self, token: Option<&str>) -> Self {
        Self::new(&self.url, token)
    }

    /// A client with a new token. This one must be the admin.
    pub fn member(&self, team: &str, role: &str) -> Self {
        let made = self.post("/tokens", json!({"name": format!("{team} {role}"), "team": team, "role": role})).ok();
        self.with_token(made["token"].as_str())
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], b"")
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send_json("POST", path, &body)
    }

    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.send_json("PUT", path, &body)
    }

    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send_json("PATCH", path, &body)
    }

    pub fn upload(&self, path: &str, file: impl AsRef<[u8]>) -> Reply {
        self.send("POST", path, &[("Content-Type", "application/octet-stream")], file.as_ref())
    }

    fn send_json(&self, method: &str, path: &str, body: &Value) -> Reply {
        self.send(method, path, &[("Content-Type", "application/json")], body.to_string().as_bytes())
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        self.try_send(method, path, headers, body).unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    /// For a server that may be down.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        let (head, body) = self.open(method, path, headers, body)?.into_parts();
        let body = body.into_with_config().limit(u64::MAX).read_to_vec()?;
        Ok(Reply { request: format!("{method} {path}"), status: head.status.as_u16(), headers: head.headers, body })
    }

    /// Leaves the reply's body unread, as a stream needs.
    pub fn open(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Response<Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        match method {
            "POST" | "PUT" | "PATCH" => self.agent.run(request.body(body)?),
            _ => self.agent.run(request.body(())?),
        }
    }

    /// Creates a session, and returns its path and its first state that is not `planning`.
    pub fn create(&self, settings: Value) -> (String, Value) {
        let state = self.post("/sessions", settings).expect(201).json();
        (format!("/sessions/{}", state["id"].as_str().unwrap()), self.settled(state))
    }

    /// Polls while `state` says `planning`.
    pub fn settled(&self, mut state: Value) -> Value {
        while state["status"] == "planning" {
            std::thread::sleep(Duration::from_millis(20));
            state = self.get(&format!("/sessions/{}", state["id"].as_str().unwrap())).ok();
        }
        state
    }
}

pub struct Reply {
    request: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("{}: not JSON: {}", self.request, self.text()))
    }

    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}: {}", self.request, self.text());
        self
    }

    /// The JSON of a 2xx.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {} {}", self.request, self.status, self.text());
        self.json()
    }

    /// Asserts a problem document with this status, whose detail holds `cause`.
    #[track_caller]
    pub fn refused(self, status: u16, cause: &str) {
        let reply = self.expect(status);
        assert_eq!(reply.header("content-type"), "application/problem+json", "{}", reply.request);
        let problem = reply.json();
        assert_eq!(problem["status"], status);
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{}: no {cause:?} in {problem}", reply.request);
    }
}
