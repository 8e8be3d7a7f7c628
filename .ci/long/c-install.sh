#!/usr/bin/env bash
# Follows the manual's install on a fresh clone, deletes the clone, and filters pairs with what is left.
# Then times that library against the crate.
set -euo pipefail
source .ci/lib.sh
apt_install cmake make g++ gfortran pkg-config python3

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet . "$work/clone"

# The page's first shell block installs to $prefix and sets the search paths.
install=$(awk '/^```sh$/ { inside = 1; next } inside && /^```$/ { exit } inside' docs/c.md |
  sed "s|^prefix=.*|prefix=$work/prefix|")
grep -q "^prefix=$work" <<<"$install"
checkout=$PWD
cd "$work/clone"
unset CARGO_TARGET_DIR
eval "$install"
cd "$checkout"
rm -rf "$work/clone"

python3 bindings/c/tests/manual.py docs/c.md docs/fortran.md
benches/c/run.sh "$(bash traces/unpack.sh)"/*/
