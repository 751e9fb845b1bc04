//! An acknowledged answer is never lost, and no answer is acknowledged that might be.

use std::sync::Barrier;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::{Client, Lab, Server};
use crate::database::Database;
use crate::{answered, eventually, lab, study};

/// Answers until the server is gone or the session has ended, and returns the last state that it acknowledged.
fn answer_while_up(client: &Client, lab: &Lab, path: &str, mut state: Value) -> Value {
    while state["status"] != "complete" {
        let body = if state["status"] == "running" { lab.answers(&state) } else { json!({}) };
        match client.try_send("POST", &format!("{path}/answer"), &[], body.to_string().as_bytes()) {
            Ok(reply) => state = reply.ok(),
            Err(_) => break,
        }
    }
    state
}

#[test]
fn sigkill_at_random_points_loses_nothing() {
    let lab = Lab::new(&[&[1, 2], &[3, 40], &[5, 17, 33], &[8], &[9, 21], &[11, 12, 13], &[25, 38], &[2, 30]]);
    let (mut server, mut rng, mut kills) = (Server::start(), ChaCha8Rng::seed_from_u64(1), 0);
    while kills < 40 {
        let (path, mut state) = server.create(json!({"items": 40, "max_edge_size": 3, "seed": kills}));
        while state["status"] != "complete" {
            let client = server.clone();
            let acknowledged = std::thread::scope(|scope| {
                let work = scope.spawn(|| answer_while_up(&client, &lab, &path, state));
                std::thread::sleep(Duration::from_micros(rng.random_range(0..100_000)));
                server.kill();
                work.join().unwrap()
            });
            kills += 1;
            server.restart();
            state = server.settled(server.get(&path).ok());
            // The answer that was on its way may have been stored too.
            match answered(&state).checked_sub(answered(&acknowledged)) {
                Some(0) if acknowledged["status"] == "planning" => {}
                Some(0) => assert_eq!(state["queries"], acknowledged["queries"]),
                Some(1) => {}
                _ => panic!("{acknowledged} was acknowledged, and {state} is stored"),
            }
        }
        lab.finish(&server, &path);
    }
}

/// Has many clients answer the first query of a new session at once, some yes and some no.
pub fn race_to_answer(servers: &[&Client]) {
    let (path, state) = servers[0].create(study());
    let (query, start) = (&state["queries"][0]["id"], Barrier::new(16));
    let race = |number: usize| {
        let (server, answer) = (servers[number / 2 % servers.len()], number.is_multiple_of(2));
        start.wait();
        (answer, server.post(&format!("{path}/answer"), json!({"query_id": query, "answer": answer})).status)
    };
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..16).map(|number| scope.spawn(move || race(number))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });
    let stored = servers[0].get(&format!("{path}/queries")).ok()["queries"][0]["answer"].as_bool().unwrap();
    for (answer, status) in outcomes {
        assert_eq!(status, if answer == stored { 200 } else { 409 });
    }
    let states: Vec<_> = servers.iter().map(|server| server.settled(server.get(&path).ok())).collect();
    assert!(states.iter().all(|state| answered(state) == 1 && state["queries"] == states[0]["queries"]));
}

#[test]
fn of_clients_that_race_to_answer_differently_one_side_wins() {
    let server = Server::start();
    (0..20).for_each(|_| race_to_answer(&[&server]));
}

/// While `database` is down, the answer to `state` must be refused. Afterwards the study goes on by itself.
fn outage(server: &Server, begin: impl FnOnce(), end: impl FnOnce()) {
    let (path, state) = server.create(study());
    let state = lab().step(server, &state);
    begin();
    for _ in 0..2 {
        let refusal = server.post(&format!("{path}/answer"), lab().answers(&state));
        assert_eq!(refusal.header("retry-after"), "1");
        refusal.refused(503, "nothing is acknowledged");
    }
    server.post("/sessions", study()).expect(503);
    server.get("/healthz").expect(200);
    end();
    eventually(|| server.get("/readyz").status == 200 && server.get(&path).status == 200);
    assert_eq!(server.get(&path).ok()["queries"], state["queries"]);
    lab().finish(server, &path);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_gives_503_until_there_is_room() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let server = Server::start();
    let allow = |current| {
        prlimit(Pid::from_raw(server.pid() as i32), Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    };
    let make_room = || {
        let id = &server.get("/sessions").ok()["sessions"][0]["id"];
        assert_eq!(answered(&server.get(&format!("/sessions/{}", id.as_str().unwrap())).ok()), 1);
        allow(None);
    };
    outage(&server, || allow(Some(0)), make_room);
}

#[test]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
fn a_lost_database_gives_503_until_it_is_back() {
    let database = Database::postgres();
    let server = database.server();
    let bring_back = || {
        server.get("/readyz").refused(503, "database");
        assert!(!server.command().arg("health").output().unwrap().status.success());
        database.start();
    };
    outage(&server, || database.crash(), bring_back);
}

#[test]
fn sigterm_ends_streams_and_leaves_the_database_in_one_file() {
    let mut server = Server::start();
    let (path, state) = server.create(study());
    let state = lab().step(&server, &state);
    assert!(server.command().arg("health").output().unwrap().status.success());
    let mut stream = server.open("GET", &format!("{path}/events"), &[], b"").unwrap();
    assert!(server.terminate().success());
    stream.body_mut().read_to_string().expect("the stream ends in good order");
    assert!(!server.database().with_extension("db-wal").exists() && !server.log().contains("WARN"));
    server.restart();
    assert_eq!(server.get(&path).ok()["queries"], state["queries"]);
}
