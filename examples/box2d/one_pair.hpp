// The test of one pair inside the tree walk: Box2D's own, written inline, beside pairsieve's.
#pragma once

#include "mirror.hpp"

// Checks that the tests keep the same pairs, and prints their times.
void compare_one_pair_tests(const BroadPhase& broad_phase, const Mirror& mirror);
