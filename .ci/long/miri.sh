#!/usr/bin/env bash
# A sample of the exactness tests under Miri, on the backends that it can run.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh
rustup +nightly component add miri rust-src

export CARGO_TARGET_DIR=$TARGET/miri
cargo +nightly miri test --quiet --package pairsieve --no-default-features --test miri
