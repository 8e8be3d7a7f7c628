#!/usr/bin/env bash
# Filters each engine's recorded trace into every form of result, and compares with the engine's own verdicts.
set -euo pipefail
source .ci/lib.sh
apt_install python3-numpy xz-utils

traces=$(bash traces/unpack.sh)
cargo build --quiet --release --package pairsieve-cli
/usr/bin/python3 .ci/traces.py "${CARGO_TARGET_DIR:-target}/release/pairsieve" pairs,mask,indices,count 1,3 \
  "$traces"/{box2d-tanks,box2d3-wide,bullet-granular,matter-ragdolls}
