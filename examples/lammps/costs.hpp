// What exclusions cost for each neighbour list: inside LAMMPS's build, and after it by pairsieve.
#pragma once

#include <mpi.h>

#include "filter.hpp"

// Seconds on the slowest rank, each the median of several rounds.
struct Costs {
    double plain_build;
    double excluding_build;
    double table;
    double filter;
};

// Collective.
Costs measure_costs(Simulation& simulation, const Exclusions& exclusions, MPI_Comm ranks);
