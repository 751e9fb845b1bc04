#!/usr/bin/env bash
# The tests that `cargo test` reports as ignored. Each starts a PostgreSQL cluster of its own.
source .ci/tools.sh
need_packages postgresql pgbouncer

cargo test --locked --test server -- --ignored
