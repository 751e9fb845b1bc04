//! What all routes share: errors, request ids, CORS, retries, metrics and the log.

use serde_json::{Value, json};

use crate::common::{ADMIN_TOKEN, Server};
use crate::{lab, metric, study};

#[test]
fn each_kind_of_bad_request_gets_its_problem() {
    let server = Server::start();
    let deep = format!(r#"{{"items": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for (body, status, cause) in [
        (&b""[..], 400, "not JSON"),
        (br#"{"misspelt": 1, "#, 400, "not JSON"),
        (br#"{"items": 3, "max_edge_size": 1} x"#, 400, "trailing"),
        (b"{\"name\": \"\xff\"}", 400, "utf-8"),
        (b"[3, 1]", 422, "object"),
        (br#"{"items": 3}"#, 422, "max_edge_size"),
        (br#"{"items": 3, "max_edge_size": 1, "max_pool": 2}"#, 422, "max_pool"),
        (br#"{"items": 3, "max_edge_size": 1, "budget": {"rounds": "x"}}"#, 422, "budget.rounds"),
        (deep.as_bytes(), 422, "items"),
    ] {
        server.upload("/sessions", body).refused(status, cause);
    }
    server.get("/sessions?limit=many").refused(422, "limit");
    server.get("/sessions?lmit=3").refused(422, "lmit");
    server.get("/sessions?after=x").refused(422, "after");
    server.get("/sessions/7").refused(404, "7");
    server.get("/no/such/route").refused(404, "no route");
    server.put("/sessions", json!({})).refused(405, "PUT");
    assert_eq!(server.with_token(None).get("/sessions").header("www-authenticate"), "Bearer");
    assert_eq!(server.get("/sessions").ok()["sessions"], json!([]));
    server.upload("/sessions", format!("\u{feff}{}", study())).expect(201);
}

#[test]
fn an_idempotency_key_gives_one_session_for_each_team() {
    let mut server = Server::start();
    let create = |client: &crate::Client, body: &str| {
        client.send("POST", "/sessions", &[("Idempotency-Key", "k")], body.as_bytes())
    };
    let body = r#"{"items": 9, "max_edge_size": 2}"#;
    let ids: Vec<Value> = std::thread::scope(|scope| {
        let attempts: Vec<_> = (0..8).map(|_| scope.spawn(|| create(&server, body).expect(201).json())).collect();
        attempts.into_iter().map(|attempt| attempt.join().unwrap()["id"].clone()).collect()
    });
    assert!(ids.iter().all(|id| *id == ids[0]));
    server.restart();
    assert_eq!(create(&server, r#"{"max_edge_size":2,"items":9}"#).ok()["id"], ids[0]);
    create(&server, r#"{"items": 8, "max_edge_size": 2}"#).refused(422, "Idempotency-Key");
    assert_ne!(create(&server.member("other", "operator"), body).ok()["id"], ids[0]);
    assert_eq!(server.get("/sessions").ok()["sessions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_request_id_is_kept_or_made_and_logged() {
    let server = Server::with(&[("HYPERPROBE_LOG_FORMAT", "json")]);
    assert_eq!(server.send("GET", "/me", &[("X-Request-Id", "mine")], b"").header("x-request-id"), "mine");
    let refusal = server.with_token(None).get("/me");
    let lines: Vec<Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let line = |id: &str| lines.iter().find(|line| line["span"]["id"] == id).unwrap();
    assert_eq!(line("mine")["span"]["caller"], "admin");
    assert_eq!(line(refusal.header("x-request-id"))["status"], 401);
}

#[test]
fn no_secret_reaches_the_log_wherever_a_client_puts_it() {
    for format in ["text", "json"] {
        let server = Server::with(&[("HYPERPROBE_LOG_FORMAT", format), ("HYPERPROBE_LOG", "debug")]);
        let (session, _) = server.create(study());
        for secret in [&server.member("lab", "viewer").token.unwrap(), ADMIN_TOKEN] {
            let escaped = format!("%{:x}{}", secret.as_bytes()[0], &secret[1..]);
            for path in ["/tokens/", "/sessions/", &format!("{session}/queries/"), "/assets/", "/", "/me?token="] {
                for (method, shown) in [("DELETE", secret), ("GET", secret), ("GET", &escaped)] {
                    server.send(method, &format!("{path}{shown}"), &[("X-Request-Id", secret)], b"");
                }
            }
            let named = server.post("/tokens", json!({"name": secret, "team": "lab", "role": "viewer"})).ok();
            server.with_token(named["token"].as_str()).get("/me").expect(200);
            assert!(!server.log().contains(&secret[3..]), "{}", server.log());
        }
        assert!(server.log().contains(&format!("{session}/queries/{{query}}")));
    }
}

#[test]
fn cors_is_closed_unless_origins_are_named() {
    let allowed = |server: &Server, origin| {
        let asks = [
            ("Origin", origin),
            ("Access-Control-Request-Method", "POST"),
            ("Access-Control-Request-Headers", "authorization"),
        ];
        let reply = server.with_token(None).send("OPTIONS", "/sessions", &asks, b"");
        reply.header("access-control-allow-origin") == origin
            && reply.header("access-control-allow-headers") == "authorization"
    };
    assert!(!allowed(&Server::start(), "https://lims.example"));
    let open = Server::with(&[("HYPERPROBE_CORS_ORIGINS", "https://LIMS.example/, http://bench.example:3000")]);
    assert!(allowed(&open, "https://lims.example") && allowed(&open, "http://bench.example:3000"));
    assert!(!allowed(&open, "https://other.example"));
}

#[test]
fn metrics_count_requests_by_route_and_show_that_no_log_is_replayed() {
    let server = Server::start();
    let (path, _) = server.create(study());
    let rounds = &lab().run(&server, &path)["progress"]["rounds"];
    let series = r#"requests_total{method="POST",route="/sessions/{id}/answer",status="200"}"#;
    assert_eq!(Some(metric(&server, series)), rounds.as_f64());
    assert_eq!(metric(&server, "session_loads_total"), 0.0);
}

#[test]
fn bad_settings_stop_the_start_with_their_cause() {
    let server = Server::start();
    for (name, value, cause) in [
        ("HYPERPROBE_LOG", "info", "cannot listen"),
        ("HYPERPROBE_DATABASE_URL", "mysql://lab:hunter2@db", "sqlite:// or postgres://"),
        ("HYPERPROBE_DATABASE_URL", "sqlite::memory:", "path of a file"),
        ("HYPERPROBE_ADMIN_TOKEN", "", "not empty"),
        ("HYPERPROBE_CORS_ORIGINS", "*", "an origin looks like"),
        ("HYPERPROBE_MAX_RATE", "0", "max-rate"),
    ] {
        let output = server.command().env(name, value).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause) && !message.contains("hunter2"), "{message}");
    }
    let url = format!("postgres:///lab?host={}", server.folder.path().display());
    let output =
        server.command().env("HYPERPROBE_DATABASE_URL", url).env_remove("HYPERPROBE_ADMIN_TOKEN").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("set HYPERPROBE_ADMIN_TOKEN"));
}
