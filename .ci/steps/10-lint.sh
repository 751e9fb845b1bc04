#!/usr/bin/env bash
source .ci/tools.sh
need_packages shellcheck

cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --lib
shellcheck --external-sources .ci/run .ci/tools.sh .ci/steps/*.sh
