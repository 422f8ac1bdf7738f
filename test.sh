#!/usr/bin/env bash
# Runs the Rust and the Python tests. The Python ones get an environment of their own in target/.
set -euo pipefail
cd "$(dirname "$0")"

# An alarm outlives `exec`, and ends a test program that hangs.
alarm='import os, signal, sys; signal.alarm(900); os.execv(sys.argv[1], sys.argv[1:])'
runner=(--config "target.'cfg(unix)'.runner = ['python3', '-c', '$alarm']")
cargo test --locked --workspace "${runner[@]}"
cargo test --locked --package game-rules --features native --tests "${runner[@]}"

export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
[ -x target/venv/bin/pip ] || python3 -m venv target/venv
source target/venv/bin/activate
pip install --quiet --requirement python/requirements-dev.txt
maturin develop --manifest-path python/Cargo.toml
pytest python --doctest-modules
