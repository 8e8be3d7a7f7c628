#!/usr/bin/env bash
# Lints the npm package, then tests its tarball outside the checkout: in Node, with TypeScript, and in Chromium.
set -euo pipefail
source .ci/lib.sh
command -v npm >/dev/null || apt_install nodejs npm
apt_install chromium

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bash bindings/js/build.sh "$work"
npm --prefix bindings/js run --silent lint

export CONFORMANCE=$PWD/tests/conformance SURFACE=$PWD/api/js.txt
repository=$PWD
cp -r bindings/js/{tests,example} "$work"
cd "$work"
echo '{}' >package.json
npm install --silent ./pairsieve-*.tgz matter-js@0.20.0 phaser@3.90.0
script_bytes=$(wc -c <node_modules/pairsieve/dist/pairsieve.min.js)
echo "The script tag's build has $script_bytes bytes, and must stay under 400,000"
((script_bytes < 400000))
node --test tests/*.test.*
"$repository/bindings/js/node_modules/.bin/tsc" --noEmit --strict --module node16 --target es2021 tests/types.*

awk '/^```/ { inside = $0 == "```js"; if (inside) print "{"; else if (open) print "}"; open = inside; next } inside' \
  "$repository/docs/javascript.md" >snippets.cjs
[[ -s snippets.cjs ]]
node snippets.cjs

ln -s ../node_modules example/node_modules
chromium --headless --no-sandbox --disable-background-networking --user-data-dir="$work/profile" \
  --virtual-time-budget=10000 --dump-dom "file://$work/example/index.html?bodies=2000&steps=30" 2>/dev/null |
  grep "Step 30: the positions are identical.*The finder is in use"
