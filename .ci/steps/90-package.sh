#!/usr/bin/env bash
# What `cargo package` ships must install, and then serve a whole session from outside the checkout.
source .ci/tools.sh
need_packages curl jq

cargo package --locked --no-verify --allow-dirty
unpacked=$(mktemp -d)
tar -xzf "$(find target/package -maxdepth 1 -name 'hyperprobe-*.crate' | sort -V | tail -1)" -C "$unpacked" --strip-components 1
# An unoptimised build, which shares most dependencies with the tests.
CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo install --locked --debug --force --path "$unpacked" \
    --root target/installed --target-dir target
rm -rf "$unpacked"
start_server "$PWD/target/installed/bin/hyperprobe"

call() { curl -fsS -H "Authorization: Bearer $HYPERPROBE_ADMIN_TOKEN" "$HYPERPROBE_URL$1" "${@:2}"; }
for page in / /docs/ /openapi.yaml; do call "$page" >/dev/null; done
state=$(call /sessions -d '{"items": 12, "max_edge_size": 2, "batch_size": 4}')
session=/sessions/$(jq -r .id <<<"$state")
while jq -e '.status == "running" or .status == "planning"' <<<"$state" >/dev/null; do
    answers=$(jq '{answers: [.queries[] | {query_id: .id, answer: (["2", "9"] - .items == [])}]}' <<<"$state")
    state=$(call "$session/answer" -d "$answers")
done
call "$session/hypergraph" | jq -e '.complete and [.edges[].items] == [["2", "9"]]'
