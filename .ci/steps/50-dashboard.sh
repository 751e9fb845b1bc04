#!/usr/bin/env bash
# Lints and type-checks the dashboard, and drives it in headless Chromium.
source .ci/tools.sh
need_packages chromium shellcheck
need_binary
cd dashboard || exit
npm ci --engine-strict --no-audit --no-fund --ignore-scripts

shellcheck tools/vendor.sh
tools/vendor.sh ../target/vendor
diff --recursive ../target/vendor src/vendor
npm run --silent prettier -- --check
npm run --silent lint
npm run --silent types
npm test
