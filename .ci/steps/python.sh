#!/usr/bin/env bash
# Lints all the Python in the repository, then builds the package's wheel and tests it, manual and examples included.
# The tests also run ASE's own against `pairsieve.ase`.
set -euo pipefail
source .ci/lib.sh
use_python

package=bindings/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mapfile -t files < <(git ls-files '*.py' '*.pyi')
ruff check "${files[@]}"
ruff format --check "${files[@]}"

mypy --package pairsieve
# A folder at a time, as scripts in different folders may share a name. Tests need no types.
for folder in $(dirname "${files[@]}" | sort -u | grep -vE "^$package/python/|(^|/)tests(/|$)"); do
  mypy "$folder"/*.py
done

cargo clippy --quiet --locked --manifest-path $package/Cargo.toml -- -D warnings
maturin build --quiet --release --locked --compatibility pypi --manifest-path $package/Cargo.toml --out "$work"
pip install --quiet --force-reinstall --no-deps "$work"/pairsieve-*-abi3-manylinux*.whl

python -m mypy.stubtest --mypy-config-file mypy.ini pairsieve._native
pytest --quiet $package
python examples/scipy/chains.py
python examples/rdf/rdf.py "$work/rdf.svg"
