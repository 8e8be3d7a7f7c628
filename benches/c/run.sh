#!/usr/bin/env bash
# run.sh TRACE...: times the C library that pkg-config finds against the crate in this checkout.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# shellcheck disable=SC2046
cc -std=c99 -O2 -Wall -Wextra -Werror -shared -fPIC "$here/caller.c" -o "$work/caller.so" \
  $(pkg-config --cflags --libs pairsieve) -Wl,-rpath,"$(pkg-config --variable=libdir pairsieve)"
cargo run --quiet --release --manifest-path "$here/../Cargo.toml" --bin c-caller -- "$work/caller.so" "$@"
