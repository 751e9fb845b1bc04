//! Two servers on one database.

use serde_json::json;

use crate::common::endless_study;
use crate::database::Database;
use crate::durability::race_to_answer;
use crate::events::Stream;
use crate::{answered, eventually, lab, metric, study};

on_both_databases!(
    replicas_take_turns_on_a_session,
    the_database_decides_a_race,
    events_deletions_and_revocations_reach_the_other_replica,
    a_plan_that_was_left_unmade_is_taken_over,
    a_cancellation_stops_the_other_replicas_plan,
);

fn replicas_take_turns_on_a_session(database: &Database) {
    let servers = [database.server(), database.server()];
    let (path, mut state) = servers[0].create(study());
    while state["status"] == "running" {
        state = lab().step(&servers[answered(&state) as usize % 2], &state);
    }
    assert_eq!(lab().finish(&servers[0], &path), lab().finish(&servers[1], &path));
    assert_eq!(servers.map(|server| metric(&server, "session_loads_total")), [0.0, 1.0], "each folds only the news");
}

fn the_database_decides_a_race(database: &Database) {
    let (first, second) = (database.server(), database.server());
    (0..20).for_each(|_| race_to_answer(&[&first, &second]));
}

fn events_deletions_and_revocations_reach_the_other_replica(database: &Database) {
    let (first, second) = (database.server(), database.server());
    let member = second.with_token(first.member("default", "viewer").token.as_deref());
    let (path, _) = first.create(study());
    member.get(&path).expect(200);
    let mut stream = Stream::open(&member, &path, &[]);
    let end = lab().run(&first, &path);
    assert_eq!(stream.until(|event| event["status"] == "complete")["progress"], end["progress"]);

    first.delete(&path).expect(204);
    member.get(&path).refused(404, "no session");
    second.post(&format!("{path}/answer"), json!({"query_id": 1, "answer": true})).refused(404, "no session");
    assert_eq!(stream.event()["event"], "deleted");

    first.delete(&format!("/tokens/{}", member.get("/me").ok()["id"].as_str().unwrap())).expect(204);
    member.get("/me").expect(401);
}

fn a_plan_that_was_left_unmade_is_taken_over(database: &Database) {
    let mut first = database.server();
    let [(asked, _), (watched, _)] = [(); 2].map(|()| first.create(study()));
    first.kill();
    // As if it had died before it stored the first plans.
    database.execute(
        r#"DELETE FROM entries WHERE seq > 1;
           UPDATE sessions SET version = 1, status = 'planning', summary = replace(summary, '"running"', '"planning"')"#,
    );
    let second = database.server();
    lab().finish(&second, &asked);
    let mut stream = Stream::open(&second, &watched, &[]);
    assert_eq!(stream.until(|_| true)["status"], "planning");
    assert_eq!(stream.until(|_| true)["status"], "running");
}

fn a_cancellation_stops_the_other_replicas_plan(database: &Database) {
    let (first, second) = (database.server(), database.server());
    let created = first.post("/sessions", endless_study());
    assert_eq!(metric(&first, "plans_running"), 1.0);
    second.post(&format!("{}/cancel", created.header("location")), json!({})).ok();
    eventually(|| metric(&first, "plans_running") == 0.0);
}

#[test]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
fn concurrent_creates_all_succeed_whatever_the_clusters_isolation() {
    let database = Database::postgres();
    let server = database.server();
    std::thread::scope(|scope| (0..24).for_each(|_| drop(scope.spawn(|| server.create(study())))));
    assert_eq!(server.get("/sessions").ok()["sessions"].as_array().unwrap().len(), 24);
}

#[test]
#[ignore = "needs PostgreSQL's initdb and pg_ctl, and PgBouncer"]
fn a_pooler_serves_in_session_mode_and_is_refused_in_the_others() {
    let database = Database::postgres();
    let pooler = database.pooler("pool_mode = session");
    let mut server = crate::common::Server::with(&[("HYPERPROBE_DATABASE_URL", &pooler.url)]);
    lab().finish(&server, &server.create(study()).0);
    server.kill();
    drop(pooler);
    for mode in ["transaction", "statement", "transaction\nserver_round_robin = 1\nmin_pool_size = 2"] {
        let _pooler = database.pooler(&format!("pool_mode = {mode}"));
        let output = server.command().output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains("pool_mode = session"), "{message}");
    }
}
