#!/usr/bin/env bash
# fuzz.sh SECONDS [CARGO-FUZZ OPTION...]: runs every fuzz target for that long under AddressSanitizer.
# A finding is saved under the crate's artifacts/.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh
apt_install g++
cargo_tool cargo-fuzz 0.13.2

seconds=$1
shift
export CARGO_TARGET_DIR=$TARGET/fuzz

# fuzz CRATE TARGET [CARGO-FUZZ OPTION...]
fuzz() {
  local crate=$1 target=$2 log seeds=()
  shift 2
  log=$CARGO_TARGET_DIR/$target.log
  mkdir -p "$crate/corpus/$target"
  [[ ! -d $crate/seeds/$target ]] || seeds=("$crate/seeds/$target")
  [[ $crate != cli/* ]] || seeds+=(cli/tests/{cases,samples})
  if ! cargo +nightly fuzz run --fuzz-dir "$crate" "$@" "$target" "$crate/corpus/$target" "${seeds[@]}" \
    -- -max_total_time="$seconds" -timeout=60 -len_control=20 >"$log" 2>&1; then
    tail -n 80 "$log"
    return 1
  fi
  echo "$target: $(grep '^Done' "$log")"
}
export -f fuzz
export seconds

# Tracing comparisons finds a parser's keywords. In the kernel it would only slow each run.
runs=()
for crate in "fuzz --no-trace-compares" cli/fuzz; do
  read -r crate option <<<"$crate"
  cargo +nightly fuzz build --fuzz-dir "$crate" ${option:+"$option"} "$@"
  targets=$(cargo +nightly fuzz list --fuzz-dir "$crate" | grep .)
  for target in $targets; do
    runs+=("$crate $target $option $*")
  done
done
printf '%s\n' "${runs[@]}" | xargs -P "$(nproc)" -I RUN bash -c 'fuzz RUN'
