// The particles, as a pure function of their ids: any process can make any part of the scene.
#pragma once

#include <array>
#include <cstdint>

using Triple = std::array<std::int32_t, 3>;
using Position = std::array<float, 3>;

// Coordinates are whole numbers, and squared distances near the cutoff are exact in a float. So every process
// agrees on who is within reach of whom, whichever periodic image it holds.
constexpr std::int32_t cutoff = 1 << 11;

// All that travels with a ghost. No field depends on the rank that holds the particle.
struct Particle {
    std::int64_t id;
    std::uint64_t category;
    std::uint64_t mask;
    std::int64_t group;
    std::int64_t body;
    std::int64_t world;
    Position position;
    bool is_static;
};

// A periodic cube of cells, each one cutoff wide and holding `per_cell` particles with consecutive ids.
class Scene {
public:
    static constexpr int per_cell = 16;
    // Half of the others in a sphere of one cutoff, rounded down.
    static constexpr int pairs_per_particle = 33;

    // The smallest scene that is expected to have so many candidate pairs.
    explicit Scene(std::int64_t pairs);

    int cells_across() const { return cells_across_; }
    std::int32_t width() const { return cells_across_ * cutoff; }
    std::int64_t size() const { return std::int64_t{per_cell} * cells_across_ * cells_across_ * cells_across_; }

    // The lowest id in a cell, whose coordinates wrap around.
    std::int64_t first_in(Triple cell) const;
    Particle particle(std::int64_t id) const;

private:
    std::int64_t region_of(Triple position, int cells) const;

    // With fewer, the same cell would lie on both sides of another.
    int cells_across_ = 3;
};
