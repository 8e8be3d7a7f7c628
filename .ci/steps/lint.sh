#!/usr/bin/env bash
# Formatting of every crate, clippy and rustdoc, and the linters of scripts and workflows.
# Each binding's own language is linted by its step.
set -euo pipefail
source .ci/lib.sh

for manifest in {.,bindings/python,fuzz}/Cargo.toml; do
  cargo fmt --all --check --manifest-path $manifest
done
cargo clippy --workspace --all-features --all-targets --locked -- -D warnings
cargo clippy --manifest-path fuzz/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}" -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps -p pairsieve

conda_env linters actionlint shellcheck
PATH=$TOOLS/linters/bin:$PATH
actionlint .github/workflows/*.yml
git ls-files '*.sh' .ci/{run,full} | xargs shellcheck --shell bash --external-sources --severity warning
