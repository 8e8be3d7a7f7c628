# The Rust toolchain and cargo tools that the safety checks need. Source it after lib.sh.

TARGET=$(realpath -m "${CARGO_TARGET_DIR:-target}")
ARM=aarch64-unknown-linux-gnu

# use_oldest_rust: puts the minimum Rust version first on PATH, able to build for $ARM too.
use_oldest_rust() {
  local version
  version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  apt_install gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  conda_env "rust-$version" "rust=$version" "rust-std-$ARM=$version"
  export PATH=$TOOLS/rust-$version/bin:$PATH
  export CARGO_TARGET_DIR=$TARGET/oldest-rust
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  [[ $(rustc --version) == "rustc $version."* ]]
}

# cargo_tool NAME VERSION: installs it unless it is there. Unoptimised, since it only drives cargo.
cargo_tool() {
  export PATH=$TOOLS/cargo/bin:$PATH
  [[ -x $TOOLS/cargo/bin/$1 ]] ||
    cargo install --quiet --debug --config profile.dev.debug=false --locked --root "$TOOLS/cargo" "$1@$2"
}
