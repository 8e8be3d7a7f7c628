#!/bin/bash
# Measures everything in docs/results, and rebuilds the tables and charts from it. Run it on an idle machine.
#
#   benches/record.sh [--quick] [STEP]...
#
# PAIRSIEVE_TRACES names other traces. --quick tests this script: it measures a few workloads of each step,
# and writes to a copy of the pages in target/record.
#
# The steps, all by default:
#   build                                             the program and the peers
#   score, find, find-peers, find-python              the score and the finder, into docs/results/STEP.json
#   lists                                             neighbour lists and spheres, likewise; it builds what it needs
#   track, track-peers                                the tracker, likewise; each builds what it needs
#   main, extremes, sweeps, engines, layouts, peers   the filter, likewise
#   tables                                            docs/performance.md, its charts and the README's headline
set -euo pipefail
traces=$(realpath -m "${PAIRSIEVE_TRACES:-$(bash "$(dirname "$0")/../traces/unpack.sh")}")
script=$(realpath "$0")
cd "$(dirname "$script")/.."

target=${CARGO_TARGET_DIR:-target}
program=$target/release/pairsieve
folders=("$traces"/*/)
root=. quick=
case ${1:-} in
  -h | --help) sed -n '2,15s/^# \?//p' "$script"; exit ;;
  --quick)
    shift
    root=$target/record quick=--quick folders=("${folders[@]:1:2}")
    mkdir -p "$root/docs/results"
    cp --parents README.md docs/performance.md "$root"
    ;;
esac
[[ -d ${folders[0]:-} ]] || { echo "error: $traces lacks the traces; set PAIRSIEVE_TRACES" >&2; exit 2; }
(($#)) || set -- build score find find-peers find-python lists track track-peers main extremes sweeps engines layouts peers tables

# bench PATTERN QUICK_PATTERN [OPTION]...
bench() {
  local only=$1
  [[ -z $quick ]] || only=$2
  "$program" bench "${folders[@]/#/--trace=}" --json "$result" $quick --only "$only" "${@:3}"
}
selected() { "$program" info --json | python3 -c 'import json, sys; print(json.load(sys.stdin)["selected"])'; }
# Names the CPU in a result from Python, in the program's own words.
add_cpu() {
  local sample=$target/cpu.json
  "$program" bench --quick --only '^find/pile/100$' --json "$sample" >/dev/null
  python3 - "$sample" "$result" <<'PYTHON'
import json, pathlib, sys
sample, result = map(pathlib.Path, sys.argv[1:])
run = json.loads(sample.read_text())
result.write_text(json.dumps({"cpu": run["machine"]["cpu"], "selected": run["selected"], **json.loads(result.read_text())}) + "\n")
PYTHON
}

for step; do
  result=$root/docs/results/$step.json start=$SECONDS
  case $step in
    build)
      cargo build --release -p pairsieve-cli
      benches/peers/run.sh install
      ;;
    find) bench '^find/' '^find/(pile/|worlds)' ;;
    find-peers) benches/peers/run.sh find "$result" ${quick:+pile bullets} ;;
    find-python)
      benches/peers/run.sh neighbors "$result" ${quick:+--points 5000}
      add_cpu
      ;;
    lists) cargo run --release -p pairsieve-benches --features lists --bin list-peers -- "$result" ${quick:+/1000} ;;
    track)
      cargo build --release -p pairsieve-cli
      bench '^track/' '^track/pile/5000/'
      ;;
    track-peers)
      cargo run --release -p pairsieve-benches --features parry --bin track-peers -- "$result" ${quick:+pile/5000/ pile/200000/1}
      ;;
    score) bench '^score/' '^score/' ;;
    main)
      calls='pairs|mask|threads|view'
      bench "^(trace|scene)/[^/]+/($calls)$|^scene/[^/]+/(positions|count|retain|set)$" "^trace/[^/]+/($calls)$"
      ;;
    extremes) bench '^(extreme|worlds|layers)/|/polymers' '^layers/' --backend "$(selected)" ;;
    sweeps) bench '^sweep/' '^sweep/(batch/(16|4096|262144)|kept/(1|50))$' ;;
    engines) bench '^trace/.*/engine/' '^trace/.*/engine/rapier' --backend "$(selected)" ;;
    layouts) bench '/layout/|^tables/' '^trace/.*/layout/offsets|^tables/worlds/' --backend "$(selected)" ;;
    peers)
      benches/peers/run.sh measure --json "$result" "${folders[@]}"
      add_cpu
      ;;
    tables) python3 benches/tables.py "$root" ;;
    *) echo "error: no step is named $step" >&2; exit 2 ;;
  esac
  echo "--- $step took $((SECONDS - start)) s"
done
