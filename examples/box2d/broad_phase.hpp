// A world's broad phase, seen through proxy ids: small integers that last as long as their fixtures.
#pragma once

#include <box2d/box2d.h>

#include <array>
#include <vector>

using Pairs = std::vector<std::array<int32, 2>>;

class BroadPhase {
public:
    // The world must gain or lose no fixture afterwards.
    explicit BroadPhase(b2World& world);

    const std::vector<int32>& proxies() const { return proxies_; }
    b2Fixture* fixture(int32 proxy) const { return proxy_data(proxy).fixture; }

    // Visits every two proxies whose boxes overlap, unfiltered, the lower id first. It is the query that
    // b2BroadPhase::UpdatePairs makes for each moved proxy, here made for all of them.
    template <class Visit>
    void walk(Visit visit) const {
        for (int32 proxy : proxies_)
            for_proxies_in(tree_.GetFatAABB(proxy), [&](int32 other) {
                if (proxy < other) visit(proxy, other);
            });
    }
    // The same pairs as a list.
    Pairs candidates() const;
    // Those of the candidates for which Box2D holds a contact, sorted.
    Pairs contacts() const;

private:
    template <class Visit>
    void for_proxies_in(const b2AABB& box, Visit visit) const {
        struct Callback {
            Visit visit;
            bool QueryCallback(int32 proxy) { return visit(proxy), true; }
        } callback{visit};
        tree_.Query(&callback, box);
    }

    const b2FixtureProxy& proxy_data(int32 proxy) const {
        return *static_cast<const b2FixtureProxy*>(tree_.GetUserData(proxy));
    }

    b2World& world_;
    const b2BroadPhase& tree_;
    std::vector<int32> proxies_;
};
