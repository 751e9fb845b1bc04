//! The event stream.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Lines};

use serde_json::{Value, json};
use ureq::BodyReader;

use crate::common::{Client, Server};
use crate::{answered, lab, study};

pub struct Stream(Lines<BufReader<BodyReader<'static>>>);

impl Stream {
    pub fn open(client: &Client, path: &str, headers: &[(&str, &str)]) -> Self {
        let reply = client.open("GET", &format!("{path}/events"), headers, b"").unwrap();
        assert_eq!(reply.headers()["content-type"], "text/event-stream");
        Self(BufReader::new(reply.into_body().into_reader()).lines())
    }

    /// The fields of the next block. A comment is the field without a name. Empty at the end of the stream.
    fn block(&mut self) -> HashMap<String, String> {
        let lines = self.0.by_ref().map(Result::unwrap).take_while(|line| !line.is_empty());
        lines
            .map(|line| line.split_once(':').map(|(name, value)| (name.into(), value.trim().into())).unwrap())
            .collect()
    }

    pub fn event(&mut self) -> HashMap<String, String> {
        std::iter::repeat_with(|| self.block()).find(|block| !block.contains_key("")).unwrap()
    }

    /// The next summary that `holds`.
    pub fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| serde_json::from_str(&self.event()["data"]).unwrap()).find(holds).unwrap()
    }
}

#[test]
fn progress_comes_at_once_and_at_each_change_until_the_session_is_deleted() {
    let server = Server::start();
    let (path, mut state) = server.create(study());
    let mut stream = Stream::open(&server, &path, &[]);
    assert_eq!(stream.until(|_| true), server.get("/sessions").ok()["sessions"][0]);
    while state["status"] == "running" {
        state = lab().step(&server, &state);
        let event = stream.until(|event| event["status"] != "planning");
        assert_eq!((&event["status"], &event["progress"]), (&state["status"], &state["progress"]));
    }
    server.delete(&path).expect(204);
    assert_eq!(stream.event()["event"], "deleted");
    assert!(stream.event().is_empty());
}

#[test]
fn a_resumed_stream_sends_only_news_and_is_kept_alive() {
    let mut server = Server::start();
    let (path, state) = server.create(study());
    let id = Stream::open(&server, &path, &[]).event()["id"].clone();
    server.restart();
    let mut stream = Stream::open(&server, &path, &[("Last-Event-ID", &id)]);
    assert!(stream.block().contains_key(""));
    lab().step(&server, &state);
    assert_eq!(answered(&stream.until(|_| true)), 1);
    assert_eq!(answered(&Stream::open(&server, &path, &[("Last-Event-ID", &id)]).until(|_| true)), 1);
}

#[test]
fn a_reader_that_does_not_read_holds_up_no_answer_and_ends_up_current() {
    let server = Server::start();
    let (path, _) = server.create(study());
    let mut stream = Stream::open(&server, &path, &[]);
    // Some 6 MB of events, which is more than the sockets' buffers hold.
    for number in 0..1500 {
        server.patch(&path, json!({"name": format!("{number} {}", "🧪".repeat(990))})).ok();
    }
    lab().finish(&server, &path);
    stream.until(|event| event["status"] == "complete");
}

#[test]
fn a_revoked_token_hears_nothing_more() {
    let server = Server::start();
    let viewer = server.member("default", "viewer");
    let (path, state) = server.create(study());
    let mut stream = Stream::open(&viewer, &path, &[]);
    stream.event();
    server.delete(&format!("/tokens/{}", viewer.get("/me").ok()["id"].as_str().unwrap())).expect(204);
    lab().step(&server, &state);
    assert!(stream.event().is_empty());
}
