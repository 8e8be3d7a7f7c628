// Filters the candidate pairs of a running Box2D 2.4 world, and checks each verdict against Box2D's.
#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>

#include "arena.hpp"
#include "mirror.hpp"
#include "one_pair.hpp"

namespace {

constexpr int steps = 150;

Pairs kept_by_contact_filter(const BroadPhase& broad_phase, const Pairs& candidates) {
    b2ContactFilter filter;
    Pairs kept;
    for (const auto& pair : candidates)
        if (filter.ShouldCollide(broad_phase.fixture(pair[0]), broad_phase.fixture(pair[1]))) kept.push_back(pair);
    return kept;
}

void compare(const Pairs& ours, const Pairs& theirs, const std::string& source, int step) {
    if (theirs.empty()) throw std::runtime_error("no pair passed Box2D's " + source + ", so there is nothing to check");
    if (ours == theirs) return;
    throw std::runtime_error("pairsieve and Box2D's " + source + " disagree in step " + std::to_string(step) +
                             ": they keep " + std::to_string(ours.size()) + " and " + std::to_string(theirs.size()) +
                             " pairs");
}

// Turns another moving fixture into a ghost in each step. Those of the arena have one proxy each.
void make_a_ghost(const BroadPhase& broad_phase, Mirror& mirror, int step) {
    const auto& proxies = broad_phase.proxies();
    const int32 proxy = proxies[proxies.size() * step / steps];
    b2Fixture* fixture = broad_phase.fixture(proxy);
    if (fixture->GetBody()->GetType() != b2_dynamicBody) return;
    fixture->SetFilterData(ghost_filter());
    mirror.update(proxy);
}

void run(Omit omit) {
    b2World world({0, -10});
    build_arena(world);
    const BroadPhase broad_phase(world);
    Mirror mirror(world, broad_phase, omit);

    pairsieve::Sieve sieve;
    Pairs kept;
    std::size_t pairs = 0, passed = 0, contacts = 0;
    for (int step = 0; step < steps; step++) {
        make_a_ghost(broad_phase, mirror, step);
        world.Step(1.0f / 60, 4, 2);
        const Pairs candidates = broad_phase.candidates();
        pairs += candidates.size();

        passed += sieve.filter_into(mirror.filters(), candidates, kept);
        compare(kept, kept_by_contact_filter(broad_phase, candidates), "contact filter", step);

        contacts += sieve.filter_into(mirror.whole_stage(), candidates, kept);
        std::sort(kept.begin(), kept.end());
        compare(kept, broad_phase.contacts(), "contact manager", step);
    }
    std::printf("%zu proxies, %d steps, %zu pairs: %zu pass the filter and %zu are contacts, as in Box2D\n",
                broad_phase.proxies().size(), steps, pairs, passed, contacts);
    compare_one_pair_tests(broad_phase, mirror);
}

Omit parse_arguments(int argc, char** argv) {
    const std::map<std::string, Omit> names{{"masks", Omit::masks},   {"groups", Omit::groups},
                                            {"bodies", Omit::bodies}, {"statics", Omit::statics},
                                            {"joints", Omit::joints}, {"edits", Omit::edits}};
    if (argc == 1) return Omit::nothing;
    if (argc == 3 && std::string(argv[1]) == "--omit" && names.count(argv[2]) != 0) return names.at(argv[2]);
    throw std::invalid_argument("the only option is --omit masks|groups|bodies|statics|joints|edits");
}

}  // namespace

int main(int argc, char** argv) {
    try {
        run(parse_arguments(argc, argv));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "box2d_contacts: %s\n", error.what());
        return 1;
    }
}
