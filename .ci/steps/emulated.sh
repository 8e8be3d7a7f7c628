#!/usr/bin/env bash
# emulated.sh [old-x86|avx512|neon]...: the exactness tests on CPUs that this machine may not be.
# Each run states which backends the CPU must have. PAIRSIEVE_EFFORT asks for more cases.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh

# exact EFFORT [CARGO OPTION...] [-- TEST OPTION...]: with --workspace, it reuses the build of the test command.
exact() {
  local effort=${PAIRSIEVE_EFFORT:-$1}
  shift
  PAIRSIEVE_EFFORT=$effort cargo test --quiet --locked --test exact "$@"
}

# Tests of bookkeeping, which is the same code on every CPU.
NOT_KERNEL=(--skip churn:: --skip breakdown:: --skip resources:: --skip tables:: --skip find::scale::
  --skip track::cost:: --skip worlds_in_order)

# SSE2 alone, and AVX without AVX2. An instruction that the CPU lacks stops the test.
old-x86() {
  apt_install qemu-user
  export PAIRSIEVE_EXPECT_BACKENDS=scalar,portable
  CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu qemu64" exact 3 --workspace -- "${NOT_KERNEL[@]}"
  CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu SandyBridge,check=off" exact 3 --workspace -- cases:: errors:: default_backend
}

avx512() {
  export PAIRSIEVE_EXPECT_BACKENDS=scalar,portable,avx2,avx512 PAIRSIEVE_ONLY_BACKENDS=avx512
  if grep -qw avx512bw /proc/cpuinfo; then
    # The test command has run the rest on it.
    exact 10 --workspace -- cases:: default_backend
  else
    # Bochs is too slow for the tests that have no small form.
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="bash $PWD/.ci/bochs.sh" exact 2 --workspace -- "${NOT_KERNEL[@]}" \
      --skip threads:: --skip flooded --skip one_edit_at_a_time --skip past_16_bits \
      --skip long_neighbor --skip just_overflow --skip a_removed_shape
  fi
}

# This is also the run on the minimum Rust version.
neon() {
  apt_install qemu-user
  use_oldest_rust
  export PAIRSIEVE_EXPECT_BACKENDS=scalar,portable,neon
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" exact 5 --package pairsieve --target $ARM -- "${NOT_KERNEL[@]}"
}

# On ARM, the tests themselves run NEON.
[[ $(uname -m) == x86_64 ]] || exit 0
(($#)) || set -- old-x86 avx512 neon
for cpu; do
  echo "--- $cpu (at $SECONDS s)"
  ("$cpu")
done
