//! The paper's algorithms, `levelwise`, the bounds and the version space, against brute force.

#[path = "../common/mod.rs"]
mod common;

mod algorithms;
mod bounds;
mod cover_free;
mod levelwise;
mod reference;
mod routes;
mod sieve;
mod version_space;
