// The broad phase: who is within a cutoff of whom, whatever their filters say.
#pragma once

#include <cstdint>
#include <vector>

#include "domain.hpp"

// Owned particle i has the local indices entries[offsets[i]] up to entries[offsets[i + 1]].
struct NeighborList {
    std::vector<std::int64_t> offsets;
    std::vector<std::int32_t> entries;
};

// A pair goes in the row of its lower id, so exactly one rank has it.
NeighborList find_neighbors(const Domain& domain, const LocalParticles& particles);
