#!/usr/bin/env bash
# Passes more pairs through single calls than 32 bits can count.
set -euo pipefail

cargo test --release --package pairsieve --test huge -- --ignored --test-threads=1 |
  awk '{ print } / 2 passed/ { ran = 1 } END { exit !ran }'
