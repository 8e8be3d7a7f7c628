#include "neighbors.hpp"

namespace {

// The owners on both sides of a border find a pair that crosses it. The one with the lower id keeps it.
// Owned particles are in order of id, so their pairs are in the right rows already.
void drop_mirrored_pairs(const LocalParticles& particles, NeighborList& list) {
    std::int64_t next = 0, kept = 0;
    for (std::size_t row = 0; row < particles.owned; row++) {
        for (; next < list.offsets[row + 1]; next++) {
            const std::size_t other = list.entries[next];
            if (other < particles.owned || particles.all[row].id < particles.all[other].id)
                list.entries[kept++] = list.entries[next];
        }
        list.offsets[row + 1] = kept;
    }
    list.entries.resize(kept);
}

}  // namespace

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

NeighborList find_neighbors(pairsieve::Finder& finder, const pairsieve::FilterTable& table,
                            const LocalParticles& particles) {
    NeighborList list;
    // The ghosts include the periodic images, so the search is in open space.
    const auto query = pairsieve::Query::points({particles.all, &Particle::position}, cutoff).owned(particles.owned);
    finder.rows_into(table, query, PAIRSIEVE_HALF, list.offsets, list.entries);
    drop_mirrored_pairs(particles, list);
    return list;
}
