#include "broad_phase.hpp"

#include <algorithm>
#include <map>

namespace {

template <class Visit>
void for_proxies_in(const b2BroadPhase& tree, const b2AABB& box, Visit visit) {
    struct Callback {
        Visit visit;
        bool QueryCallback(int32 proxy) { return visit(proxy), true; }
    } callback{visit};
    tree.Query(&callback, box);
}

}  // namespace

BroadPhase::BroadPhase(b2World& world) : world_(world), tree_(world.GetContactManager().m_broadPhase) {
    const b2AABB everywhere{{-b2_maxFloat, -b2_maxFloat}, {b2_maxFloat, b2_maxFloat}};
    for_proxies_in(tree_, everywhere, [&](int32 proxy) { proxies_.push_back(proxy); });
    std::sort(proxies_.begin(), proxies_.end());
}

std::vector<int32> BroadPhase::proxies_of(const b2Body* body) const {
    std::vector<int32> found;
    for (int32 proxy : proxies_)
        if (fixture(proxy)->GetBody() == body) found.push_back(proxy);
    return found;
}

// The query that b2BroadPhase::UpdatePairs makes for each moved proxy, here made for all of them.
Pairs BroadPhase::candidates() const {
    Pairs pairs;
    for (int32 proxy : proxies_)
        for_proxies_in(tree_, tree_.GetFatAABB(proxy), [&](int32 other) {
            if (proxy < other) pairs.push_back({proxy, other});
        });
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

const b2FixtureProxy& BroadPhase::proxy_data(int32 proxy) const {
    return *static_cast<const b2FixtureProxy*>(tree_.GetUserData(proxy));
}
