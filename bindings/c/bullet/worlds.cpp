// The broad phase in Bullet's worlds, against brute force and against Bullet's own tree.
#include <BulletDynamics/Character/btKinematicCharacterController.h>

#include <limits>
#include <map>
#include <set>

#include "world.hpp"

namespace {

btBoxShape ground({30, 1, 30}), cube({0.5f, 0.5f, 0.5f}), zone({2, 2, 2});
btSphereShape ball(0.5f);
btGhostPairCallback ghost_callback;

// For each object, by its number, how far along a query hits it, or how deep it touches.
using Hits = std::map<int, btScalar>;

struct Sweep : btCollisionWorld::ConvexResultCallback {
    Hits hits;
    btScalar addSingleResult(btCollisionWorld::LocalConvexResult &result, bool) override {
        hits[result.m_hitCollisionObject->getUserIndex()] = result.m_hitFraction;
        return 1;
    }
};

struct Contacts : btCollisionWorld::ContactResultCallback {
    Hits hits;
    btScalar addSingleResult(btManifoldPoint &point, const btCollisionObjectWrapper *a, int, int,
                             const btCollisionObjectWrapper *b, int, int) override {
        const int index = std::max(a->getCollisionObject()->getUserIndex(), b->getCollisionObject()->getUserIndex());
        if (point.getDistance() < 0) hits[index] = point.getDistance();
        return 0;
    }
};

std::array<Hits, 3> ask(World &world, const btVector3 &from, const btVector3 &to) {
    btCollisionWorld::AllHitsRayResultCallback ray(from, to);
    world.bullet.rayTest(from, to, ray);
    Hits hits;
    for (int k = 0; k < ray.m_collisionObjects.size(); ++k)
        hits[ray.m_collisionObjects[k]->getUserIndex()] = ray.m_hitFractions[k];

    Sweep sweep;
    world.bullet.convexSweepTest(&ball, at(from), at(to), sweep);

    btCollisionObject probe;
    probe.setCollisionShape(&ball);
    probe.setWorldTransform(at(to));
    Contacts contacts;
    world.bullet.contactTest(&probe, contacts);
    return {hits, sweep.hits, contacts.hits};
}

void add_bodies(World &world) {
    Random random(1);
    world.add(ground, 0, {0, -1, 0});
    for (int k = 0; k < 120; ++k) {
        btCollisionShape &shape = k % 2 ? static_cast<btCollisionShape &>(cube) : ball;
        world.add(shape, 1, btVector3(0, 5, 0) + random.within(4)).setCcdMotionThreshold(k % 5 ? 0 : 0.01f);
    }
}

// The tree's world does not step, but takes the other's places.
void test_hits() {
    World ours(new pairsieve::BulletBroadphase), tree(new btDbvtBroadphase);
    add_bodies(ours), add_bodies(tree);
    Random random(2);
    std::size_t hits[3] = {};
    for (int step = 0; step < 90; ++step) {
        ours.step();
        CHECK(ours.is_exact());
        for (std::size_t k = 0; k < ours.objects.size(); ++k)
            tree.objects[k]->setWorldTransform(ours.objects[k]->getWorldTransform());
        ours.bullet.updateAabbs(), tree.bullet.updateAabbs();
        for (int query = 0; query < 6; ++query) {
            const btVector3 to = btVector3(0, 1, 0) + random.within(4, 2, 4);
            const btVector3 from = to + (query ? random.within(8) : btVector3(0, 9, 0));
            const auto answer = ask(ours, from, to);
            CHECK(answer == ask(tree, from, to));
            for (std::size_t kind = 0; kind < 3; ++kind) hits[kind] += answer[kind].size();
        }
        btCollisionObject *object = ours.objects[random.below(ours.objects.size())].get();
        if (step % 3 == 0) ours.bullet.refreshBroadphaseProxy(object);
        else ours.cache().cleanProxyFromPairs(object->getBroadphaseHandle(), &ours.dispatcher);
    }
    CHECK(hits[0] > 200 && hits[1] > 200 && hits[2] > 200);
}

void test_sleep_and_masks(bool updates_all) {
    World world(new pairsieve::BulletBroadphase);
    world.bullet.setForceUpdateAllAabbs(updates_all);
    btRigidBody &floor = world.add(ground, 0, {0, -1, 0}), &box = world.add(cube, 1, {0, 0.6f, 0});
    const auto run = [&](int steps) {
        while (steps--) world.step(), CHECK(world.is_exact());
    };
    run(200);
    CHECK(!box.isActive() && world.dispatcher.getNumManifolds() == 1);
    world.cache().cleanProxyFromPairs(box.getBroadphaseHandle(), &world.dispatcher);
    CHECK(world.dispatcher.getNumManifolds() == 0 && world.cache().getNumOverlappingPairs() == 1);

    btRigidBody &falling = world.add(cube, 1, {0, 2, 0});
    run(40);
    CHECK(box.isActive() && falling.getWorldTransform().getOrigin().y() > 1);
    world.bullet.removeRigidBody(&falling);
    run(1);
    CHECK(world.dispatcher.getNumManifolds() == 1);

    floor.getBroadphaseHandle()->m_collisionFilterMask = 0;
    box.activate();
    run(40);
    CHECK(box.getWorldTransform().getOrigin().y() < 0 && world.dispatcher.getNumManifolds() == 0);
}

void test_ghost() {
    World world(new pairsieve::BulletBroadphase);
    world.cache().setInternalGhostPairCallback(&ghost_callback);
    add_bodies(world);
    auto &ghost = world.keep(new btPairCachingGhostObject, zone, {0, 3, 0});
    ghost.setCollisionFlags(btCollisionObject::CF_NO_CONTACT_RESPONSE);
    world.bullet.addCollisionObject(&ghost, btBroadphaseProxy::SensorTrigger, btBroadphaseProxy::AllFilter);
    for (int step = 0; step < 60; ++step) {
        std::set<const void *> expected, held;
        const btBroadphaseProxy &own = *ghost.getBroadphaseHandle();
        for (auto &object : world.objects)
            if (object.get() != &ghost && overlaps(*object->getBroadphaseHandle(), own.m_aabbMin, own.m_aabbMax))
                expected.insert(object.get());
        for (int k = 0; k < ghost.getNumOverlappingObjects(); ++k) held.insert(ghost.getOverlappingObject(k));
        CHECK(held == expected && !held.empty());
        CHECK(ghost.getOverlappingPairCache()->getNumOverlappingPairs() == ghost.getNumOverlappingObjects());
        ghost.getWorldTransform().getOrigin() += btVector3(0.03f, -0.03f, 0);
        world.step();
        CHECK(world.is_exact());
    }
    world.bullet.removeCollisionObject(&ghost);
    CHECK(ghost.getNumOverlappingObjects() == 0);
}

btVector3 walk_into_wall(btBroadphaseInterface *broadphase) {
    World world(broadphase);
    world.cache().setInternalGhostPairCallback(&ghost_callback);
    world.add(ground, 0, {0, -1, 0});
    world.add(zone, 0, {6, 2, 0});
    auto &ghost = world.keep(new btPairCachingGhostObject, ball, {0, 1, 0});
    ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
    world.bullet.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter, btBroadphaseProxy::StaticFilter);
    btKinematicCharacterController character(&ghost, &ball, 0.2f, {0, 1, 0});
    world.bullet.addAction(&character);
    character.setWalkDirection({0.1f, 0, 0});
    for (int step = 0; step < 90; ++step) world.step();
    world.bullet.removeAction(&character);
    return ghost.getWorldTransform().getOrigin();
}

