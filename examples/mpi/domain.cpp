#include "domain.hpp"

#include <stdexcept>
#include <string>
#include <type_traits>

Domain::Domain(const Scene& scene, MPI_Comm ranks) : scene_(scene) {
    int count, boxes[3] = {}, periodic[3] = {1, 1, 1}, place[3];
    MPI_Comm_size(ranks, &count);
    MPI_Dims_create(count, 3, boxes);
    if (boxes[0] > scene.cells_across())
        throw std::runtime_error("the scene is too small for " + std::to_string(count) + " ranks: raise --pairs");

    MPI_Cart_create(ranks, 3, boxes, periodic, 0, &grid_);
    MPI_Cart_get(grid_, 3, boxes, periodic, place);
    for (int axis = 0; axis < 3; axis++) {
        low_[axis] = scene.cells_across() * place[axis] / boxes[axis];
        high_[axis] = scene.cells_across() * (place[axis] + 1) / boxes[axis];
    }

    static_assert(std::is_trivially_copyable_v<Particle>);
    MPI_Type_contiguous(sizeof(Particle), MPI_BYTE, &particle_type_);
    MPI_Type_commit(&particle_type_);
}

Domain::~Domain() {
    // Freeing a communicator is collective, and a rank that fails does so alone.
    if (std::uncaught_exceptions() > 0) return;
    MPI_Type_free(&particle_type_);
    MPI_Comm_free(&grid_);
}

LocalParticles Domain::make_particles() const {
    std::size_t with_ghosts = Scene::per_cell;
    for (int axis = 0; axis < 3; axis++) with_ghosts *= high_[axis] - low_[axis] + 2;
    std::vector<Particle> particles;
    particles.reserve(with_ghosts);

    for (int z = low_[2]; z < high_[2]; z++)
        for (int y = low_[1]; y < high_[1]; y++)
            for (int x = low_[0]; x < high_[0]; x++)
                for (int k = 0; k < Scene::per_cell; k++)
                    particles.push_back(scene_.particle(scene_.first_in({x, y, z}) + k));
    const std::size_t owned = particles.size();
    return {std::move(particles), owned};
}

// Each axis forwards the ghosts of those before it, so six messages reach edges and corners too.
void Domain::exchange_ghosts(LocalParticles& particles) const {
    auto& all = particles.all;
    for (int axis = 0; axis < 3; axis++) {
        const std::size_t known = all.size();
        for (int side : {-1, 1}) pass_on(near_face(all.data(), all.data() + known, axis, side), axis, side, all);
    }
}

// The particles in the outermost cells on one side, placed where the next box sees them.
std::vector<Particle> Domain::near_face(const Particle* first, const Particle* last, int axis, int side) const {
    const int cell = side < 0 ? low_[axis] : high_[axis] - 1;
    const bool wraps = cell + side < 0 || cell + side == scene_.cells_across();
    std::vector<Particle> near;
    for (; first != last; first++) {
        if (static_cast<int>(first->position[axis] / cutoff) != cell) continue;
        near.push_back(*first);
        if (wraps) near.back().position[axis] -= side * scene_.width();
    }
    return near;
}

void Domain::pass_on(const std::vector<Particle>& outgoing, int axis, int side,
                     std::vector<Particle>& received) const {
    int from, to, sent = static_cast<int>(outgoing.size()), coming;
    MPI_Cart_shift(grid_, axis, side, &from, &to);
    MPI_Sendrecv(&sent, 1, MPI_INT, to, 0, &coming, 1, MPI_INT, from, 0, grid_, MPI_STATUS_IGNORE);

    const std::size_t start = received.size();
    received.resize(start + coming);
    MPI_Sendrecv(outgoing.data(), sent, particle_type_, to, 0, received.data() + start, coming, particle_type_, from,
                 0, grid_, MPI_STATUS_IGNORE);
}
