#!/bin/bash
# Measures everything in docs/results. Run it on an idle machine, from anywhere.
#
#   benches/record.sh TRACES_DIR [STEP]...
#
# The steps, all by default: build, main, extremes, sweeps, engines, layouts, x86-64-v3, peers.
set -euo pipefail
(($#)) || { sed -n '2,6s/^# \?//p' "$0"; exit 2; }
folders=("$(realpath "$1")"/*/)
steps=("${@:2}")
((${#steps[@]})) || steps=(build main extremes sweeps engines layouts x86-64-v3 peers)
cd "$(dirname "$0")/.."

program=target/release/pairsieve
bench() { "$program" bench "${folders[@]/#/--trace=}" --json "docs/results/$step.json" "$@"; }
selected() { "$program" info --json | python3 -c 'import json, sys; print(json.load(sys.stdin)["selected"])'; }

for step in "${steps[@]}"; do
  case $step in
    build)
      cargo build --release -p pairsieve-cli
      RUSTFLAGS="-C target-cpu=x86-64-v3" cargo build --release -p pairsieve-cli --target-dir target/x86-64-v3
      benches/peers/run.sh install
      ;;
    main) bench --only '^(trace|scene)/[^/]+/(pairs|mask|threads|set)$|^scene/[^/]+/(positions|count|retain)$' ;;
    extremes) bench --only '^(extreme|worlds|layers)/|/polymers' --backend "$(selected)" ;;
    sweeps) bench --only '^sweep/' ;;
    engines) bench --only '^trace/.*/engine/' --backend "$(selected)" ;;
    layouts) bench --only /layout/ --backend "$(selected)" ;;
    x86-64-v3) program=target/x86-64-v3/release/pairsieve bench --only '^trace/[^/]+/pairs$' ;;
    peers) benches/peers/run.sh measure --json docs/results/peers.json "${folders[@]}" ;;
    *) echo "error: no step is named $step" >&2; exit 2 ;;
  esac
done
