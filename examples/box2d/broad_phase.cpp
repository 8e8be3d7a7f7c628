#include "broad_phase.hpp"

#include <algorithm>
#include <map>

BroadPhase::BroadPhase(b2World& world) : world_(world), tree_(world.GetContactManager().m_broadPhase) {
    const b2AABB everywhere{{-b2_maxFloat, -b2_maxFloat}, {b2_maxFloat, b2_maxFloat}};
    for_proxies_in(everywhere, [&](int32 proxy) { proxies_.push_back(proxy); });
    std::sort(proxies_.begin(), proxies_.end());
}

Pairs BroadPhase::candidates() const {
    Pairs pairs;
    walk([&](int32 a, int32 b) { pairs.push_back({a, b}); });
    return pairs;
}

Pairs BroadPhase::contacts() const {
    std::map<std::pair<const b2Fixture*, int32>, int32> ids;
    for (int32 proxy : proxies_) ids[{fixture(proxy), proxy_data(proxy).childIndex}] = proxy;

    Pairs pairs;
    for (const b2Contact* contact = world_.GetContactList(); contact != nullptr; contact = contact->GetNext()) {
        const int32 a = ids.at({contact->GetFixtureA(), contact->GetChildIndexA()});
        const int32 b = ids.at({contact->GetFixtureB(), contact->GetChildIndexB()});
        // A contact outlives the overlap until the next step.
        if (tree_.TestOverlap(a, b)) pairs.push_back({std::min(a, b), std::max(a, b)});
    }
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}
