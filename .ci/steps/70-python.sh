#!/usr/bin/env bash
# Builds the wheel, and uses it from a fresh environment outside the checkout, with no Rust on the PATH.
source .ci/tools.sh
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

need_python wheel 'maturin>=1.9,<2' ruff==0.17.9 mypy==2.5.0 pandas-stubs types-tqdm urllib3
ruff format --check --no-cache python
ruff check --no-cache python
MYPYPATH=python mypy --strict --cache-dir target/mypy --disable-error-code import-untyped --ignore-missing-imports \
    python/hyperprobe examples/synthetic_lethals.py
# An unoptimised build, which shares most dependencies with the tests.
CARGO_PROFILE_DEV_OPT_LEVEL=0 maturin build --profile dev --out "$scratch"

cd "$scratch" || exit
python3 -m venv fresh
export PATH=$scratch/fresh/bin:/usr/bin:/bin TMPDIR=$scratch PYTHONDONTWRITEBYTECODE=1
pip install --quiet --disable-pip-version-check ./*.whl
# The README's first lines of Python.
fence='```'
sed -n "/^${fence}python/,/^$fence\$/{/$fence/!p}" "$root/README.md" | python | grep -Fx "[('HCl', 'bleach')]"
[[ $(hyperprobe --version) == "$(python -m hyperprobe --version)" ]]

pip install --quiet --disable-pip-version-check pytest pandas cobra
pytest --quiet -p no:cacheprovider "$root/python/tests"
python "$root/examples/synthetic_lethals.py" | tail -n 1

