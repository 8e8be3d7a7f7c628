#include "mistakes.hpp"

#include <map>

namespace {

// Right within one rank, since equal ids stay equal and keep their sign.
void renumber(std::vector<Particle>& particles, std::int64_t Particle::*field, std::int64_t none) {
    std::map<std::int64_t, std::int64_t> numbers;
    for (Particle& particle : particles) {
        std::int64_t& id = particle.*field;
        if (id == none) continue;
        const std::int64_t number = numbers.emplace(id, numbers.size() + 1).first->second;
        id = id < 0 ? -number : number;
    }
}

}  // namespace

void err_before_exchange(Mistake mistake, LocalParticles& particles) {
    if (mistake == Mistake::local_bodies) renumber(particles.all, &Particle::body, -1);
    if (mistake == Mistake::local_groups) renumber(particles.all, &Particle::group, 0);
    if (mistake != Mistake::short_ids) return;
    for (Particle& particle : particles.all) {
        particle.body = static_cast<std::int32_t>(particle.body);
        particle.group = static_cast<std::int32_t>(particle.group);
    }
}

void err_after_exchange(Mistake mistake, LocalParticles& particles) {
    if (mistake != Mistake::bare_ghosts) return;
    for (std::size_t ghost = particles.owned; ghost < particles.all.size(); ghost++) {
        particles.all[ghost].category = 1;
        particles.all[ghost].mask = ~0ull;
    }
}
