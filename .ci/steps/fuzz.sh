#!/usr/bin/env bash
# Lints the fuzz targets and runs each briefly. They are built unoptimised, as the build is most of the time.
set -euo pipefail

cargo clippy --quiet --manifest-path fuzz/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}" -- -D warnings
CARGO_PROFILE_DEV_DEBUG=line-tables-only bash .ci/fuzz.sh 8 --dev
