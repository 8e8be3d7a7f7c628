#include "mirror.hpp"

#include <cstdint>

namespace {

// The tree's inner nodes take ids too. Their slots stay at the defaults, and no pair names them.
pairsieve::FilterTable table_for(const BroadPhase& broad_phase) {
    const std::vector<uint16> categories(broad_phase.proxies().back() + 1, 1);
    return pairsieve::FilterTable::builder().engine("box2d2").categories(categories).build();
}

// Any 64-bit number can name a body, so its address will do.
std::int64_t id_of(const b2Body* body) { return reinterpret_cast<std::intptr_t>(body); }

}  // namespace

Mirror::Mirror(b2World& world, const BroadPhase& broad_phase, Omit omit)
    : broad_phase_(broad_phase), omit_(omit), filters_(table_for(broad_phase)), whole_stage_(filters_) {
    for (int32 proxy : broad_phase.proxies()) copy_filter(proxy);
    add_bodies();
    if (omit != Omit::joints) exclude_jointed(world);
}

void Mirror::update(int32 proxy) {
    if (omit_ != Omit::edits) copy_filter(proxy);
}

void Mirror::copy_filter(int32 proxy) {
    b2Filter filter = broad_phase_.fixture(proxy)->GetFilterData();
    if (omit_ == Omit::masks) filter.maskBits = 0xffff;
    if (omit_ == Omit::groups) filter.groupIndex = 0;
    for (auto* table : {&filters_, &whole_stage_})
        table->set(proxy, filter.categoryBits, filter.maskBits, filter.groupIndex);
}

void Mirror::add_bodies() {
    for (int32 proxy : broad_phase_.proxies()) {
        const b2Body* body = broad_phase_.fixture(proxy)->GetBody();
        pairsieve::Shape shape = whole_stage_.shape(proxy);
        if (omit_ != Omit::bodies) shape.body = id_of(body);
        // One of two bodies must be dynamic, so a kinematic one counts as static.
        if (omit_ != Omit::statics) shape.is_static = body->GetType() != b2_dynamicBody;
        whole_stage_.set_shape(proxy, shape);
    }
}

void Mirror::exclude_jointed(b2World& world) {
    for (b2Joint* joint = world.GetJointList(); joint != nullptr; joint = joint->GetNext()) {
        if (joint->GetCollideConnected()) continue;
        whole_stage_.exclude_bodies(id_of(joint->GetBodyA()), id_of(joint->GetBodyB()));
    }
}
