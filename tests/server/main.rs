//! The server as a whole: access, limits, durability, events and upkeep.
//!
//! The tests that need PostgreSQL are marked as ignored. `cargo test --test server -- --ignored` runs them.

#![cfg(unix)]

/// Runs each of the functions, which take a `&Database`, as one test on SQLite and one on PostgreSQL.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::database::Database;

            #[test]
            fn sqlite() {
                super::$test(&Database::sqlite());
            }

            #[test]
            #[ignore = "needs PostgreSQL's initdb and pg_ctl"]
            fn postgres() {
                super::$test(&Database::postgres());
            }
        }
    )*};
}

#[path = "../common/mod.rs"]
mod common;
mod database;

mod access;
mod durability;
mod events;
mod faults;
mod first_format;
mod largest;
mod layers;
mod limits;
mod openapi;
mod replicas;
mod requests;
mod store;
mod upkeep;

use std::time::{Duration, Instant};

use common::{Client, Lab};
use serde_json::{Value, json};

fn lab() -> Lab {
    Lab::new(&[&[2, 9], &[5], &[7, 11]])
}

/// Settings under which [`lab`] is found in a few dozen queries.
fn study() -> Value {
    json!({"items": 12, "max_edge_size": 2, "seed": 1})
}

fn answered(state: &Value) -> u64 {
    state["progress"]["answered"].as_u64().unwrap()
}

/// The value of a metric without labels.
fn metric(client: &Client, name: &str) -> f64 {
    let text = client.get("/metrics").expect(200).text();
    let value = text.lines().find_map(|line| line.strip_prefix(&format!("hyperprobe_{name} ")));
    value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
}

/// Waits for what must happen sooner or later. The deadline only turns a hang into a failure.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}
