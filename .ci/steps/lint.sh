#!/usr/bin/env bash
# Formatting of every crate, and clippy and rustdoc on the workspace.
# A crate outside the workspace is linted by the step that builds it.
set -euo pipefail

git ls-files '*Cargo.toml' | xargs -n 1 cargo fmt --check --manifest-path
cargo clippy --workspace --all-targets --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps -p pairsieve
