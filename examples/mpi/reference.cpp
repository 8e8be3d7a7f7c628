#include "reference.hpp"

#include <algorithm>
#include <cmath>

namespace {

// The default rule, written out so that the check does not rest on the library that it checks.
Candidate judge(const Particle& a, const Particle& b) {
    if (a.world != b.world && a.world != -1 && b.world != -1) return {b.id, false, Reason::world};
    if (a.body == b.body && a.body != -1) return {b.id, false, Reason::body};
    if (a.is_static && b.is_static) return {b.id, false, Reason::both_static};
    if (a.group == b.group && a.group != 0) return {b.id, a.group > 0, Reason::group};
    return {b.id, (a.mask & b.category) != 0 && (b.mask & a.category) != 0, Reason::masks};
}

// Calls `visit` with the cell of a position and the 26 around it.
template <class Visit>
void for_cells_around(Position position, Visit visit) {
    auto cell = [&](int axis) { return static_cast<std::int32_t>(position[axis] / cutoff); };
    for (int z = -1; z <= 1; z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++) visit(Triple{cell(0) + x, cell(1) + y, cell(2) + z});
}

}  // namespace

Reference::Reference(const Scene& scene) : scene_(scene) {
    particles_.reserve(scene.size());
    for (std::int64_t id = 0; id < scene.size(); id++) particles_.push_back(scene.particle(id));
}

std::vector<Candidate> Reference::candidates(std::int64_t id) const {
    const Particle& particle = particles_[id];
    std::vector<Candidate> found;
    for_cells_around(particle.position, [&](Triple cell) {
        const std::int64_t first = scene_.first_in(cell);
        for (auto other = std::max(first, id + 1); other < first + Scene::per_cell; other++)
            if (within_cutoff(particle, particles_[other])) found.push_back(judge(particle, particles_[other]));
    });
    std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.partner < b.partner; });
    return found;
}

bool Reference::within_cutoff(const Particle& a, const Particle& b) const {
    std::int64_t squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const std::int64_t direct = std::llround(std::abs(a.position[axis] - b.position[axis]));
        const std::int64_t nearest = std::min(direct, scene_.width() - direct);
        squared += nearest * nearest;
    }
    return squared <= cutoff * cutoff;
}
