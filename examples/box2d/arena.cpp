#include "arena.hpp"

#include <initializer_list>

namespace {

enum Category : uint16 { terrain = 1, solid = 2, debris = 4, pickup = 8, ghost = 0x8000, all = 0xffff };

b2Filter filter_of(int category, int mask, int group = 0) {
    b2Filter filter;
    filter.categoryBits = static_cast<uint16>(category);
    filter.maskBits = static_cast<uint16>(mask);
    filter.groupIndex = static_cast<int16>(group);
    return filter;
}

b2Body* add_body(b2World& world, b2BodyType type, b2Vec2 position) {
    b2BodyDef body;
    body.type = type;
    body.position = position;
    return world.CreateBody(&body);
}

b2Fixture* attach(b2Body* body, const b2Shape& shape, const b2Filter& filter) {
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = 1;
    fixture.filter = filter;
    return body->CreateFixture(&fixture);
}

b2PolygonShape box(float half_width, float half_height, b2Vec2 centre = {0, 0}) {
    b2PolygonShape shape;
    shape.SetAsBox(half_width, half_height, centre, 0);
    return shape;
}

b2CircleShape ball(float radius) {
    b2CircleShape shape;
    shape.m_radius = radius;
    return shape;
}

void hinge(b2Body* a, b2Body* b, bool collide) {
    b2RevoluteJointDef joint;
    joint.Initialize(a, b, b->GetPosition());
    joint.collideConnected = collide;
    a->GetWorld()->CreateJoint(&joint);
}

// A chain has a proxy for each edge. The paddle sweeps through it, and neither is dynamic.
void add_bowl(b2World& world) {
    const b2Vec2 rim[] = {{40, 80}, {40, 4}, {20, 0}, {0, 0}, {-20, 0}, {-40, 4}, {-40, 80}};
    b2ChainShape chain;
    chain.CreateLoop(rim, 7);
    attach(add_body(world, b2_staticBody, {0, 0}), chain, filter_of(terrain, all));

    b2Body* paddle = add_body(world, b2_kinematicBody, {0, 2});
    attach(paddle, box(4, 0.3f), filter_of(terrain, all));
    paddle->SetAngularVelocity(1);
}

// Two overlapping fixtures on one body.
void add_crate(b2World& world, b2Vec2 at) {
    b2Body* body = add_body(world, b2_dynamicBody, at);
    attach(body, box(0.7f, 0.25f), filter_of(solid, all));
    attach(body, box(0.25f, 0.7f), filter_of(solid, all & ~debris));
}

// One wheel's joint turns collision with the chassis off; the other's leaves it on.
void add_cart(b2World& world, b2Vec2 at) {
    b2Body* chassis = add_body(world, b2_dynamicBody, at);
    attach(chassis, box(0.8f, 0.15f), filter_of(solid, all));
    attach(chassis, box(0.3f, 0.2f, {0, 0.3f}), filter_of(solid, all));
    for (float side : {-0.5f, 0.5f}) {
        b2Body* wheel = add_body(world, b2_dynamicBody, at + b2Vec2(side, -0.5f));
        attach(wheel, ball(0.3f), filter_of(solid, all));
        hinge(chassis, wheel, side > 0);
    }
}

// The limbs share a negative group, so they ignore each other.
void add_ragdoll(b2World& world, b2Vec2 at, int number) {
    b2Body* previous = nullptr;
    for (float x : {-0.6f, -0.2f, 0.2f, 0.6f}) {
        b2Body* limb = add_body(world, b2_dynamicBody, at + b2Vec2(x, 0));
        attach(limb, box(0.25f, 0.12f), filter_of(solid, all, -1 - number));
        if (previous != nullptr) hinge(previous, limb, true);
        previous = limb;
    }
}

// Debris ignores debris, except for the pieces in the positive group.
void add_debris(b2World& world, b2Vec2 at) {
    for (int piece = 0; piece < 5; piece++) {
        b2Body* body = add_body(world, b2_dynamicBody, at + b2Vec2(0.3f * static_cast<float>(piece - 2), 0));
        attach(body, ball(0.15f), filter_of(debris, terrain | solid, piece < 2 ? 1 : 0));
    }
}

// Sensors are filtered like any other fixture.
void add_pickup(b2World& world, b2Vec2 at) {
    attach(add_body(world, b2_staticBody, at), ball(1), filter_of(pickup, solid))->SetSensor(true);
}

}  // namespace

void build_arena(b2World& world) {
    add_bowl(world);
    constexpr int columns = 32, rows = 16;
    for (int number = 0; number < columns * rows; number++) {
        const b2Vec2 at(2 * static_cast<float>(number % columns) - 31, 2 * static_cast<float>(number / columns) + 7);
        switch (number % 5) {
            case 0: add_crate(world, at); break;
            case 1: add_cart(world, at); break;
            case 2: add_ragdoll(world, at, number); break;
            case 3: add_debris(world, at); break;
            default: add_pickup(world, at);
        }
    }
}

b2Filter ghost_filter() { return filter_of(ghost, terrain); }
