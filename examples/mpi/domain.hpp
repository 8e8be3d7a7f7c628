// One rank's box of the scene, and the exchange of ghosts with the boxes around it.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

#include "scene.hpp"

// The particles that a rank owns, followed by its ghosts. A place in `all` is a local index.
struct LocalParticles {
    std::vector<Particle> all;
    std::size_t owned;
};

class Domain {
public:
    // Collective. The scene must have a cell for each rank along every axis.
    Domain(const Scene& scene, MPI_Comm ranks);
    ~Domain();
    Domain(const Domain&) = delete;
    Domain& operator=(const Domain&) = delete;

    LocalParticles make_particles() const;

    // Collective. Appends every particle within a cutoff of the box, periodic images included.
    void exchange_ghosts(LocalParticles& particles) const;

private:
    std::vector<Particle> near_face(const Particle* first, const Particle* last, int axis, int side) const;
    void pass_on(const std::vector<Particle>& outgoing, int axis, int side, std::vector<Particle>& received) const;

    Scene scene_;
    MPI_Comm grid_;
    MPI_Datatype particle_type_;
    // The first cell, and the one past the last.
    Triple low_, high_;
};
