#!/usr/bin/env bash
# Each way that a Rust user installs pairsieve filters pairs outside the checkout.
# It tests the last commit, with dependencies resolved afresh, as a user's would be.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet . "$work/repository"
git -C "$work/repository" checkout --quiet -B trial "$(git rev-parse HEAD)"
url=file://$work/repository
# Only compiled dependencies are shared with the checkout.
CARGO_TARGET_DIR=$(realpath "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
cd "$work"

# expect_kept TRIAL: standard input holds the kept pairs of the scene that every trial filters.
expect_kept() {
  diff <(printf '0,1\n0,2\n') -
  echo "$1 filters pairs"
}

# run_dependent NAME SOURCE...: runs a new crate that gets pairsieve by `cargo add pairsieve SOURCE...`.
run_dependent() (
  cargo new --quiet --vcs none "$1"
  cd "$1"
  cargo add --quiet pairsieve "${@:2}"
  cat >src/main.rs <<'RUST'
use pairsieve::{Filter, FilterTable, Sieve};

fn main() -> pairsieve::Result<()> {
    let filters = [Filter::new(1, 6, 0), Filter::new(2, 1, 0), Filter::new(4, 1, 0)];
    let table = FilterTable::from_filters(&filters)?;
    let mut pairs: Vec<[u32; 2]> = vec![[0, 1], [1, 2], [0, 2]];
    Sieve::parallel().retain(&table, &mut pairs)?;
    pairs.iter().for_each(|[a, b]| println!("{a},{b}"));
    Ok(())
}
RUST
  cargo run --quiet --release
)

run_dependent by-git --git "$url" | expect_kept "a crate that depends on the git URL"

# The dependent's build is the check that the archive is complete.
cargo package --quiet --no-verify --manifest-path repository/Cargo.toml --package pairsieve --target-dir packed
mkdir unpacked
tar -xzf packed/package/pairsieve-*.crate -C unpacked --strip-components 1
ls unpacked/{README.md,LICENSE-APACHE,LICENSE-MIT} >/dev/null
run_dependent by-package --path "$work/unpacked" | expect_kept "the packaged crate"

cargo publish --quiet --workspace --dry-run --locked --manifest-path repository/Cargo.toml

cargo install --quiet --git "$url" pairsieve-cli --root installed
rm -rf repository
printf 'category,mask,group\n1,6,0\n2,1,0\n4,1,0\n' >filters.csv
printf '0,1\n1,2\n0,2\n' | installed/bin/pairsieve filter filters.csv - --verify | expect_kept "cargo install --git"
