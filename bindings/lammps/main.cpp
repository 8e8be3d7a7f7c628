// `lmp_pairsieve`: the LAMMPS program with the fix added, for a LAMMPS that cannot load plug-ins.
#include <input.h>
#include <lammps.h>
#include <modify.h>
#include <mpi.h>

#include <cstdio>
#include <exception>

#include "fix_pairsieve.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    try {
        auto *lammps = new LAMMPS_NS::LAMMPS(argc, argv, MPI_COMM_WORLD);
        (*lammps->modify->fix_map)["pairsieve"] = &pairsieve::lammps::FixPairsieve::create;
        lammps->input->file();
        delete lammps;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
}
