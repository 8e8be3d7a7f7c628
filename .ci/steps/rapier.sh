#!/usr/bin/env bash
# The Rapier example keeps the pairs that Rapier keeps, and fails once anything is left out of its table.
set -euo pipefail
source .ci/examples.sh

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}
crate=(--quiet --release --locked --manifest-path examples/rapier/Cargo.toml)
cargo clippy "${crate[@]}" --all-targets -- -D warnings
# The benchmark's peers include this example's scene.
cargo clippy --quiet --release --locked --manifest-path benches/peers/rust/Cargo.toml -- -D warnings
cargo run "${crate[@]}"

for omitted in masks modes bodies statics edits; do
  must_disagree cargo run "${crate[@]}" -- --omit "$omitted"
done
