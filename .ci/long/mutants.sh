#!/usr/bin/env bash
# mutants.sh [CARGO-MUTANTS OPTION...]: plants faults in the rule, the keys and the kernel. It fails if the
# tests miss one for which .ci/survivors.txt gives no reason. `--iterate` resumes from the last run.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh
cargo_tool cargo-mutants 27.1.0
command -v cargo-nextest >/dev/null || cargo_tool cargo-nextest 0.9.143

# Building is most of the time, so it is small and unoptimised, and in a copy without forced inlining.
unset CARGO_TARGET_DIR
export CARGO_INCREMENTAL=1 CARGO_PROFILE_DEV_DEBUG=false PAIRSIEVE_FEW_LAYOUTS=1 RUST_BACKTRACE=0
mkdir -p "$TARGET"
results=$TARGET/mutants.out
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git ls-files | xargs cp --parents --target-directory "$work"
find "$work/src" -name '*.rs' -exec sed -i 's/#\[inline(always)\]//' {} +

options=(--dir "$work" --package pairsieve --file 'src/rule/**' --file 'src/table/keys/**' --file 'src/table/view/**'
  --file 'src/kernel/**' --file 'src/arch/**' --exclude src/arch/hint.rs)
# A fault in code that this CPU cannot run would always survive.
grep -qw avx512bw /proc/cpuinfo || options+=(--exclude '*avx512*')
[[ $(uname -m) == aarch64 ]] || options+=(--exclude '*neon*')

# mutants EFFORT PROFILE TIMEOUT [OPTION...]
mutants() {
  PAIRSIEVE_EFFORT=$1 cargo mutants "${options[@]}" --timeout "$3" "${@:4}" \
    --output "$TARGET" --jobs "$(nproc)" --build-timeout 300 --test-tool nextest \
    --cargo-arg=--test=exact --cargo-arg=--config=profile.dev.package.pairsieve.opt-level=0 \
    --cargo-test-arg=--config-file=.ci/mutants.toml --cargo-test-arg=--profile="$2" ||
    [[ $? == [23] ]] # Some survived, or timed out.

  # A fault that makes a test hang has been found, too. The list leaves out line numbers, so it
  # names a fault once for each place in the function where it may survive.
  cat "$results/timeout.txt" >>"$results/caught.txt"
  awk -v settled="$results/caught.txt" '
    FILENAME == ARGV[1] { allowed[$0]++; next }
    { fault = $0; sub(/:[0-9]+:[0-9]+:/, ":", fault); found[fault]++; places[fault] = places[fault] $0 "\n" }
    END { for (fault in found) if (found[fault] <= allowed[fault]) printf "%s", places[fault] >>settled
                               else printf "%s", places[fault] }
  ' .ci/survivors.txt "$results/missed.txt" >"$results/unexplained.txt"
}

mapfile -t parts < <(printf '%s\n' "$@" | grep -vxE -e '--iterate|')
mutants 3 quick 40 "$@"
# With a byte shuffle, the portable backend takes the paths that SSE2 left out.
[[ $(uname -m) != x86_64 ]] || export RUSTFLAGS="-C target-feature=+ssse3"
[[ ! -s $results/unexplained.txt ]] || mutants 10 default 600 --iterate "${parts[@]}"
if sort "$results/unexplained.txt" | grep .; then
  echo "these faults need a test, or a reason in .ci/survivors.txt" >&2
  exit 1
fi
