#include "scene.hpp"

#include <algorithm>
#include <random>

namespace {

struct Species {
    std::uint64_t category;
    std::uint64_t mask;
    bool is_static;
};

constexpr std::uint64_t grain = 1, dust = 2, tracer = 1ull << 40, wall = 1ull << 63, all = ~0ull;
constexpr std::array<Species, 5> species{{
    {grain, all, false},
    {grain, ~tracer, false},
    {dust, ~dust, false},
    {tracer, grain | wall, false},
    {wall, all, true},
}};

// Ids that differ only in their upper halves: cut to 32 bits, they would all be equal.
std::int64_t wide_id(std::int64_t number) { return (number + 1) << 32 | 1; }

// A generator of this kind starts alike from seeds that are alike, so the id is scrambled first.
std::minstd_rand generator_for(std::int64_t id) {
    std::uint64_t bits = static_cast<std::uint64_t>(id);
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    return std::minstd_rand(static_cast<std::uint32_t>(bits >> 32));
}

}  // namespace

Scene::Scene(std::int64_t pairs) {
    while (size() * pairs_per_particle < pairs) cells_across_++;
}

std::int64_t Scene::first_in(Triple cell) const {
    std::int64_t number = 0;
    for (int axis : {2, 1, 0}) number = number * cells_across_ + (cell[axis] + cells_across_) % cells_across_;
    return number * per_cell;
}

// Numbers the cubes that are `cells` wide and start half a cell off the grid. Ranks own whole cells,
// so wherever two ranks meet, they cut through regions.
std::int64_t Scene::region_of(Triple position, int cells) const {
    for (auto& coordinate : position) coordinate = (coordinate + cutoff / 2) % width() / (cells * cutoff);
    return first_in(position) / per_cell;
}

Particle Scene::particle(std::int64_t id) const {
    auto generator = generator_for(id);
    auto below = [&](std::size_t limit) { return static_cast<std::int32_t>(generator() % limit); };

    Triple position;
    std::int64_t cell = id / per_cell;
    for (auto& coordinate : position) {
        coordinate = static_cast<std::int32_t>(cell % cells_across_) * cutoff + below(cutoff);
        cell /= cells_across_;
    }

    const Species& kind = species[below(species.size())];
    Particle particle{id, kind.category, kind.mask, 0, -1, -1, {}, kind.is_static};
    std::copy(position.begin(), position.end(), particle.position.begin());
    if (below(2) == 0) particle.body = wide_id(region_of(position, 1));
    if (below(2) == 0) particle.group = wide_id(region_of(position, 2)) * (below(2) == 0 ? 1 : -1);
    if (below(4) == 0) particle.world = wide_id(below(2));
    return particle;
}
