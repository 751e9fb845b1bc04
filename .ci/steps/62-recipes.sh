#!/usr/bin/env bash
# Runs the recipes in docs/cli.md as they are written, on small projects with known faults.
source .ci/tools.sh
need_packages jq gcc
need_python recipes pytest
need_binary
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

cat >test_app.py <<'END'
state = set()
def test_a(): pass
def test_pollutes(): state.add("cache")
def test_fails_by_itself(): assert False
def test_b(): pass
def test_victim(): assert not state
END
mkdir src
printf '%s\n' '[package]' 'name = "app"' 'edition = "2024"' '[features]' {json,openssl,rustls,zip}' = []' >Cargo.toml
echo '#[cfg(all(feature = "openssl", feature = "rustls"))] compile_error!("choose one");' >src/lib.rs
echo 'long long count;' >app.c

fence='```'
sed -n "/^### Recipes/,/^## /{/^${fence}sh/,/^$fence\$/{/$fence/!p}}" "$root/docs/cli.md" >recipes.sh
PATH=$root/target/debug:$PATH XDG_DATA_HOME=$scratch env -u HYPERPROBE_URL -u CARGO_TARGET_DIR bash -e recipes.sh | tee found
diff <(sed -n 's/^  //p' found | sed 's/  (.*//') - <<'END'
test_app.py::test_pollutes
openssl + rustls
-std=c89 + -pedantic-errors
END
