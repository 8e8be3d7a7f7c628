#!/usr/bin/env bash
# The Python package installs and filters pairs outside the checkout: from a wheel, from the source
# distribution and from a git URL. The wheel also passes the tests on the oldest Python and NumPy
# that it allows. Only committed files take part.
set -euo pipefail
source .ci/lib.sh
python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
conda_env python-oldest python=3.10

repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# The three builds share their dependencies.
export CARGO_TARGET_DIR=$work/target PIP_DISABLE_PIP_VERSION_CHECK=1

# trial NAME PYTHON REQUIREMENT...: installs into a new environment, and filters there.
trial() {
  "$2" -m venv "$1"
  "$1/bin/pip" install --quiet --no-cache-dir "${@:3}"
  "$1/bin/python" - <<'END'
from importlib.metadata import files

import pairsieve

table = pairsieve.FilterTable(category=[1, 2, 4], mask=[6, 1, 1], group=[0, 0, 0])
assert table.filter([[0, 1], [0, 2], [1, 2]]).tolist() == [[0, 1], [0, 2]]
assert {"py.typed", "_native.pyi", "LICENSE-MIT", "LICENSE-APACHE"} <= {file.name for file in files("pairsieve")}
END
  echo "$1: installs and filters"
}

git clone --quiet "$repository" clone
python3 -m venv builder
builder/bin/pip install --quiet 'maturin>=1.9,<2'
builder/bin/maturin build --quiet --release --locked --manifest-path clone/bindings/python/Cargo.toml --out dist
builder/bin/maturin sdist --manifest-path clone/bindings/python/Cargo.toml --out dist
# Nothing may lean on the files that it was built from.
rm -rf clone

trial wheel python3 dist/pairsieve-*-cp310-abi3-manylinux*.whl
trial sdist python3 dist/pairsieve-*.tar.gz
trial git python3 "git+file://$repository#subdirectory=bindings/python"

trial oldest "$TOOLS/python-oldest/bin/python" dist/pairsieve-*.whl 'numpy==1.24.*' scipy pytest pytest-timeout
git clone --quiet "$repository" clone
# MuJoCo needs a newer NumPy.
oldest/bin/pytest --quiet clone/bindings/python --ignore clone/bindings/python/tests/test_mujoco.py -k 'not mujoco'
