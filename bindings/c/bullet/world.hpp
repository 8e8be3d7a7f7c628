// What the tests and the benchmark share: a world that owns its objects, and the pairs by brute force.
#ifndef WORLD_HPP
#define WORLD_HPP

#include <btBulletDynamicsCommon.h>
#include <pairsieve/bullet.hpp>

#include <memory>
#include <random>
#include <vector>

#define CHECK(condition) ((condition) ? void() : fail(#condition, __FILE__, __LINE__))

[[noreturn]] inline void fail(const char *condition, const char *file, int line) {
    std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    std::exit(1);
}

struct Random {
    std::mt19937 bits;

    explicit Random(unsigned seed) : bits(seed) {}
    unsigned below(std::size_t limit) { return static_cast<unsigned>(bits() % limit); }
    btScalar around(double reach) { return btScalar(reach * (below(1 << 20) / double(1 << 19) - 1)); }
    btVector3 within(double x, double y, double z) { return {around(x), around(y), around(z)}; }
    btVector3 within(double reach) { return within(reach, reach, reach); }
};

inline btTransform at(const btVector3 &place) { return btTransform(btQuaternion::getIdentity(), place); }

using Proxies = std::vector<btBroadphaseProxy *>;
using Pairs = std::vector<std::pair<int, int>>;

// False for a NaN or an inverted box.
inline bool overlaps(const btBroadphaseProxy &proxy, const btVector3 &lower, const btVector3 &upper) {
    for (int axis = 0; axis < 3; ++axis) {
        const btScalar from = proxy.m_aabbMin[axis], to = proxy.m_aabbMax[axis];
        if (!(from <= upper[axis] && lower[axis] <= to && from <= to && lower[axis] <= upper[axis])) return false;
    }
    return true;
}

inline Pairs cached_pairs(btOverlappingPairCache &cache) {
    Pairs pairs;
    for (int k = 0; k < cache.getNumOverlappingPairs(); ++k) {
        const btBroadphasePair &pair = cache.getOverlappingPairArray()[k];
        pairs.emplace_back(pair.m_pProxy0->getUid(), pair.m_pProxy1->getUid());
    }
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

inline Pairs brute_force(const Proxies &proxies, const btOverlappingPairCache &cache) {
    Pairs pairs;
    for (auto a = proxies.begin(); a != proxies.end(); ++a)
        for (auto b = proxies.begin(); b != a; ++b)
            if (overlaps(**a, (*b)->m_aabbMin, (*b)->m_aabbMax) && cache.needsBroadphaseCollision(*a, *b))
                pairs.push_back(std::minmax((*a)->m_uniqueId, (*b)->m_uniqueId));
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

// Members die from the last up, so Bullet's world takes its proxies out first.
struct World {
    std::unique_ptr<btBroadphaseInterface> broadphase;
    std::vector<std::unique_ptr<btCollisionObject>> objects;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld bullet{&dispatcher, broadphase.get(), &solver, &configuration};

    explicit World(btBroadphaseInterface *owned) : broadphase(owned) {}

    template <class Object> Object &keep(Object *object, btCollisionShape &shape, const btVector3 &place) {
        object->setUserIndex(static_cast<int>(objects.size()));
        object->setCollisionShape(&shape);
        object->setWorldTransform(at(place));
        object->setInterpolationWorldTransform(at(place));
        objects.emplace_back(object);
        return *object;
    }

    // It takes Bullet's own group and mask, or else those given.
    template <class... Filter>
    btRigidBody &add(btCollisionShape &shape, btScalar mass, const btVector3 &place, Filter... filter) {
        btVector3 inertia(0, 0, 0);
        if (mass > 0) shape.calculateLocalInertia(mass, inertia);
        btRigidBody &body = keep(new btRigidBody(mass, nullptr, &shape, inertia), shape, place);
        bullet.addRigidBody(&body, filter...);
        return body;
    }

    void step() { bullet.stepSimulation(btScalar(1) / 60, 0); }

    btOverlappingPairCache &cache() { return *broadphase->getOverlappingPairCache(); }

    bool is_exact() {
        Proxies proxies;
        for (auto &object : objects)
            if (object->getBroadphaseHandle()) proxies.push_back(object->getBroadphaseHandle());
        return cached_pairs(cache()) == brute_force(proxies, cache());
    }
};

#endif
