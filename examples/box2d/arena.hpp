// A Box2D world that uses every means of filtering: masks, groups, bodies and joints.
#pragma once

#include <box2d/box2d.h>

// Fills a world with a bowl, crates, carts, ragdolls, debris and pickups, which then fall into a heap.
void build_arena(b2World& world);

// The filter of a ghost, which touches only the bowl.
b2Filter ghost_filter();
