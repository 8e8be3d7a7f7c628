#!/usr/bin/env bash
# Passes more than 2^32 pairs through single calls.
set -euo pipefail

cargo test --release --package pairsieve --test huge -- --ignored --exact nothing_is_cut_to_32_bits |
  awk '{ print } / 1 passed/ { ran = 1 } END { exit !ran }'