// Bullet passes on the NaN of a static object only.
void test_nan() {
    World world(new pairsieve::BulletBroadphase);
    world.add(ground, 0, {0, -1, 0});
    btRigidBody &broken = world.add(cube, 0, {std::numeric_limits<btScalar>::quiet_NaN(), 0, 0});
    btRigidBody &box = world.add(cube, 1, {0, 2, 0});
    for (int step = 0; step < 60; ++step) world.step(), CHECK(world.is_exact());
    CHECK(btFabs(box.getWorldTransform().getOrigin().y() - 0.5f) < 0.1f);
    broken.setWorldTransform(at({0.9f, 0.5f, 0}));
    world.step();
    CHECK(world.cache().findPair(broken.getBroadphaseHandle(), box.getBroadphaseHandle()));
}

// A query steps the tracker, which must leave alone the pairs that Bullet is looping over.
void test_query_in_near_callback() {
    World world(new pairsieve::BulletBroadphase);
    add_bodies(world);
    static World &current = world;
    static int calls = 0;
    world.dispatcher.setNearCallback(
        [](btBroadphasePair &pair, btCollisionDispatcher &dispatcher, const btDispatcherInfo &info) {
            const int pairs = current.cache().getNumOverlappingPairs();
            const btVector3 away(0, btScalar(100 + 5 * ++calls), 0), up(0, 1, 0);
            btCollisionObject &object = *current.objects[1];
            object.setWorldTransform(at(away));
            object.setInterpolationWorldTransform(at(away));
            current.bullet.updateSingleAabb(&object);
            btCollisionWorld::ClosestRayResultCallback ray(away + up, away);
            current.bullet.rayTest(away + up, away, ray);
            CHECK(ray.m_collisionObject == &object && current.cache().getNumOverlappingPairs() == pairs);
            btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
        });
    world.step();
    CHECK(calls > 10);
    world.bullet.computeOverlappingPairs();
    CHECK(world.is_exact());
}

} // namespace

void test_worlds() {
    test_hits();
    test_sleep_and_masks(true);
    test_sleep_and_masks(false);
    test_ghost();
    const btVector3 place = walk_into_wall(new pairsieve::BulletBroadphase);
    CHECK(place.x() > 3 && place.x() < 4 && place.distance(walk_into_wall(new btDbvtBroadphase)) < 0.05f);
    test_nan();
    test_query_in_near_callback();
}
