#!/usr/bin/env bash
# Runs each fuzz target for ten minutes, or for FUZZ_SECONDS.
set -euo pipefail

bash .ci/fuzz.sh "${FUZZ_SECONDS:-600}" --codegen-units 16
