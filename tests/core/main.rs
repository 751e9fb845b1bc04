//! The lattice, the evidence and `guided`, against brute force.

#[path = "../paper/reference.rs"]
mod reference;

mod evidence;
mod guided;
mod history;
mod lattice;
mod proof;
