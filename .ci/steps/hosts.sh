#!/usr/bin/env bash
# Builds the C++ examples against the installed library. Each must agree with its host (an MPI
# program and Box2D), and must fail once a mistake is planted. Then tests the fix in LAMMPS.
set -euo pipefail
source .ci/lib.sh
source .ci/examples.sh
source .ci/pairsieve-c.sh
apt_install openmpi-bin libopenmpi-dev lammps lammps-data liblammps-dev libbox2d-dev
install_pairsieve

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for project in examples/{mpi,box2d} bindings/lammps; do
  cmake -S $project -B "$work/${project#*/}" -DCMAKE_PREFIX_PATH="$PAIRSIEVE_PREFIX" \
    -DCMAKE_CXX_FLAGS="-Wall -Wextra -Wshadow -pedantic -Werror" >/dev/null
  cmake --build "$work/${project#*/}" --parallel "$(nproc)" >/dev/null
done

use_local_mpi
on_ranks() { timeout 300 mpirun --oversubscribe --bind-to none -n "$@" </dev/null; }

halo=$work/mpi/halo
for ranks in 1 2 3 4; do
  summary=$(on_ranks $ranks "$halo")
  echo "$summary"
  [[ $summary == *", as in the reference" && $summary != *$'\n'* ]]
done
on_ranks 2 "$halo" --pairs 5M --threads 2 --timings
on_ranks 3 "$halo" --pairs 1
for mistake in bare-ghosts local-bodies local-groups short-ids; do
  must_disagree on_ranks 2 "$halo" --mistake $mistake
done
examples/mpi/scaling.sh "$halo" 100k 1x1
status=0
output=$(on_ranks 2 "$halo" --pairs many 2>&1) || status=$?
[[ $status == 2 && $output == *"--pairs takes"*"'many'"* ]]

"$work/box2d/box2d_contacts"
for omitted in masks groups bodies statics joints edits; do
  must_disagree "$work/box2d/box2d_contacts" --omit $omitted
done

use_python
LMP=$work/lammps/lmp_pairsieve pytest --quiet bindings/lammps
