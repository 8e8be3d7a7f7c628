#!/usr/bin/env bash
# The Rapier example keeps the pairs that Rapier keeps, and fails once anything is left out of its table.
set -euo pipefail
source .ci/examples.sh

crate=(--quiet --release --locked --package pairsieve-benches --features peers --bin rapier-example)
cargo run "${crate[@]}"

for omitted in masks modes bodies statics edits; do
  must_disagree cargo run "${crate[@]}" -- --omit "$omitted"
done
