#!/usr/bin/env bash
# Tests the fix as a plug-in in conda-forge's LAMMPS. Debian's, which .ci/run tests, cannot load one,
# and lacks the PHONON and OPENMP packages.
set -euo pipefail
source .ci/lib.sh
source .ci/examples.sh
source .ci/pairsieve-c.sh
apt_install libopenmpi-dev lammps-data unzip
conda_env lammps 'lammps=2025.07.22=cpu*openmpi*'
install_pairsieve
use_python
use_local_mpi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# That package has no C++ headers, so they come from the wheel of the same release.
pip download --quiet --no-deps --dest "$work" 'lammps==2025.7.22.*'
unzip -q "$work"/lammps-*.whl 'lammps/include/*' -d "$work"
cmake -S bindings/lammps -B "$work/build" -DCMAKE_PREFIX_PATH="$PAIRSIEVE_PREFIX" \
  -DLAMMPS_HEADERS="$work/lammps/include/lammps" >/dev/null
cmake --build "$work/build" --parallel "$(nproc)" >/dev/null
PATH=$TOOLS/lammps/bin:$PATH LMP=lmp PLUGIN=$work/build/pairsieveplugin.so "$TOOLS/python/bin/pytest" --quiet bindings/lammps
