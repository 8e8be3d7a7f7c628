// The whole scene in one process, with a cell list of its own. It uses no ghosts, no local indices and
// nothing of pairsieve.
#pragma once

#include <cstdint>
#include <vector>

#include "scene.hpp"

enum class Reason { world, body, both_static, group, masks };

struct Candidate {
    std::int64_t partner;
    bool keep;
    Reason reason;
};

class Reference {
public:
    explicit Reference(const Scene& scene);

    // The particles with higher ids within a cutoff of this one, in order of id.
    std::vector<Candidate> candidates(std::int64_t id) const;

private:
    bool within_cutoff(const Particle& a, const Particle& b) const;

    Scene scene_;
    std::vector<Particle> particles_;
};
