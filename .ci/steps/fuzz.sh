#!/usr/bin/env bash
# Lints the fuzz targets and runs each briefly. They are built unoptimised, as the build is most of the time.
set -euo pipefail

for crate in fuzz cli/fuzz; do
  cargo clippy --quiet --manifest-path "$crate/Cargo.toml" --target-dir "${CARGO_TARGET_DIR:-target}" -- -D warnings
done
CARGO_PROFILE_DEV_DEBUG=line-tables-only bash .ci/fuzz.sh 8 --dev
