#!/usr/bin/env bash
# Runs the Rust and the Python tests. The Python ones get an environment of their own in target/.
set -euo pipefail
cd "$(dirname "$0")"

# An alarm outlives `exec`, and ends a test program that hangs.
alarm='import os, signal, sys; signal.alarm(900); os.execv(sys.argv[1], sys.argv[1:])'
runner=(--config "target.'cfg(unix)'.runner = ['python3', '-c', '$alarm']")
# The binding turns the feature `native` on for the whole workspace, so the rules also run without it.
cargo test --locked --workspace "${runner[@]}"
cargo test --locked --package game-rules --tests "${runner[@]}"

[ -x target/venv/bin/pip ] || python3 -m venv target/venv
source target/venv/bin/activate
pip install --quiet --requirement python/requirements-dev.txt
maturin develop --manifest-path python/Cargo.toml --features as-tested
pytest python --doctest-modules
