// Compares what all ranks kept with the reference, pair by pair.
#pragma once

#include <mpi.h>

#include <cstdint>

#include "neighbors.hpp"

// What the reference found.
struct Tally {
    // Pairs of particles on different ranks that a shared id decided.
    std::int64_t across_by_body = 0;
    std::int64_t across_by_group = 0;
};

// Collective. Rank 0 gets the tally, or throws at the first difference.
Tally check(const Scene& scene, const LocalParticles& particles, const NeighborList& kept, MPI_Comm ranks);
