#!/usr/bin/env bash
# Has other people's readers read the exports, and Opentrons' simulator run the example protocol.
source .ci/tools.sh
need_packages graphviz

# Opentrons pins its dependencies tightly, so it has an environment of its own. Later releases have no OT-2.
need_python opentrons opentrons==8.8.2 mypy==2.5.0
mypy --strict --cache-dir target/mypy --follow-imports silent examples/opentrons_protocol.py
OPENTRONS_PYTHON=$(command -v python)
export OPENTRONS_PYTHON

need_python exports dioscuri==0.2.2 jsonschema==4.26.0 kithairon==0.4.1 openpyxl==3.1.5 xgi==0.10.2 ruff==0.17.9
ruff format --check --no-cache --line-length 120 examples tests/outside benches/*.py
ruff check --no-cache --isolated --line-length 120 --target-version py311 --select E,F,I,B,UP,ANN examples tests/outside benches/*.py

# No package ships the HIF schema. It is schemas/hif_schema_v0.1.0.json in the repository pszufe/HIF-standard.
if [[ -z ${HIF_SCHEMA:-} ]]; then
    echo "WARNING: THE HIF EXPORT IS NOT CHECKED AGAINST ITS SCHEMA. Set HIF_SCHEMA to the schema's path." >&2
fi

need_binary
start_server "$PWD/target/debug/hyperprobe"
python -B tests/outside/exports.py --verbose
