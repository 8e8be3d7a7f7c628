// Usage: bench [--active-only] [SCENE...]
//
// Times whole steps with pairsieve::BulletBroadphase, and with btDbvtBroadphase in its default and its deferred mode.
// The three worlds take turns, and the clock is CPU time.
// --active-only is setForceUpdateAllAabbs(false) in all of them.
#include <ctime>
#include <functional>
#include <string>

#include "world.hpp"

namespace {

constexpr int warm_up = 20, turns = 10, steps_per_turn = 10;

btBoxShape ground({500, 1, 500}), cube({0.5f, 0.5f, 0.5f}), piece({0.25f, 0.25f, 0.25f});
btSphereShape ball(0.5f);

// A step. It returns a count on which all broad phases must agree.
using Step = std::function<int()>;

Step dynamics(World &world) {
    return [&world] { return world.step(), 0; };
}

btVector3 vector(double x, double y, double z) { return {btScalar(x), btScalar(y), btScalar(z)}; }

void add_pile(World &world, int state) {
    Random random(1);
    world.add(ground, 0, {0, -1, 0});
    for (int k = 0; k < 10000; ++k) {
        const btVector3 place = vector(k % 40 * 1.1, 0.5 + k / 1000, k / 40 % 25 * 1.1) + random.within(0.04, 0, 0.04);
        world.add(cube, 1, place).forceActivationState(state);
    }
}

void add_roller(World &world, const btVector3 &place, const btVector3 &velocity) {
    btRigidBody &body = world.add(ball, 1, place);
    body.setLinearVelocity(velocity);
    body.setActivationState(DISABLE_DEACTIVATION);
}

Step pile(World &world) {
    add_pile(world, DISABLE_DEACTIVATION);
    return dynamics(world);
}

Step asleep(World &world) {
    add_pile(world, ACTIVE_TAG);
    // They fall asleep as they would, with their contacts, but sooner.
    for (int k = 0; k < 3; ++k) world.step();
    for (auto &object : world.objects) object->setActivationState(ISLAND_SLEEPING);
    add_roller(world, {-5, 0.5f, 0}, {0, 0, 4});
    return dynamics(world);
}

// A burst, from a cube that reaches so far from its middle.
Step debris(World &world, double reach) {
    Random random(2);
    world.add(ground, 0, {0, -1, 0});
    constexpr int group = btBroadphaseProxy::DebrisFilter;
    for (int k = 0; k < 10000; ++k) {
        btRigidBody &body = world.add(piece, 1, btVector3(0, 12, 0) + random.within(reach), group, ~group);
        body.setLinearVelocity(btVector3(0, 10, 0) + random.within(3));
    }
    return dynamics(world);
}

// The same rule, where no broad phase can see it.
Step filtered_debris(World &world) {
    static struct : btOverlapFilterCallback {
        bool needBroadphaseCollision(btBroadphaseProxy *a, btBroadphaseProxy *b) const override {
            return (a->m_collisionFilterGroup & b->m_collisionFilterMask) &&
                   (b->m_collisionFilterGroup & a->m_collisionFilterMask);
        }
    } filter;
    world.cache().setOverlapFilterCallback(&filter);
    return debris(world, 10);
}

Step tiles(World &world) {
    Random random(3);
    for (int k = 0; k < 142 * 142; ++k) world.add(cube, 0, vector(k % 142 - 71, -0.5, k / 142 - 71));
    for (int k = 0; k < 200; ++k) {
        const btVector3 place = btVector3(0, 0.5f, 0) + random.within(55, 0, 55);
        add_roller(world, place, random.within(5, 0, 5));
    }
    return dynamics(world);
}

// Only what a btCollisionWorld does.
Step spheres(World &world) {
    Random random(4);
    std::vector<btVector3> velocities;
    for (int k = 0; k < 10000; ++k) {
        world.bullet.btCollisionWorld::addCollisionObject(&world.keep(new btCollisionObject, ball, random.within(30)));
        velocities.push_back(random.within(0.1));
    }
    return [&world, velocities] {
        for (std::size_t k = 0; k < velocities.size(); ++k)
            world.objects[k]->getWorldTransform().getOrigin() += velocities[k];
        world.bullet.performDiscreteCollisionDetection();
        return 0;
    };
}

// 200 rays for the closest hit, from above the tiles to `reach` away at most.
Step rays(World &world, double reach) {
    tiles(world);
    for (int k = 0; k < warm_up; ++k) world.step();
    return [&world, reach, random = Random(5)]() mutable {
        int hits = 0;
        for (int k = 0; k < 200; ++k) {
            const btVector3 from = btVector3(0, 3, 0) + random.within(40, 0, 40);
            const btVector3 to = from + btVector3(0, -4, 0) + random.within(reach, 0, reach);
            btCollisionWorld::ClosestRayResultCallback closest(from, to);
            world.bullet.rayTest(from, to, closest);
            hits += closest.hasHit();
        }
        return hits;
    };
}

const std::pair<std::string, Step (*)(World &)> scenes[] = {
    {"tiles", tiles},
    {"debris", [](World &world) { return debris(world, 10); }},
    {"dense-debris", [](World &world) { return debris(world, 5); }},
    {"filtered-debris", filtered_debris},
    {"spheres", spheres},
    {"pile", pile},
    {"asleep", asleep},
    {"short-rays", [](World &world) { return rays(world, 2); }},
    {"long-rays", [](World &world) { return rays(world, 30); }},
};

struct Run {
    World world;
    Step step;
    double mean = 0, slowest = 0;
    long count = 0;

