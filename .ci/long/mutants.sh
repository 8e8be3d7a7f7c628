#!/usr/bin/env bash
# mutants.sh [AREA...] [CARGO-MUTANTS OPTION...]: plants faults in the `filter`, the `finder` and the `tracker`. It fails
# if the tests miss one for which .ci/survivors.txt gives no reason. `--iterate` resumes from the last run.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh
cargo_tool cargo-mutants 27.1.0
command -v cargo-nextest >/dev/null || cargo_tool cargo-nextest 0.9.143

areas=()
while [[ ${1:-} =~ ^(filter|finder|tracker)$ ]]; do areas+=("$1") && shift; done
((${#areas[@]})) || areas=(filter finder tracker)
mapfile -t choices < <(printf '%s\n' "$@" | grep -vxE -e '--iterate|')

# Building is most of the time, so it is small and unoptimised, and in a copy without forced inlining.
unset CARGO_TARGET_DIR
export CARGO_INCREMENTAL=1 CARGO_PROFILE_DEV_DEBUG=false RUST_BACKTRACE=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git ls-files | xargs cp --parents --target-directory "$work"
find "$work/src" -name '*.rs' -exec sed -i 's/#\[inline(always)\]//' {} +
runner=CARGO_TARGET_$(rustc --print host-tuple | tr a-z- A-Z_)_RUNNER

# choose PERCENT OPTION...: options that name a part of these faults, by a hash that no moved line changes. Those that
# have a reason in every place are left out, as each would run all the tests.
choose() {
  printf '%s\n' "${@:2}"
  cargo mutants --dir "$work" --package pairsieve --list "${@:2}" | python3 -c '
import collections, re, sys, zlib
reasons, places = collections.Counter(open(".ci/survivors.txt").read().splitlines()), collections.defaultdict(list)
for name in sys.stdin.read().splitlines():
    places[re.sub(r":\d+:\d+:", ":", name)].append(name)
for fault, names in places.items():
    if len(names) > reasons[fault] and zlib.crc32(fault.encode()) % 100 < int(sys.argv[1]):
        print(*("--re=^" + re.sub(r"[][\\.+*?()|{}^$]", r"\\\g<0>", name) + "$" for name in names), sep="\n")
' "$1"
}

# mutants EFFORT PROFILE CPU-SECONDS [OPTION...]: a test that hangs ends at a limit of CPU time, and not of the clock, so
# that a busy machine makes no fault seem found.
mutants() {
  local results=$TARGET/mutants/$area/mutants.out
  mkdir -p "$TARGET/mutants/$area"
  env PAIRSIEVE_EFFORT="$1" "$runner=prlimit --cpu=$3 --as=4000000000 --core=0" \
    cargo mutants --dir "$work" --package pairsieve "${faults[@]}" "${@:4}" \
    --output "$TARGET/mutants/$area" --jobs "$(nproc)" --timeout 3600 --build-timeout 3600 --test-tool nextest \
    --cargo-arg=--test=exact --cargo-arg=--config=profile.dev.package.pairsieve.opt-level=0 \
    --cargo-test-arg=--config-file=.ci/mutants.toml --cargo-test-arg=--profile="$2" ||
    [[ $? == 2 ]] # Some survived.

  # The list leaves out line numbers, so it names a fault once for each place in the function where it may survive.
  unexplained=$(awk -v settled="$results/caught.txt" '
    FILENAME == ARGV[1] { allowed[$0]++; next }
    { fault = $0; sub(/:[0-9]+:[0-9]+:/, ":", fault); found[fault]++; places[fault] = places[fault] $0 "\n" }
    END { for (fault in found) if (found[fault] <= allowed[fault]) printf "%s", places[fault] >>settled
                               else printf "%s", places[fault] }
  ' .ci/survivors.txt "$results/missed.txt" | sort)
}

status=0
for area in "${areas[@]}"; do
  case $area in
    finder) share=${PAIRSIEVE_MUTANTS:-8} files=(--file='src/find/**') ;;
    tracker) share=${PAIRSIEVE_MUTANTS:-8} files=(--file='src/track/**') ;;
    filter)
      share=100 files=(--file=src/{rule,table/keys,table/view,kernel,arch}/'**' --exclude src/arch/hint.rs)
      # A fault in code that this CPU cannot run would always survive.
      grep -qw avx512bw /proc/cpuinfo || files+=(--exclude '*avx512*')
      [[ $(uname -m) == aarch64 ]] || files+=(--exclude '*neon*')
      ;;
  esac
  chosen=$(choose "$share" "${files[@]}")
  mapfile -t faults <<<"$chosen"
  PAIRSIEVE_FEW_LAYOUTS=1 mutants 3 "$area" 15 "$@"
  # With a byte shuffle, the portable backend takes the paths that SSE2 left out.
  [[ $(uname -m) == x86_64 ]] && shuffle="-C target-feature=+ssse3"
  [[ -z $unexplained ]] || RUSTFLAGS=${shuffle:-} mutants 10 "$area-thorough" 300 --iterate "${choices[@]}"
  [[ -z $unexplained ]] || {
    printf '%s\nthese faults need a test, or a reason in .ci/survivors.txt\n' "$unexplained" >&2
    status=1
  }
done
exit $status
