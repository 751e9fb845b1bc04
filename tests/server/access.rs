//! Tokens, roles, teams and session scope.

use std::os::unix::fs::PermissionsExt;

use hyperprobe::cli::server::Running;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::common::{ADMIN_TOKEN, Client, Server};
use crate::{eventually, lab, study};

const ROLES: [&str; 3] = ["viewer", "station", "operator"];

/// The contract's rule, with no look at the code: how many of [`ROLES`] are too weak for an operation.
fn roles_refused(method: &str, path: &str) -> usize {
    let last = path.rsplit('/').next().unwrap();
    match method {
        _ if path.starts_with("/tokens") => 3,
        "GET" => 0,
        "POST"
            if ["predictions", "patterns", "estimates", "sign-out"].contains(&last)
                || path.starts_with("/imports/") =>
        {
            0
        }
        "POST" if ["answer", "claims", "results"].contains(&last) => 1,
        _ => 2,
    }
}

/// Reads only the head of the reply, since one of them is a stream.
fn status(client: &Client, method: &str, path: &str) -> u16 {
    client.open(method, path, &[], b"{}").unwrap().status().as_u16()
}

#[test]
fn every_operation_in_the_document_respects_tokens_roles_teams_and_scope() {
    let server = Server::start();
    let document: Value = yaml_serde::from_slice(&server.get("/openapi.yaml").body).unwrap();
    let (members, stranger) = (ROLES.map(|role| server.member("ours", role)), server.member("theirs", "operator"));
    let own = members[2].create(study()).1["id"].clone();
    let narrowed = server.post("/tokens", json!({"name": "one", "team": "ours", "role": "operator", "session": own}));
    let narrowed = server.with_token(narrowed.ok()["token"].as_str());
    let mut walked = 0;
    for (template, operations) in document["paths"].as_object().unwrap() {
        for method in operations.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let (session, state) = members[2].create(study());
            let path =
                template.replace("{id}", state["id"].as_str().unwrap()).replace("{round}", "1").replace("{query}", "1");
            let at = format!("{method} {template}");
            if ["/healthz", "/readyz"].contains(&path.as_str()) {
                assert_eq!(status(&server.with_token(None), &method, &path), 200, "{at}");
                continue;
            }
            for token in [None, Some("hp_unknown"), Some("")] {
                assert_eq!(status(&server.with_token(token), &method, &path), 401, "{at}");
            }
            if path == "/sign-in" {
                assert_eq!(status(&server, &method, &path), 401, "a token is no sign-in code");
                continue;
            }
            if template.starts_with("/sessions/{id}") {
                assert_eq!(status(&stranger, &method, &path), 404, "{at} by another team");
                assert_eq!(status(&narrowed, &method, &path), 404, "{at} outside the token's session");
            }
            let (refused, allowed) = members.split_at(roles_refused(&method, template));
            for member in refused {
                assert_eq!(status(member, &method, &path), 403, "{at}");
            }
            assert_eq!(server.get(&format!("{session}?view=summary")).ok()["progress"], state["progress"], "{at}");
            for member in allowed.iter().chain([&*server]) {
                assert!(![401, 403, 500].contains(&status(member, &method, &path)), "{at}");
            }
            walked += 1;
        }
    }
    assert!(walked >= 20, "only {walked} operations");
}

