#!/usr/bin/env bash
# Runs pairsieve::BulletBroadphase in Debian's Bullet, of float and of double, against brute force and against
# Bullet's own tree. Then the benchmark's shortest scene, which checks its answer, and the manual's program.
set -euo pipefail
source .ci/lib.sh
source .ci/pairsieve-c.sh
apt_install libbullet-dev python3
install_pairsieve

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CMAKE_PREFIX_PATH=$PAIRSIEVE_PREFIX PKG_CONFIG_PATH=$PAIRSIEVE_PREFIX/lib/pkgconfig

cmake -S bindings/c/bullet -B "$work" >/dev/null
cmake --build "$work" --parallel "$(nproc)" >/dev/null
ctest --test-dir "$work" --parallel "$(nproc)" --output-on-failure --no-tests=error
"$work/bench" short-rays >/dev/null

LD_LIBRARY_PATH=$PAIRSIEVE_PREFIX/lib python3 bindings/c/tests/manual.py docs/bullet.md
