#!/usr/bin/env bash
# The workspace's tests with all of their generated cases, and their slow tests.
set -euo pipefail

PAIRSIEVE_EFFORT=100 cargo test --workspace --test exact
cargo test --workspace --test exact -- --ignored
cargo test --workspace --test program -- --ignored
