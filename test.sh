#!/usr/bin/env bash
# Runs the Rust and the Python tests. The Python ones get an environment of their own in target/.
set -euo pipefail
cd "$(dirname "$0")"

cargo test --locked --workspace

export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
[ -x target/venv/bin/pip ] || python3 -m venv target/venv
source target/venv/bin/activate
pip install --quiet --requirement python/requirements-dev.txt
maturin develop --manifest-path python/Cargo.toml
pytest python --doctest-modules
