//! Files in and out: the readers on their own, and the routes through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod archive;
mod checks;
mod exports;
mod fuzz;
mod hints;
mod limits;
mod makers;
mod observations;
mod readings;
mod reagents;
mod results;
mod saved;
mod study;
mod thresholds;
mod worklists;
