#!/usr/bin/env bash
# build.sh DIR: builds the npm package, and writes DIR/pairsieve-VERSION.tgz. It needs npm, and rustup or micromamba.
set -euo pipefail
(($# == 1)) || { echo "usage: bash bindings/js/build.sh DIR" >&2 && exit 2; }
mkdir -p "$1"
destination=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."

wasm=wasm32-unknown-unknown
if [[ ! -d $(rustc --print target-libdir --target $wasm 2>/dev/null) ]]; then
  if command -v micromamba >/dev/null; then
    source .ci/lib.sh
    conda_env rust-wasm rust=1.94.0 rust-std-$wasm=1.94.0
    PATH=$TOOLS/rust-wasm/bin:$PATH
  else
    rustup target add $wasm
  fi
fi
target=${CARGO_TARGET_DIR:-$PWD/target}/js
# The paths in panic messages would otherwise be those of this machine.
flags=("--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo" -Ctarget-feature=+simd128 -Clink-arg=--compress-relocations)
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
  cargo build --quiet --locked --package pairsieve-js --target $wasm --profile wasm --target-dir "$target"
module=$(realpath "$target/$wasm/wasm/pairsieve_js.wasm")

package=$(mktemp -d)
trap 'rm -rf "$package"' EXIT
cp -r LICENSE-* bindings/js/{entries,package.json} "$package"
# The other pages are not in the package, so links to them become plain text.
sed -E 's/\[([^]]+)\]\([a-z]+\.md[^)]*\)/\1/g' docs/javascript.md >"$package/README.md"

cd bindings/js
[[ node_modules -nt package-lock.json ]] || npm ci --silent
bundle() {
  npx esbuild src/index.ts --bundle --target=es2021 --log-level=warning --loader:.wasm=binary \
    "--define:VERSION=$(npm pkg get version)" "--outfile=$package/dist/$1" "${@:2}"
}
bundle index.cjs --format=cjs "--alias:pairsieve.wasm=$module"
bundle index.mjs --format=esm "--alias:pairsieve.wasm=$module"
node script/pack.mjs "$module" >"$module.json"
bundle pairsieve.min.js --format=iife --global-name=pairsieve --minify \
  --alias:pairsieve.wasm=./script/unpack.mjs "--alias:pairsieve.packed=$module.json" \
  "--banner:js=/*! Includes fzstd. $(<node_modules/fzstd/LICENSE) */"
npx tsc --emitDeclarationOnly --outDir "$package/dist/types"

cd "$package"
npm pkg delete devDependencies scripts prettier
npm pack --silent --pack-destination "$destination"
