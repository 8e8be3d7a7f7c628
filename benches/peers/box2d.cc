// Box2D 2.4's own `ShouldCollide` on real fixtures, called without virtual dispatch. See measure.py.
#include <box2d/box2d.h>

#include "peer.h"

template <bool branch>
size_t sieve(const std::vector<b2Fixture*>& fixtures, const std::vector<Pair>& pairs, Pair* out) {
  b2ContactFilter filter;
  size_t kept = 0;
  for (const Pair pair : pairs) {
    const bool keep = filter.b2ContactFilter::ShouldCollide(fixtures[pair.a], fixtures[pair.b]);
    if (!branch || keep) out[kept] = pair;
    kept += keep;
  }
  return kept;
}

int main(int, char** arguments) {
  const Trace trace{arguments[1]};

  // A disabled body keeps its fixtures out of the broad phase, which plays no part here.
  b2World world({0, 0});
  b2BodyDef disabled;
  disabled.enabled = false;
  b2Body* body = world.CreateBody(&disabled);
  b2CircleShape circle;
  std::vector<b2Fixture*> fixtures;
  for (size_t shape = 0; shape < trace.group.size(); ++shape) {
    b2FixtureDef fixture;
    fixture.shape = &circle;
    fixture.filter.categoryBits = trace.category[shape];
    fixture.filter.maskBits = trace.mask[shape];
    fixture.filter.groupIndex = trace.group[shape];
    fixtures.push_back(body->CreateFixture(&fixture));
  }

  using std::to_string;
  serve(trace, to_string(b2_version.major) + "." + to_string(b2_version.minor),
        {{"branching", [&](Pair* out) { return sieve<true>(fixtures, trace.pairs, out); }},
         {"branch-free", [&](Pair* out) { return sieve<false>(fixtures, trace.pairs, out); }}});
}