    explicit Run(btBroadphaseInterface *broadphase) : world(broadphase) {}

    void take_turn() {
        for (int k = 0; k < steps_per_turn; ++k) {
            const std::clock_t start = std::clock();
            count += step();
            const double milliseconds = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            mean += milliseconds / (turns * steps_per_turn);
            slowest = std::max(slowest, milliseconds);
        }
    }
};

void measure(const std::string &name, Step (*build)(World &), bool is_active_only) {
    auto *deferred = new btDbvtBroadphase;
    deferred->m_deferedcollide = true;
    Run runs[] = {Run(new pairsieve::BulletBroadphase), Run(new btDbvtBroadphase), Run(deferred)};
    for (Run &run : runs) {
        run.world.bullet.setForceUpdateAllAabbs(!is_active_only);
        run.step = build(run.world);
        for (int k = 0; k < warm_up; ++k) run.step();
    }
    for (int turn = 0; turn < turns; ++turn)
        for (Run &run : runs) run.take_turn();
    CHECK(runs[0].world.is_exact() && runs[0].count == runs[1].count);

    std::printf("| `%s` |", name.c_str());
    for (Run &run : runs) std::printf(" %.3f (%.2f) |", run.mean, run.slowest);
    std::printf(" %.2f |\n", std::min(runs[1].mean, runs[2].mean) / runs[0].mean);
    std::fflush(stdout);

    // Bullet's cache scans all pairs for each object that leaves, so it is emptied first.
    for (Run &run : runs)
        for (auto &pairs = run.world.cache().getOverlappingPairArray(); pairs.size();) {
            const btBroadphasePair last = pairs[pairs.size() - 1];
            run.world.cache().removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &run.world.dispatcher);
        }
}

} // namespace

int main(int count, char **arguments) {
    std::vector<std::string> names(arguments + 1, arguments + count);
    const bool is_active_only = !names.empty() && names[0] == "--active-only";
    if (is_active_only) names.erase(names.begin());
    if (names.empty())
        for (const auto &scene : scenes) names.push_back(scene.first);
    std::puts("| Scene | pairsieve | Tree, default | Tree, deferred | Ratio |\n| --- | --- | --- | --- | --- |");
    for (const std::string &name : names) {
        const auto scene = std::find_if(std::begin(scenes), std::end(scenes), [&](auto &s) { return s.first == name; });
        if (scene == std::end(scenes)) {
            std::fprintf(stderr, "there is no scene '%s'; these exist:\n", name.c_str());
            for (const auto &each : scenes) std::fprintf(stderr, "  %s\n", each.first.c_str());
            return 2;
        }
        measure(name, scene->second, is_active_only);
    }
}
