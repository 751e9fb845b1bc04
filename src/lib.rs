//! Learns a hidden hypergraph from yes-or-no experiments on pools of items.
//!
//! `docs/architecture.md` describes the layers. Each module uses only those listed before it.

pub mod lattice;

pub mod evidence;

pub mod strategy;

pub mod simulation;

pub mod session;

pub mod planner;

pub mod formats;

pub mod api;

pub mod store;

pub mod service;

pub mod http;

pub mod cli;
