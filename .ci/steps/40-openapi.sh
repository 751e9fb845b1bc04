#!/usr/bin/env bash
# Holds the server against openapi.yaml, with a generated client and with Schemathesis.
source .ci/tools.sh
need_packages curl
need_python openapi schemathesis==4.32.5 openapi-python-client==0.29.1 ruff==0.17.9 mypy==2.5.0
need_binary
start_server "$PWD/target/debug/hyperprobe"
root=$PWD
cd "$scratch" || exit

client=$root/tests/openapi/generated_client.py
openapi-python-client generate --path "$root/openapi.yaml" --meta none --output-path hyperprobe_client >generator.log
ruff format --check --no-cache --line-length 120 "$client"
ruff check --no-cache --isolated --line-length 120 --select E,F,B,UP,ANN "$client"
mypy --strict --follow-imports silent "$client"
PYTHONPATH=. python "$client"

authorization="Authorization: Bearer $HYPERPROBE_ADMIN_TOKEN"
checks=not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance
checks+=,response_schema_conformance,unsupported_method,use_after_free,ignored_auth
# The event stream never ends, so Schemathesis cannot read it.
run=(run "$root/openapi.yaml" --url "$HYPERPROBE_URL" --header "$authorization" --checks "$checks"
    --exclude-operation-id stream_events --seed 1 --suppress-health-check all --warnings off)
schemathesis "${run[@]}" --max-examples 30

# Then on one session that is under way, and stays so.
SESSION=$(curl -fsS "$HYPERPROBE_URL/sessions" -H "$authorization" -d '{"items": 30, "max_edge_size": 2, "plate": {"wells": 96}}' |
    python -c 'import json, sys; print(json.load(sys.stdin)["id"])')
SESSION=$SESSION schemathesis --config-file "$root/tests/openapi/schemathesis.toml" "${run[@]}" --max-examples 30 \
    --phases coverage,fuzzing --include-path-regex '^/sessions/\{id\}' --exclude-operation-id cancel_session
