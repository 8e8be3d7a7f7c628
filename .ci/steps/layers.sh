#!/usr/bin/env bash
# The constants of `pairsieve layers` compile and hold the right values in C, C++ and JavaScript,
# and `pairsieve check` finds the traces sound.
set -euo pipefail
source .ci/lib.sh
apt_install gcc g++ xz-utils
command -v node >/dev/null || apt_install nodejs

build_workspace
pairsieve=${CARGO_TARGET_DIR:-target}/debug/pairsieve
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The awkward names, then layers that hit only themselves, up to the top bit of a field.
fill_up_to() {
  local awkward=cli/tests/samples/awkward-layers.toml layer
  cat "$awkward"
  for ((layer = $(grep -c ' = \[' "$awkward"); layer < $1; layer++)); do
    echo "filler$layer = [\"filler$layer\", \"fn\"]"
  done
}

for case in matter:32 mujoco:32 box2d3:64; do
  engine=${case%:*}
  fill_up_to "${case#*:}" >"$work/layers.toml"
  layers() { "$pairsieve" layers "$work/layers.toml" --engine "$engine" --format "$1"; }
  layers json | sed -nE 's/.*"category": (-?[0-9]+), "mask": (-?[0-9]+),.*/\1\n\2/p' >"$work/expected"
  (($(wc -l <"$work/expected") == 2 * ${case#*:}))

  layers c >"$work/layers.h"
  names=$(awk '/^#define/ { print $2 }' "$work/layers.h")
  {
    printf '#include <stdio.h>\n#include "layers.h"\n#include "layers.h"\nint main(void) {\n'
    for name in $names; do
      echo "  printf(\"%.0Lf\\n\", (long double)$name);"
    done
    printf '  return 0;\n}\n'
  } >"$work/main.c"
  for compiler in "gcc -std=c99" "g++ -std=c++11 -x c++"; do
    $compiler -Wall -Wextra -pedantic -Werror -o "$work/main" "$work/main.c"
    "$work/main" | diff "$work/expected" -
  done

  layers js >"$work/layers.mjs"
  {
    echo 'import * as layers from "./layers.mjs";'
    for name in $names; do
      # `&` throws if numbers and BigInts are mixed.
      echo "layers.$name & layers.LAYER_FN_MASK; console.log(String(layers.$name));"
    done
  } >"$work/main.mjs"
  node "$work/main.mjs" | diff "$work/expected" -
  echo "constants for $engine: C, C++ and JavaScript agree"
done

traces=$(bash traces/unpack.sh)
for case in matter-ragdolls:matter box2d-tanks:box2d2 box2d3-wide:box2d3 bullet-granular:bullet; do
  filters=$traces/${case%:*}/filters.csv
  "$pairsieve" check "$filters" >/dev/null
  "$pairsieve" check "$filters" --engine "${case#*:}" >/dev/null
done
