#!/usr/bin/env bash
# Formatting of every crate, clippy and rustdoc on the workspace, and the linters of scripts and workflows.
# A crate outside the workspace is linted by the step that builds it.
set -euo pipefail
source .ci/lib.sh

for manifest in {.,bindings/python,fuzz}/Cargo.toml; do
  cargo fmt --all --check --manifest-path $manifest
done
cargo clippy --workspace --all-features --all-targets --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps -p pairsieve

conda_env linters actionlint shellcheck
PATH=$TOOLS/linters/bin:$PATH
actionlint .github/workflows/*.yml
git ls-files '*.sh' .ci/{run,full} | xargs shellcheck --shell bash --external-sources --severity warning
