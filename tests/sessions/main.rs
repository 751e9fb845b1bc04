//! Sessions: the state machine against brute force, and its routes over HTTP.

#[path = "../common/mod.rs"]
mod common;

mod bench;

mod browsing;
mod changes;
mod counting;
mod exactness;
mod failures;
mod faults;
mod hints;
mod interleaving;
mod log;
mod masking;
mod merging;
mod refusals;
mod routes;
mod scope;
mod statement;
mod stations;
