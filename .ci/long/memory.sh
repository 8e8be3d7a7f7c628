#!/usr/bin/env bash
# The program's peak memory is under 256 MiB and the same for 100M pairs as for 10M, in each way of reading
# pairs, and an endless table of shapes is refused.
set -euo pipefail
source .ci/lib.sh
apt_install time

cargo build --quiet --release --package pairsieve-cli
pairsieve=$(realpath "${CARGO_TARGET_DIR:-target}/release/pairsieve")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
printf 'category,mask,group\n1,1,0\n' >filters.csv

# array SHAPE PAIRS: a sparse file of int64 pairs that are all 0,0, and so all kept.
array() {
  printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '<i8', 'fortran_order': False, 'shape': $1}" >pairs.npy
  truncate --size $((128 + 16 * $2)) pairs.npy
}

# peak PAIRS ARGUMENT...: the peak resident memory of a run, in KiB.
peak() {
  command time -f %M -o peak "$pairsieve" filter filters.csv "${@:2}" >/dev/null 2>summary
  grep -q "$1 in, $1 kept" summary && cat peak
}

text_to_text() { peak "$1" <(yes 0,0 | head -n "$1"); }
rows_to_array() { array "($1, 2)" "$1" && peak "$1" pairs.npy -o kept.npy; }
piped_columns_to_mask() { array "(2, $1)" "$1" && peak "$1" - --emit mask --verify --breakdown <pairs.npy; }

for run in text_to_text rows_to_array piped_columns_to_mask; do
  short=$($run 10000000) || { cat summary && exit 1; }
  long=$($run 100000000) || { cat summary && exit 1; }
  echo "$run: $short KiB for 10M pairs, $long KiB for 100M"
  ((long < 256 * 1024 && long < short + 2048))
done

"$pairsieve" check <(echo category && yes 1) 2>summary && exit 1
grep "past the limit of 30000000 shapes" summary
