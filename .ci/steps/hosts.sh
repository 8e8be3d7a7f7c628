#!/usr/bin/env bash
# Builds the C++ examples against the installed library. Each must agree with its host (an MPI
# program, LAMMPS and Box2D), and must fail once a mistake is planted.
set -euo pipefail
source .ci/lib.sh
source .ci/examples.sh
source .ci/pairsieve-c.sh
apt_install openmpi-bin libopenmpi-dev lammps liblammps-dev libbox2d-dev
install_pairsieve

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for example in mpi lammps box2d; do
  cmake -S "examples/$example" -B "$work/$example" -DCMAKE_PREFIX_PATH="$PAIRSIEVE_PREFIX" \
    -DCMAKE_CXX_FLAGS="-Wall -Wextra -Wshadow -pedantic -Werror" >/dev/null
  cmake --build "$work/$example" --parallel "$(nproc)" >/dev/null
done

# One machine: shared memory and loopback only, and more ranks than it may have cores.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
((EUID != 0)) || export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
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

for ranks in 1 2; do
  on_ranks $ranks "$work/lammps/lammps_exclude"
done
for omitted in types molecules; do
  must_disagree on_ranks 1 "$work/lammps/lammps_exclude" --omit $omitted
done

"$work/box2d/box2d_contacts"
for omitted in masks groups bodies statics joints edits; do
  must_disagree "$work/box2d/box2d_contacts" --omit $omitted
done
