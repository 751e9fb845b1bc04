#!/usr/bin/env bash
# Copies the view library from node_modules into the dashboard, with its licences. Run it after an upgrade.
set -euo pipefail
cd "$(dirname "$0")/.."
vendor=${1:-src/vendor}

# A browser cannot resolve a package's name, and the source maps are not served.
copy() {
    sed -e 's|from"preact"|from"./preact.js"|' -e '/^\/\/# sourceMappingURL=/d' "node_modules/$2" >"$vendor/$1.js"
    echo "$3" >"$vendor/$1.d.ts"
}

mkdir -p "$vendor"
copy preact preact/dist/preact.mjs 'export * from "preact";'
copy hooks preact/hooks/dist/hooks.mjs 'export * from "preact/hooks";'
copy htm htm/dist/htm.module.js 'export { default } from "htm";'
cp node_modules/preact/LICENSE "$vendor/LICENSE-preact.txt"
cp node_modules/htm/LICENSE "$vendor/LICENSE-htm.txt"
