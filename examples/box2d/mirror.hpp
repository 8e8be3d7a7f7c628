// Filter tables that follow the fixtures of a Box2D world. A shape's index is its proxy id.
#pragma once

#include <pairsieve.hpp>

#include "broad_phase.hpp"

// What to keep from the tables, so that the check can be seen to fail.
enum class Omit { nothing, masks, groups, bodies, statics, joints, edits };

class Mirror {
public:
    Mirror(b2World& world, const BroadPhase& broad_phase, Omit omit);

    // Call after b2Fixture::SetFilterData.
    void update(int32 proxy);

    // Stands for b2ContactFilter::ShouldCollide.
    const pairsieve::FilterTable& filters() const { return filters_; }
    // Stands for every test in b2ContactManager::AddPair: bodies and joints too.
    const pairsieve::FilterTable& whole_stage() const { return whole_stage_; }

private:
    void copy_filter(int32 proxy);
    void add_bodies();
    void exclude_jointed(b2World& world);

    const BroadPhase& broad_phase_;
    Omit omit_;
    pairsieve::FilterTable filters_, whole_stage_;
};
