#!/usr/bin/env bash
# Times halo under Open MPI for each RANKSxTHREADS, with a core for every thread, and prints the medians.
set -euo pipefail

if (($# < 3)); then
  echo "Usage: $0 HALO PAIRS RANKSxTHREADS...    such as: $0 build/mpi/halo 20M 1x1 2x1 1x2" >&2
  exit 2
fi
halo=$1 pairs=$2 rounds=7
shift 2

# The settings take turns, so that a slow spell of the machine falls on all of them.
declare -A timings
for ((round = 0; round < rounds; round++)); do
  for setting; do
    ranks=${setting%x*} threads=${setting#*x}
    if ! output=$(mpirun -n "$ranks" --map-by "slot:PE=$threads" --bind-to core \
      "$halo" --pairs "$pairs" --threads "$threads" --no-check --timings 2>&1 </dev/null); then
      echo "$setting: $output" >&2
      exit 1
    fi
    timings[$setting]+=$output$'\n'
  done
done

# median SETTING STAGE COLUMN
median() {
  awk -v stage="$2" -v column="$3" '$1 == stage { print $column }' <<<"${timings[$1]}" |
    sort -n | sed -n "$((rounds / 2 + 1))p" | grep .
}

echo '| Ranks | Threads per rank | Ghosts, ms | Table, ms | Search, ms | Peak MB per rank |'
echo '| ---: | ---: | ---: | ---: | ---: | ---: |'
for setting; do
  row="| ${setting%x*} | ${setting#*x} |"
  for stage in ghosts table search; do
    row+=" $(median "$setting" $stage 2) |"
  done
  row+=" $(median "$setting" search 3) |"
  echo "$row"
done