#[test]
fn lists_and_merges_show_only_what_a_token_may_see() {
    let server = Server::start();
    let (ours, theirs) = (server.member("ours", "operator"), server.member("theirs", "operator"));
    let [first, second, foreign] = [&ours, &ours, &theirs].map(|client| client.create(study()).1["id"].clone());
    let listed = |client: &Client| {
        let list = client.get("/sessions").ok();
        list["sessions"].as_array().unwrap().iter().map(|session| session["id"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(listed(&ours), [second.clone(), first.clone()]);
    assert_eq!(listed(&server), [foreign.clone(), second.clone(), first.clone()]);
    ours.post("/sessions/merge", json!({"sessions": [first, foreign]})).refused(404, "no session");

    let token = |session: &Value| json!({"name": "one", "team": "ours", "role": "operator", "session": session});
    server.post("/tokens", token(&foreign)).refused(422, "session");
    let narrowed = server.with_token(server.post("/tokens", token(&first)).ok()["token"].as_str());
    assert_eq!(listed(&narrowed), std::slice::from_ref(&first));
    narrowed.post("/sessions", study()).refused(403, "narrowed");
    narrowed.post("/sessions/merge", json!({"sessions": [first, second]})).refused(404, "no session");
    lab().finish(&narrowed, &format!("/sessions/{}", first.as_str().unwrap()));
}

#[test]
fn only_the_admin_names_another_team() {
    let server = Server::start();
    let settings = |team| json!({"items": 3, "max_edge_size": 1, "team": team});
    let member = server.member("ours", "operator");
    member.post("/sessions", settings("theirs")).refused(403, "team");
    server.post("/sessions", settings("ours ")).refused(422, "team");
    member.get(&server.create(settings("ours")).0).expect(200);
    member.get(&server.create(study()).0).refused(404, "no session");
}

#[test]
fn a_token_is_shown_once_and_ends_when_revoked() {
    let mut server = Server::start();
    let made = server.post("/tokens", json!({"name": "robot", "team": "lab", "role": "station"})).expect(201).json();
    let secret = made["token"].as_str().unwrap();
    server.restart();
    let robot = server.with_token(Some(secret));
    let me = robot.get(&format!("/me?token={secret}")).ok();
    assert_eq!((&me["id"], &me["role"], &me["team"]), (&made["id"], &json!("station"), &json!("lab")));
    assert_eq!(server.get("/tokens").ok(), json!({"tokens": [me]}));
    robot.get(&format!("/{secret}")).expect(404);
    for file in std::fs::read_dir(server.folder.path()).unwrap() {
        let content = String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).into_owned();
        assert!(!content.contains(secret) && !content.contains(ADMIN_TOKEN), "the data or the log holds a token");
    }

    let path = format!("/tokens/{}", made["id"].as_str().unwrap());
    server.delete(&path).expect(204);
    robot.get("/me").refused(401, "revoked");
    server.delete(&path).refused(404, "no token");
}

#[test]
fn a_token_expires() {
    let server = Server::start();
    let ending = |seconds| {
        let end = Timestamp::now() + SignedDuration::from_secs(seconds);
        server.post("/tokens", json!({"name": "visitor", "team": "lab", "role": "viewer", "expires_at": end}))
    };
    ending(-1).refused(422, "expires_at");
    server.with_token(ending(3600).ok()["token"].as_str()).get("/me").expect(200);
    let visitor = server.with_token(ending(3).ok()["token"].as_str());
    eventually(|| visitor.get("/me").status != 200);
    visitor.get("/me").refused(401, "expired");
}

#[test]
fn a_bad_token_request_names_its_field() {
    let server = Server::start();
    for (field, value) in
        [("role", "admin"), ("role", "boss"), ("name", ""), ("team", "a\0b"), ("expires_at", "soon"), ("scope", "x")]
    {
        let mut body = json!({"name": "robot", "team": "lab", "role": "station"});
        body[field] = value.into();
        server.post("/tokens", body).refused(422, field);
    }
    assert_eq!(server.get("/tokens").ok(), json!({"tokens": []}));
}

#[test]
fn the_admin_token_is_made_at_first_start_and_can_be_reset() {
    let mut server =
        Server::with(&[("HYPERPROBE_ADMIN_TOKEN", ""), ("HYPERPROBE_DATABASE_URL", "sqlite://new/lab.db")]);
    let file = server.folder.path().join("new/lab.db.admin-token");
    let read = || std::fs::read_to_string(&file).unwrap().trim().to_owned();
    let first = read();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    server.restart();
    assert_eq!(server.with_token(Some(&first)).get("/me").ok()["role"], "admin");

    assert!(server.command().arg("reset-admin-token").output().unwrap().status.success());
    server.with_token(Some(&first)).get("/me").expect(401);
    server.with_token(Some(&read())).get("/me").expect(200);
    let log = server.log();
    assert!(log.matches("created a new database").count() == 1 && !log.contains("hp_"), "{log}");
}

#[test]
fn the_sign_in_link_works_once() {
    let folder = tempfile::tempdir().unwrap();
    let server = Running::private(&folder.path().join("lab.db")).unwrap();
    let link = server.sign_in_link();
    let browser = Client::new(&server.url, link.strip_prefix(&format!("{}/#sign-in=", server.url)));
    browser.get("/me").expect(401);
    browser.with_token(Some("guess")).post("/sign-in", json!({})).refused(401, "link");
    let signed_in = browser.with_token(browser.post("/sign-in", json!({})).ok()["token"].as_str());
    browser.post("/sign-in", json!({})).refused(401, "used");

    let (path, _) = browser.with_token(Some(&server.token)).create(study());
    lab().finish(&signed_in, &path);
    signed_in.get("/tokens").expect(403);
}
