#!/usr/bin/env bash
# The library's other builds: for x86-64-v3, without default features, and on the minimum Rust version.
# The disassembly must show that the portable kernel holds vector instructions.
set -euo pipefail
source .ci/lib.sh
source .ci/rust-tools.sh
apt_install binutils

echo "--- portable on AVX2, without default features"
cargo clippy --quiet --locked --package pairsieve --no-default-features --all-targets -- -D warnings
grep -qw avx2 /proc/cpuinfo || {
  apt_install qemu-user
  export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu Haswell,check=off"
}
# Naming the target keeps the flag from the build scripts.
RUSTFLAGS="-C target-cpu=x86-64-v3" PAIRSIEVE_ONLY_BACKENDS=portable PAIRSIEVE_EFFORT=50 PAIRSIEVE_FEW_LAYOUTS=1 \
  cargo test --quiet --locked --package pairsieve --no-default-features --test exact --target x86_64-unknown-linux-gnu

echo "--- the minimum Rust version"
use_oldest_rust
cargo check --quiet --locked --package pairsieve --package pairsieve-cli

# portable_kernel_has TARGET OBJDUMP INSTRUCTION...
portable_kernel_has() {
  local target=$1 objdump=$2 code instruction count
  shift 2
  cargo build --quiet --locked --release --package pairsieve --no-default-features --target "$target"
  # The portable backend's loops are inlined into these. Those of AVX2 and AVX-512 are not.
  code=$("$objdump" --disassemble --demangle --no-show-raw-insn "$CARGO_TARGET_DIR/$target/release/libpairsieve.rlib" 2>/dev/null |
    awk '/^[0-9a-f]+ <.*>:$/ { inside = /::kernel::pipeline::/ } inside')
  for instruction; do
    count=$(grep -cE "\s$instruction" <<<"$code") || {
      echo "the portable kernel for $target has no $instruction" >&2
      return 1
    }
    echo "$target: $count x $instruction"
  done
}

echo "--- vector instructions in the portable kernel"
portable_kernel_has x86_64-unknown-linux-gnu objdump 'pcmpeq[bwd] .*xmm' 'pand .*xmm' 'pmovmskb .*xmm'
portable_kernel_has $ARM aarch64-linux-gnu-objdump 'cm(eq|tst)\sv' 'and\sv' 'tbl\sv'

echo "--- the library and the program for other systems"
# This needs a Cargo.lock that compiles no C, which is why that holds pest at 2.9.2.
others=(x86_64-pc-windows-msvc aarch64-apple-darwin)
conda_env rust-others rust=1.94.0 "${others[@]/#/rust-std-}"
for other in "${others[@]}"; do
  PATH=$TOOLS/rust-others/bin:$PATH cargo check --quiet --locked --package pairsieve --package pairsieve-cli --target "$other"
done
