#!/usr/bin/env bash
# fuzz.sh SECONDS [CARGO-FUZZ OPTION...]: runs every fuzz target for that long under AddressSanitizer.
# A finding is saved under fuzz/artifacts/.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh
apt_install g++
cargo_tool cargo-fuzz 0.13.2

seconds=$1
shift
export CARGO_TARGET_DIR=$TARGET/fuzz

# fuzz TARGET [CARGO-FUZZ OPTION...]
fuzz() {
  local target=$1 log=$CARGO_TARGET_DIR/$1.log seeds=()
  shift
  mkdir -p "fuzz/corpus/$target"
  [[ ! -d fuzz/seeds/$target ]] || seeds=("fuzz/seeds/$target" cli/tests/{cases,samples})
  if ! cargo +nightly fuzz run "$@" "$target" "fuzz/corpus/$target" "${seeds[@]}" \
    -- -max_total_time="$seconds" -timeout=60 -len_control=20 >"$log" 2>&1; then
    tail -n 80 "$log"
    return 1
  fi
  echo "$target: $(grep '^Done' "$log")"
}
export -f fuzz
export seconds

cargo +nightly fuzz build "$@"
cargo +nightly fuzz list | xargs -P "$(nproc)" -I TARGET bash -c "fuzz TARGET $*"
