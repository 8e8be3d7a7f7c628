// The broad phase alone, against brute force over random histories.
#include <cstring>
#include <functional>
#include <limits>
#include <set>
#include <thread>

#include "world.hpp"

void test_worlds();

namespace {

constexpr btScalar not_a_number = std::numeric_limits<btScalar>::quiet_NaN();
constexpr btScalar infinity = std::numeric_limits<btScalar>::infinity();
const btVector3 zero(0, 0, 0), one(1, 1, 1);

struct Visit : btBroadphaseRayCallback {
    std::function<void(btBroadphaseProxy *)> action = [](btBroadphaseProxy *) {};
    std::multiset<int> ids;

    Visit() { m_lambda_max = 100; }
    bool process(const btBroadphaseProxy *proxy) override {
        ids.insert(proxy->getUid());
        action(const_cast<btBroadphaseProxy *>(proxy));
        return false;
    }
};

struct Filter : btOverlapFilterCallback {
    int modulus = 2;
    bool needBroadphaseCollision(btBroadphaseProxy *a, btBroadphaseProxy *b) const override {
        return (a->getUid() + b->getUid() + a->m_collisionFilterMask % 5 + b->m_collisionFilterMask % 5) % modulus != 0;
    }
};

// Sees each pair enter and leave once, as a ghost object does.
struct Mirror : btOverlappingPairCallback {
    std::set<std::pair<int, int>> pairs;

    btBroadphasePair *addOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b) override {
        CHECK(pairs.emplace(a->getUid(), b->getUid()).second);
        return nullptr;
    }
    void *removeOverlappingPair(btBroadphaseProxy *a, btBroadphaseProxy *b, btDispatcher *) override {
        CHECK(pairs.erase({a->getUid(), b->getUid()}));
        return nullptr;
    }
    void removeOverlappingPairsContainingProxy(btBroadphaseProxy *, btDispatcher *) override { CHECK(false); }
};

struct Scene {
    pairsieve::BulletBroadphase broadphase;
    btOverlappingPairCache &cache = *broadphase.getOverlappingPairCache();
    Proxies proxies;

    btBroadphaseProxy *add(const btVector3 &lower, const btVector3 &upper, int group = 1, int mask = -1) {
        return proxies.emplace_back(broadphase.createProxy(lower, upper, 0, this, group, mask, nullptr));
    }
    void remove(btBroadphaseProxy *proxy) {
        proxies.erase(std::find(proxies.begin(), proxies.end(), proxy));
        cache.cleanProxyFromPairs(proxy, nullptr);
        broadphase.destroyProxy(proxy, nullptr);
    }
    void check_pairs() {
        broadphase.calculateOverlappingPairs(nullptr);
        CHECK(cached_pairs(cache) == brute_force(proxies, cache) && !broadphase.error());
    }
    // A sweep along x covers a box.
    void check_queries(const btVector3 &from, const btVector3 &reach) {
        const btVector3 path(4, 0, 0);
        std::multiset<int> expected;
        for (btBroadphaseProxy *proxy : proxies)
            if (overlaps(*proxy, from - reach, from + path + reach)) expected.insert(proxy->getUid());
        Visit box, sweep;
        broadphase.aabbTest(from - reach, from + path + reach, box);
        broadphase.rayTest(from, from + path, sweep, -reach, reach);
        CHECK(box.ids == expected && sweep.ids == expected);
    }
};

// On a grid, so that boxes touch and sums are exact.
btVector3 on_grid(Random &random, unsigned cells) {
    return btVector3{btScalar(random.below(cells)), btScalar(random.below(cells)), btScalar(random.below(cells))} / 2;
}

void replay(unsigned seed) {
    Random random(seed);
    Scene scene;
    Filter filter;
    Mirror mirror;
    scene.cache.setInternalGhostPairCallback(&mirror);
    const auto bits = [&] { return static_cast<int>(random.below(8) | random.below(2) << 31); };
    const auto any = [&] { return scene.proxies[random.below(scene.proxies.size())]; };
    const auto add = [&] {
        const btVector3 lower = on_grid(random, 20);
        scene.add(lower, lower + on_grid(random, 6), bits(), bits());
    };
    for (int k = 0; k < 150; ++k) add();
    std::size_t pairs = 0;
    for (int step = 0; step < 100; ++step) {
        for (unsigned edits = random.below(step % 10 ? 8 : 200); edits > 0; --edits) {
            btBroadphaseProxy *proxy = any();
            const btVector3 place = on_grid(random, 20);
            switch (random.below(20)) {
            case 0: add(); break;
            case 1: scene.remove(proxy); break;
            case 2: scene.remove(proxy), add(); break;
            case 3: proxy->m_collisionFilterGroup = bits(); break;
            case 4: proxy->m_collisionFilterMask = bits(); break;
            case 5: scene.broadphase.setAabb(proxy, place, {not_a_number, 20, 20}, nullptr); break;
            case 6: scene.broadphase.setAabb(proxy, place, place - one, nullptr); break;
            case 7: scene.broadphase.setAabb(proxy, {-infinity, 0, 0}, {infinity, 1, place.z()}, nullptr); break;
            case 8: scene.cache.removeOverlappingPairsContainingProxy(proxy, nullptr); break;
            case 9: scene.cache.addOverlappingPair(proxy, any()); break;
            case 10:
                if (const auto cached = static_cast<unsigned>(scene.cache.getNumOverlappingPairs())) {
                    const btBroadphasePair pair = scene.cache.getOverlappingPairArrayPtr()[random.below(cached)];
                    scene.cache.removeOverlappingPair(pair.m_pProxy1, pair.m_pProxy0, nullptr);
                }
                break;
            case 11: {
                const Pairs before = cached_pairs(scene.cache);
                scene.check_queries(place, on_grid(random, 3));
                CHECK(cached_pairs(scene.cache) == before);
                break;
            }
            default: scene.broadphase.setAabb(proxy, place, place + on_grid(random, 6), nullptr);
            }
        }
        if (random.below(12) == 0) {
            filter.modulus = 2 + static_cast<int>(random.below(3));
            scene.cache.setOverlapFilterCallback(random.below(2) ? &filter : nullptr);
        }
        if (random.below(30) == 0) scene.cache.sortOverlappingPairs(nullptr);
        if (random.below(5) == 0) scene.check_queries(on_grid(random, 20), zero);
        scene.check_pairs();
        CHECK(Pairs(mirror.pairs.begin(), mirror.pairs.end()) == cached_pairs(scene.cache));
        pairs += mirror.pairs.size();
    }
    CHECK(pairs > 1000);
    while (!scene.proxies.empty()) scene.remove(any());
    CHECK(mirror.pairs.empty());
    scene.broadphase.resetPool(nullptr);
    CHECK(scene.add(zero, one)->getUid() == 1);
    scene.add(one, one);
    scene.broadphase.resetPool(nullptr);
    scene.check_pairs();
}

