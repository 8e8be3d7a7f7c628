#include "filter.hpp"

// Global ids go in as they are. The table only compares them, so every rank reaches the same verdict.
pairsieve::FilterTable build_table(const LocalParticles& particles) {
    const auto& all = particles.all;
    return pairsieve::FilterTable::builder()
        .categories({all, &Particle::category})
        .masks({all, &Particle::mask})
        .groups({all, &Particle::group})
        .bodies({all, &Particle::body})
        .worlds({all, &Particle::world})
        .statics({all, &Particle::is_static})
        .build();
}

void filter_neighbors(pairsieve::Sieve& sieve, const pairsieve::FilterTable& table, NeighborList& list) {
    list.entries.resize(sieve.retain(table, pairsieve::from_offsets(list.offsets, list.entries)));
}
