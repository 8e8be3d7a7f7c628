#!/usr/bin/env bash
# mutants.sh [CARGO-MUTANTS OPTION...]: plants faults in the rule, the keys and the kernel, and fails if the
# tests miss one. The survivors are listed in target/mutants.out/missed.txt.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh
cargo_tool cargo-mutants 27.1.0
command -v cargo-nextest >/dev/null || cargo_tool cargo-nextest 0.9.143

# Each job builds in a copy of its own.
unset CARGO_TARGET_DIR
mkdir -p "$TARGET"
export CARGO_PROFILE_DEV_DEBUG=false RUST_BACKTRACE=0

options=(--package pairsieve --file 'src/rule/**' --file 'src/keys/**' --file 'src/kernel/**' "$@")
# A fault in code that this CPU cannot run would always survive.
grep -qw avx512bw /proc/cpuinfo || options+=(--exclude '*avx512*')

# nextest stops at the first failure, and survives a test that crashes.
mutants() {
  cargo mutants "${options[@]}" --output "$TARGET" --jobs "$(nproc)" --gitignore true --cap-lints true \
    --test-tool nextest --cargo-arg=--test=exact --cargo-test-arg=--max-fail=1:immediate "$@"
}

# Building is most of the time and most faults are gross, so a small unoptimised build goes first.
# Statuses 2 and 3 mean that some survived or timed out.
PAIRSIEVE_FEW_LAYOUTS=1 PAIRSIEVE_EFFORT=3 mutants --cargo-arg=--config=profile.dev.package.pairsieve.opt-level=0 ||
  [[ $? == [23] ]]

# A fault that makes a test hang has been found, too.
cat "$TARGET/mutants.out/timeout.txt" >>"$TARGET/mutants.out/caught.txt"
mutants --iterate || [[ $? == 3 && ! -s $TARGET/mutants.out/missed.txt ]]
