//! Starts the real binary and talks to it over HTTP.

#![allow(dead_code, reason = "each test program uses a part of the harness")]

mod client;
mod endless;
mod lab;
mod server;

#[allow(unused_imports, reason = "each test program uses a part of the harness")]
pub use {
    client::{Client, Reply},
    endless::endless_study,
    lab::Lab,
    server::{ADMIN_TOKEN, Server, hyperprobe},
};
