#!/usr/bin/env bash
# The public surface is what the snapshots in api/ say, and the dependencies are few and freely licensed.
# With --refresh, adds what is new to the snapshots. A line is taken out by hand.
set -euo pipefail
source .ci/lib.sh
export LC_ALL=C

target=${CARGO_TARGET_DIR:-target}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

list_surface() {
  cargo build --quiet --locked --package pairsieve-api-lister
  build_workspace
  # rustdoc's JSON is unstable. The variable allows it, and would spoil the shared build cache.
  RUSTC_BOOTSTRAP=1 cargo rustdoc --quiet --package pairsieve --lib --all-features --target-dir "$target/api/doc-build" \
    -- -Z unstable-options --output-format json
  local list=$target/debug/pairsieve-api-lister
  "$list" rust "$target/api/doc-build/doc/pairsieve.json" >"$work/rust.txt"
  "$list" cli "$target/debug/pairsieve" >"$work/cli.txt"
  "$list" json "$target/debug/pairsieve" >"$work/json.txt"
}

# refuse MESSAGE: prints the lines on standard input under MESSAGE, and fails if there are any.
refuse() {
  local lines
  lines=$(sed 's/^/  /')
  [[ -z $lines ]] || { printf '%s\n%s\n' "$1" "$lines" >&2 && return 1; }
}

list_surface
status=0
for part in rust cli json; do
  snapshot=api/$part.txt now=$work/$part.txt
  if [[ ${1-} == --refresh ]]; then
    touch "$snapshot"
    sort -u -o "$snapshot" "$snapshot" "$now"
  fi
  comm -23 "$snapshot" "$now" | refuse "$snapshot lists these, but they were removed or changed; see api/README.md:" || status=1
  comm -13 "$snapshot" "$now" | refuse "$snapshot lacks these; run \`bash $0 --refresh\` if they are to be public:" || status=1
done
((status == 0)) || exit 1
echo "the public surface matches api/"
[[ ${1-} != --refresh ]] || exit 0

cargo tree --package pairsieve --all-features --target all --edges normal,build --depth 1 --prefix depth |
  sed -n 's/^1//p' | sort -u >"$work/dependencies"
if (($(wc -l <"$work/dependencies") > 5)); then
  refuse "the library may have five direct dependencies, but has:" <"$work/dependencies"
fi
echo "the library has $(wc -l <"$work/dependencies") direct dependencies"

# Every crate that ends up in something that users install.
conda_env deny cargo-deny=0.19
for manifest in {cli,bindings/{c,js,python}}/Cargo.toml; do
  "$TOOLS/deny/bin/cargo-deny" --manifest-path "$manifest" --exclude-dev check --config deny.toml licenses sources
done
