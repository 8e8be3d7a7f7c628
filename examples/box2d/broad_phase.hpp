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
    std::vector<int32> proxies_of(const b2Body* body) const;
    b2Fixture* fixture(int32 proxy) const { return proxy_data(proxy).fixture; }

    // Every two proxies whose boxes overlap, unfiltered, the lower id first.
    Pairs candidates() const;
    // Those of the candidates for which Box2D holds a contact, sorted.
    Pairs contacts() const;

private:
    const b2FixtureProxy& proxy_data(int32 proxy) const;

    b2World& world_;
    const b2BroadPhase& tree_;
    std::vector<int32> proxies_;
};
