//! The lattice, the evidence and `guided`, against brute force.

#[path = "../paper/reference.rs"]
mod reference;

mod evidence;
mod guided;
mod history;
mod knowledge;
mod lattice;
mod one_round;
mod proof;
