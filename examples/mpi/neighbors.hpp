// All that this program asks of pairsieve: who is within a cutoff of whom, and may collide.
#pragma once

#include <cstdint>
#include <pairsieve.hpp>
#include <vector>

#include "domain.hpp"

// Owned particle i has the local indices entries[offsets[i]] up to entries[offsets[i + 1]].
struct NeighborList {
    std::vector<std::int64_t> offsets;
    std::vector<std::int32_t> entries;
};

// One shape for each local index, ghosts included.
pairsieve::FilterTable build_table(const LocalParticles& particles);

// A pair goes in the row of its lower id, so exactly one rank has it.
NeighborList find_neighbors(pairsieve::Finder& finder, const pairsieve::FilterTable& table,
                            const LocalParticles& particles);