void add_row(Scene &scene, int len) {
    for (int k = 0; k < len; ++k) scene.add({btScalar(2 * k), 0, 0}, {btScalar(2 * k + 1), 1, 1});
}

void test_callbacks() {
    Scene scene;
    scene.check_queries(zero, one);
    add_row(scene, 300);
    const btVector3 from(-1, 0.5f, 0.5f), to(599, 0.5f, 0.5f);
    const auto hits = [&](std::function<void(Visit &, btBroadphaseProxy *)> action) {
        Visit visit;
        visit.m_lambda_max = 600;
        visit.action = [&](btBroadphaseProxy *proxy) { action(visit, proxy); };
        scene.broadphase.rayTest(from, to, visit);
        return visit.ids;
    };
    CHECK(hits([](Visit &, btBroadphaseProxy *) {}).size() == 300);
    CHECK((hits([](Visit &visit, btBroadphaseProxy *) { visit.m_lambda_max = 6; }) == std::multiset{1, 2, 3}));

    bool has_thrown = false;
    try {
        hits([](Visit &, btBroadphaseProxy *) { throw 1; });
    } catch (int) {
        has_thrown = true;
    }
    CHECK(has_thrown);

    // The first hit moves itself, replaces the second and asks again.
    const std::multiset<int> ids = hits([&](Visit &, btBroadphaseProxy *proxy) {
        if (proxy->getUid() != 1) return;
        scene.broadphase.setAabb(proxy, 9 * one, 10 * one, nullptr);
        scene.remove(scene.proxies[1]);
        scene.add(9 * one, 11 * one);
        scene.check_queries(9 * one, one);
    });
    CHECK(ids.size() == 299 && !ids.count(2) && !ids.count(301));
    scene.check_pairs();

    btVector3 lower, upper;
    scene.broadphase.getBroadphaseAabb(lower, upper);
    CHECK(lower == btVector3(4, 0, 0) && upper == btVector3(599, 11, 11));

    Visit none;
    scene.broadphase.rayTest({not_a_number, 0, 0}, to, none);
    CHECK(none.ids.empty() && std::strstr(scene.broadphase.error(), "NaN"));
}

void test_refused_pair_is_asked_again() {
    Scene scene;
    Filter filter;
    filter.modulus = 1;
    scene.cache.setOverlapFilterCallback(&filter);
    add_row(scene, 1);
    btBroadphaseProxy *mover = scene.add(zero, one);
    scene.check_pairs();
    filter.modulus = 100;
    scene.broadphase.setAabb(mover, zero, 2 * one, nullptr);
    scene.check_pairs();
    CHECK(scene.cache.getNumOverlappingPairs() == 1);
}

void test_threads() {
    Scene scene;
    add_row(scene, 500);
    for (int round = 0; round < 10; ++round) {
        for (btBroadphaseProxy *proxy : scene.proxies)
            scene.broadphase.setAabb(proxy, proxy->m_aabbMin + one, proxy->m_aabbMax + one, nullptr);
        std::thread threads[4];
        for (std::thread &thread : threads)
            thread = std::thread([&] { scene.check_queries(btScalar(round + 1) * one, one); });
        for (std::thread &thread : threads) thread.join();
    }
}

// The ground outlives the bodies on it, and then a second one leaves first.
void test_many_leave() {
    Scene scene;
    add_row(scene, 50000);
    btBroadphaseProxy *grounds[] = {scene.add(zero, 1e6f * one, 2, 1), scene.add(zero, 1e6f * one, 2, 1)};
    scene.broadphase.calculateOverlappingPairs(nullptr);
    CHECK(scene.cache.getNumOverlappingPairs() == 100000);
    scene.remove(grounds[1]);
    CHECK(scene.cache.getNumOverlappingPairs() == 50000);
    for (std::size_t k = 0; k < 50000; ++k) {
        scene.cache.cleanProxyFromPairs(scene.proxies[k], nullptr);
        scene.broadphase.destroyProxy(scene.proxies[k], nullptr);
    }
    CHECK(scene.cache.getNumOverlappingPairs() == 0);
    scene.proxies = {grounds[0]};
    scene.check_pairs();
}

} // namespace

int main() {
    for (unsigned seed = 0; seed < 6; ++seed) replay(seed);
    test_callbacks();
    test_refused_pair_is_asked_again();
    test_threads();
    test_many_leave();
    test_worlds();
}
