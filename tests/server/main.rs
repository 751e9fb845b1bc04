//! The server as a whole: access, limits, durability, events and upkeep.

#[path = "../common/mod.rs"]
mod common;

mod openapi;
