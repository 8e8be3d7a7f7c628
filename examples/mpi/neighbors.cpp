#include "neighbors.hpp"

#include <numeric>

namespace {

// The particles of a box and of the layer of ghosts around it, sorted by cell.
class Bins {
public:
    struct Member {
        std::int64_t id;
        Triple position;
        std::int32_t index;
    };

    Bins(const Domain& domain, const std::vector<Particle>& particles) : members_(particles.size()) {
        std::size_t bins = 1;
        for (int axis = 0; axis < 3; axis++) {
            origin_[axis] = (domain.low()[axis] - 1) * cutoff;
            extent_[axis] = domain.high()[axis] - domain.low()[axis] + 2;
            bins *= extent_[axis];
        }

        starts_.resize(bins + 1);
        for (const Particle& particle : particles) starts_[number(cell_of(particle.position))]++;
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (auto index = static_cast<std::int32_t>(particles.size()); index-- > 0;) {
            const Particle& particle = particles[index];
            members_[--starts_[number(cell_of(particle.position))]] = {particle.id, particle.position, index};
        }
    }

    template <class Visit>
    void for_members_near(Triple position, Visit visit) const {
        for_cells_around(cell_of(position), [&](Triple cell) {
            const std::size_t bin = number(cell);
            for (auto k = starts_[bin]; k < starts_[bin + 1]; k++) visit(members_[k]);
        });
    }

private:
    Triple cell_of(Triple position) const {
        for (int axis = 0; axis < 3; axis++) position[axis] = (position[axis] - origin_[axis]) / cutoff;
        return position;
    }

    std::size_t number(Triple cell) const { return (cell[2] * extent_[1] + cell[1]) * extent_[0] + cell[0]; }

    Triple origin_, extent_;
    std::vector<std::int32_t> starts_;
    std::vector<Member> members_;
};

bool within_cutoff(const Triple& a, const Triple& b) {
    const std::int64_t x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return x * x + y * y + z * z < cutoff * cutoff;
}

}  // namespace

NeighborList find_neighbors(const Domain& domain, const LocalParticles& particles) {
    const Bins bins(domain, particles.all);
    NeighborList list;
    list.offsets.reserve(particles.owned + 1);
    // Growing would hold two copies for a while, and pages that are never written cost nothing.
    list.entries.reserve(particles.owned * 2 * Scene::pairs_per_particle);

    list.offsets.push_back(0);
    for (std::size_t index = 0; index < particles.owned; index++) {
        const Particle& particle = particles.all[index];
        bins.for_members_near(particle.position, [&](const Bins::Member& other) {
            if (particle.id < other.id && within_cutoff(particle.position, other.position))
                list.entries.push_back(other.index);
        });
        list.offsets.push_back(static_cast<std::int64_t>(list.entries.size()));
    }
    return list;
}
