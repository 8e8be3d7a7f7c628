// All that this program asks of pairsieve.
#pragma once

#include <pairsieve.hpp>

#include "neighbors.hpp"

// One shape for each local index, ghosts included.
pairsieve::FilterTable build_table(const LocalParticles& particles);

// Drops the pairs that may not collide, in place.
void filter_neighbors(pairsieve::Sieve& sieve, const pairsieve::FilterTable& table, NeighborList& list);
