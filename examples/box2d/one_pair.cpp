#include "one_pair.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <stdexcept>

namespace {

// As b2ContactFilter::ShouldCollide.
bool filters_meet(const b2Fixture* first, const b2Fixture* second) {
    const b2Filter &a = first->GetFilterData(), &b = second->GetFilterData();
    if (a.groupIndex == b.groupIndex && a.groupIndex != 0) return a.groupIndex > 0;
    return (a.maskBits & b.categoryBits) != 0 && (a.categoryBits & b.maskBits) != 0;
}

// As b2ContactManager::AddPair and b2Body::ShouldCollide.
bool bodies_meet(const b2Body* a, const b2Body* b) {
    if (a == b || (a->GetType() != b2_dynamicBody && b->GetType() != b2_dynamicBody)) return false;
    for (const b2JointEdge* edge = a->GetJointList(); edge != nullptr; edge = edge->next)
        if (edge->other == b && !edge->joint->GetCollideConnected()) return false;
    return true;
}

using Run = std::function<void(Pairs&)>;

// `test` inside the tree walk, or alone on the pairs that the walk would give.
template <class Test>
Run run_of(const BroadPhase& broad_phase, const Pairs* candidates, Test test) {
    return [&broad_phase, candidates, test](Pairs& kept) {
        const auto visit = [&kept, test](int32 a, int32 b) {
            if (test(a, b)) kept.push_back({a, b});
        };
        if (candidates == nullptr) return broad_phase.walk(visit);
        for (const auto& pair : *candidates) visit(pair[0], pair[1]);
    };
}

// The median microseconds of each run. They take turns, and all must keep the pairs of the first.
std::vector<double> microseconds(const std::vector<Run>& runs) {
    constexpr int turns = 101;
    std::vector<std::vector<double>> samples(runs.size());
    Pairs kept, wanted;
    runs[0](wanted);
    for (int turn = 0; turn < turns; turn++)
        for (std::size_t run = 0; run < runs.size(); run++) {
            kept.clear();
            const auto start = std::chrono::steady_clock::now();
            runs[run](kept);
            const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
            samples[run].push_back(time.count());
            if (kept != wanted) throw std::runtime_error("pairsieve's test of one pair and Box2D's disagree");
        }
    std::vector<double> medians;
    for (auto& times : samples) {
        std::sort(times.begin(), times.end());
        medians.push_back(times[turns / 2]);
    }
    return medians;
}

template <class Own>
void compare(const char* name, const BroadPhase& broad_phase, const pairsieve::FilterTable& table, Own own) {
    const Pairs candidates = broad_phase.candidates();
    const auto inline_test = [view = table.view()](int32 a, int32 b) { return view.collides(a, b); };
    const auto call = [&table](int32 a, int32 b) { return table.judge_pair(a, b).keep; };
    for (const Pairs* list : {static_cast<const Pairs*>(nullptr), &candidates}) {
        const auto times = microseconds(
            {run_of(broad_phase, list, own), run_of(broad_phase, list, inline_test), run_of(broad_phase, list, call)});
        std::printf("%-12s %-12s Box2D %7.1f us, view %.2fx, judge_pair %.2fx\n", name,
                    list == nullptr ? "in the walk:" : "alone:", times[0], times[1] / times[0], times[2] / times[0]);
    }
}

}  // namespace

void compare_one_pair_tests(const BroadPhase& broad_phase, const Mirror& mirror) {
    compare("filters", broad_phase, mirror.filters(),
            [&](int32 a, int32 b) { return filters_meet(broad_phase.fixture(a), broad_phase.fixture(b)); });
    compare("whole stage", broad_phase, mirror.whole_stage(), [&](int32 a, int32 b) {
        const b2Fixture *first = broad_phase.fixture(a), *second = broad_phase.fixture(b);
        return bodies_meet(first->GetBody(), second->GetBody()) && filters_meet(first, second);
    });
}
