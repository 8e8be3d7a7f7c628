#!/usr/bin/env bash
# Filters each engine's recorded trace on every backend, and compares with the engine's own verdicts.
set -euo pipefail
source .ci/lib.sh
apt_install python3-numpy xz-utils

traces=$(bash traces/unpack.sh)
build_workspace
/usr/bin/python3 .ci/traces.py "${CARGO_TARGET_DIR:-target}/debug/pairsieve" pairs 1 \
  "$traces"/{box2d-tanks,box2d3-wide,bullet-granular,matter-ragdolls}
