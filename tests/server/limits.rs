//! Limits, and fairness between teams.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::common::{ADMIN_TOKEN, Server, endless_study};
use crate::{answered, eventually, lab, metric, study};

#[test]
fn a_body_over_the_limit_is_refused_however_it_is_sent() {
    let server = Server::with(&[("HYPERPROBE_MAX_BODY_MIB", "1")]);
    let padded = |length: usize| format!("{}{}", study(), " ".repeat(length - study().to_string().len()));
    server.upload("/sessions", padded(1 << 20)).expect(201);
    server.upload("/sessions", padded((1 << 20) + 1)).refused(413, "1 MiB");
    server.upload("/sessions", padded(40 << 20)).refused(413, "1 MiB");

    let endless = format!("Transfer-Encoding: chunked\r\n\r\n200000\r\n{}\r\n", " ".repeat(2 << 20));
    for rest in ["Content-Length: 99999999999\r\n\r\n", &endless] {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        write!(stream, "POST /sessions HTTP/1.1\r\nHost: lab\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n{rest}")
            .unwrap();
        let status = BufReader::new(stream).lines().next().unwrap().unwrap();
        assert!(status.contains("413"), "{status}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bodies_that_would_swell_are_refused_under_a_memory_cap() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let server = Server::with(&[("TOKIO_WORKER_THREADS", "2")]);
    let cap = Rlimit { current: Some(400 << 20), maximum: None };
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Data, cap).unwrap();
    let list = |element: &str, count| format!("[{}]", vec![element; count].join(","));
    for (field, value, cause) in [
        ("items", list(r#""a""#, 8_000_000), "items: the list is too long"),
        ("forbidden", list(r#"["1"]"#, 5_000_000), "forbidden: the list is too long"),
        ("observations", list(&list("[]", 100_000), 100), "observations: more than 1000000 lists"),
        (&"é".repeat(10_000_000), "1".into(), "expected one of"),
    ] {
        let reply = server.upload("/sessions", format!(r#"{{"max_edge_size": 2, "{field}": {value}}}"#));
        assert!(reply.body.len() < 5_000);
        reply.refused(422, cause);
    }
    lab().finish(&server, &server.create(study()).0);
}

#[test]
fn a_team_over_its_rate_waits_and_others_do_not() {
    let server = Server::with(&[("HYPERPROBE_MAX_RATE", "4")]);
    let (greedy, modest) = (server.member("greedy", "viewer"), server.member("modest", "viewer"));
    let refusal = (0..1000).map(|_| greedy.get("/me")).find(|reply| reply.status != 200).unwrap();
    assert_eq!(refusal.header("retry-after"), "1");
    refusal.refused(429, "4 requests a second");
    modest.get("/me").expect(200);
    eventually(|| greedy.get("/me").status == 200);
}

#[test]
fn a_team_has_a_limit_of_sessions_and_of_streams() {
    let server = Server::with(&[("HYPERPROBE_MAX_SESSIONS", "1"), ("HYPERPROBE_MAX_STREAMS", "1")]);
    let (path, _) = server.create(study());
    let refusal = server.post("/sessions", study());
    assert_eq!(refusal.header("retry-after"), "", "only a deletion clears it");
    refusal.refused(429, "limit of 1 sessions");
    server.member("other", "operator").create(study());

    let events = format!("{path}/events");
    let stream = server.open("GET", &events, &[], b"").unwrap();
    server.get(&events).refused(429, "limit of 1 event streams");
    drop(stream);
    eventually(|| server.open("GET", &events, &[], b"").unwrap().status() == 200);

    server.post(&format!("{path}/cancel"), json!({})).ok();
    server.delete(&path).expect(204);
    server.create(study());
}

#[test]
fn idle_sessions_and_those_too_many_leave_memory_and_come_back() {
    for (setting, kept) in [(("HYPERPROBE_IDLE_SECONDS", "1"), 0.0), (("HYPERPROBE_CACHE_MIB", "0"), 1.0)] {
        let server = Server::with(&[setting]);
        let sessions = [(); 3].map(|()| server.create(study()));
        eventually(|| metric(&server, "sessions_evicted_total") == 3.0 - kept);
        assert_eq!(metric(&server, "sessions_loaded"), kept);
        let (path, state) = &sessions[0];
        assert_eq!(server.get(path).ok()["queries"], state["queries"]);
        assert_eq!(metric(&server, "session_loads_total"), 1.0);
        lab().finish(&server, path);
    }
}

#[test]
fn the_cache_counts_names_bans_and_items_that_join() {
    let long: Vec<_> = (0..2000).map(|item| format!("{item:x<400}")).collect();
    let bans: Vec<_> =
        (1..=150).flat_map(|one| (1..one).map(move |other| [one, other].map(|n| n.to_string()))).collect();
    for change in [json!({"add_items": long}), json!({"forbid": bans})] {
        let server = Server::with(&[("HYPERPROBE_CACHE_MIB", "2")]);
        let paths =
            [(); 2].map(|()| server.create(json!({"items": 150, "max_edge_size": 1, "strategy": "levelwise"})).0);
        eventually(|| metric(&server, "sessions_loaded") == 2.0);
        server.patch(&paths[1], change).ok();
        eventually(|| metric(&server, "sessions_loaded") == 1.0);
    }
}

#[test]
fn slow_plans_wait_their_turn_hold_up_no_other_session_and_can_be_cancelled() {
    let server = Server::with(&[("HYPERPROBE_MAX_JOBS", "1")]);
    let paths = [(); 2].map(|()| {
        let reply = server.post("/sessions", endless_study()).expect(201);
        assert_eq!((reply.header("retry-after"), &reply.json()["status"]), ("1", &json!("planning")));
        reply.header("location").to_owned()
    });
    eventually(|| metric(&server, "plans_running") == 1.0);
    for client in [&server, &server.member("other", "operator")] {
        lab().finish(client, &client.create(study()).0);
    }

    // An answer is stored at once, though the plan after it is slow.
    let before = answered(&server.get(&paths[0]).ok());
    let observations = json!({"observations": [{"items": ["1"], "answer": false}]});
    let state = server.post(&format!("{}/observations", paths[0]), observations).ok();
    assert_eq!((&state["status"], answered(&state)), (&json!("planning"), before + 1));
    for path in &paths {
        assert_eq!(server.post(&format!("{path}/cancel"), json!({})).ok()["status"], "cancelled");
    }
    eventually(|| metric(&server, "plans_running") == 0.0);
}
