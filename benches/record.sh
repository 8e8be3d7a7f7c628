#!/bin/bash
# Measures everything in docs/results. Run it on an idle machine, from anywhere.
#
#   benches/record.sh TRACES_DIR [STEP]...
#
# The steps, all by default. Each but the first writes docs/results/STEP.json, and compiles nothing.
#   build                                             the program and the peers
#   find, find-peers, find-python                     the finder
#   main, extremes, sweeps, engines, layouts, peers   the filter
set -euo pipefail
(($#)) || { sed -n '2,9s/^# \?//p' "$0"; exit 2; }
folders=("$(realpath "$1")"/*/)
steps=("${@:2}")
((${#steps[@]})) || steps=(build find find-peers find-python main extremes sweeps engines layouts peers)
cd "$(dirname "$0")/.."

program=${CARGO_TARGET_DIR:-target}/release/pairsieve
bench() { "$program" bench "${folders[@]/#/--trace=}" --json "$result" "$@"; }
selected() { "$program" info --json | python3 -c 'import json, sys; print(json.load(sys.stdin)["selected"])'; }

for step in "${steps[@]}"; do
  result=docs/results/$step.json start=$SECONDS
  case $step in
    build)
      cargo build --release -p pairsieve-cli
      benches/peers/run.sh install
      ;;
    find) bench --only '^find/' ;;
    find-peers) benches/peers/run.sh find "$result" ;;
    find-python) benches/peers/run.sh neighbors "$result" ;;
    main) bench --only '^(trace|scene)/[^/]+/(pairs|mask|threads|view)$|^scene/[^/]+/(positions|count|retain|set)$' ;;
    extremes) bench --only '^(extreme|worlds|layers)/|/polymers' --backend "$(selected)" ;;
    sweeps) bench --only '^sweep/' ;;
    engines) bench --only '^trace/.*/engine/' --backend "$(selected)" ;;
    layouts) bench --only /layout/ --backend "$(selected)" ;;
    peers) benches/peers/run.sh measure --json "$result" "${folders[@]}" ;;
    *) echo "error: no step is named $step" >&2; exit 2 ;;
  esac
  echo "--- $step took $((SECONDS - start)) s"
done
