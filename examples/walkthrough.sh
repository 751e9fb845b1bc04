#!/usr/bin/env bash
# A whole study with curl and jq. With a server running: HYPERPROBE_TOKEN=… examples/walkthrough.sh
set -euo pipefail

api() {
    curl --silent --show-error --fail-with-body --header "Authorization: Bearer $HYPERPROBE_TOKEN" \
        "${HYPERPROBE_URL:-http://127.0.0.1:8080}$1" "${@:2}"
}

# 1. Start a session. The reply is its state, which holds the first query.
state=$(api /sessions --json '{"items": ["HCl", "bleach", "water", "ethanol", "NaCl"], "max_edge_size": 2}')
session=/sessions/$(jq -r .id <<<"$state")

# 2. Test each pool and post the answer. The reply is the next state. Here, HCl with bleach reacts.
while [[ $(jq -r .status <<<"$state") =~ running|planning ]]; do
    answers=$(jq '{answers: [.queries[] | {query_id: .id, answer: (["HCl", "bleach"] - .items == [])}]}' <<<"$state")
    jq -r '.queries[] | "query \(.id): \(.items | join(" + "))"' <<<"$state"
    state=$(api "$session/answer" --json "$answers")
done

# 3. Read the edges, each with the queries that prove it, and then as a formula.
api "$session/hypergraph" | jq -c '.edges[]'
api "$session/hypergraph?format=dnf"
