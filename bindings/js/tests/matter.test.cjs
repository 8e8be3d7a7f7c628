/* global scenes */
const assert = require("node:assert/strict");
const { beforeEach, test } = require("node:test");
const plugin = require("pairsieve/matter");
require("../example/scenes.js");

const MIN_BODIES = plugin.minBodies;
// These worlds are small, and would not reach the module.
beforeEach(() => (plugin.minBodies = 0));

/** A copy of its own, with its own counters of ids and groups. */
function load(path) {
  for (const loaded of Object.keys(require.cache)) if (/matter-js/.test(loaded)) delete require.cache[loaded];
  const Matter = require(path);
  Matter.Common.logLevel = 0;
  return Matter;
}

const PHASER = require.resolve("phaser/package.json").replace("package.json", "src/physics/matter-js/CustomMain.js");

/** A box of compounds, sensors and columns with equal x, in which something changes every few steps. */
function busyWorld(Matter, seed) {
  const { Bodies, Body, Composite, Engine } = Matter;
  const random = scenes.seeded(seed);
  const pick = (values) => values[Math.floor(random() * values.length)];
  const filter = () => ({
    category: pick([1, 1, 2, 1 << 31, 2 ** 32 + 4]),
    mask: pick([-1, -1, 0xffffffff, 3, 5.5]),
    group: pick([0, 0, 0, -0, -1, 2, 0.5, -(2 ** 70), NaN]),
  });
  const create = () => {
    const [x, y] = [25 * Math.floor(1 + random() * 14), 300 * random()];
    const options = { collisionFilter: filter(), isSensor: random() < 0.05 };
    const parts = [Bodies.rectangle(x, y, 30, 8), Bodies.rectangle(x, y, 8, 30)];
    return random() < 0.2 ? Body.create({ parts, ...options }) : Bodies.rectangle(x, y, 20, 20, options);
  };
  const engine = Engine.create({ enableSleeping: true });
  const walls = [
    [200, 450, 600, 100],
    [-50, 200, 100, 600],
    [450, 200, 100, 600],
  ];
  Composite.add(
    engine.world,
    walls.map((wall) => Bodies.rectangle(...wall, { isStatic: true })),
  );
  Composite.add(engine.world, Array.from({ length: 60 }, create));
  const change = () => {
    const body = pick(engine.world.bodies.slice(3));
    const chance = random();
    if (chance < 0.02) Composite.add(engine.world, create());
    else if (chance < 0.04) Composite.remove(engine.world, body);
    else if (chance < 0.08) Object.assign(body.collisionFilter, filter());
  };
  return { engine, change };
}

function state({ world, detector }) {
  return {
    bodies: world.bodies.flatMap(({ position, angle, isSleeping }) => [position.x, position.y, angle, isSleeping]),
    order: detector.bodies.map((body) => body.id),
    collisions: detector.collisions.flatMap(({ bodyA, bodyB, depth }) => [bodyA.id, bodyB.id, depth]),
  };
}

/** Steps `engines` worlds in two copies of Matter.js, and returns each step's reason to fall back. */
function compare({ path = "matter-js", steps = 40, engines = 1, before = () => {}, after = () => {} }) {
  const sides = [false, true].map((hasPlugin) => {
    const Matter = load(path);
    before(Matter);
    if (hasPlugin) Matter.use(plugin);
    const worlds = Array.from({ length: engines }, (_, seed) => busyWorld(Matter, seed + 1));
    after(Matter, worlds[0].engine.world.bodies[7], worlds[0].engine);
    return { Matter, worlds };
  });
  const seen = { fallbacks: new Set(), collisions: 0, hasSlept: false };
  for (let step = 0; step < steps * engines; step++) {
    plugin.fallback = "the plug-in did not run";
    const [expected, found] = sides.map(({ Matter, worlds }) => {
      const { engine, change } = worlds[step % engines];
      change();
      return state(Matter.Engine.update(engine, 1000 / 60));
    });
    assert.deepEqual(found, expected);
    seen.fallbacks.add(plugin.fallback);
    seen.collisions += found.collisions.length;
    seen.hasSlept ||= found.bodies.slice(12).includes(true);
  }
  assert.ok(seen.collisions > steps);
  return { ...seen, fallbacks: [...seen.fallbacks] };
}

test("thousands of steps are identical to the bit", () => {
  const { fallbacks, hasSlept } = compare({ steps: 4000 });
  assert.deepEqual([fallbacks, hasSlept], [[undefined], true]);
});

test("a small world goes to the stock detector, and crossing the threshold either way changes nothing", () => {
  plugin.minBodies = MIN_BODIES;
  // Far from the rest, and with ties in x, whose order each detector must leave to the other.
  const after = (Matter, _, engine) => {
    const extra = (i) => Matter.Bodies.rectangle(1000 + 30 * (i >> 2), 8 * (i % 4), 10, 10);
    const crowd = Array.from({ length: MIN_BODIES - 80 }, (_, i) => extra(i));
    const visitors = Array.from({ length: 40 }, (_, i) => extra(MIN_BODIES + i));
    Matter.Composite.add(engine.world, crowd);
    let step = 0;
    Matter.Events.on(engine, "beforeUpdate", () => {
      if (++step % 5 === 0) Matter.Composite[step % 10 ? "add" : "remove"](engine.world, visitors);
    });
  };
  assert.deepEqual(compare({ after }).fallbacks, ["the world has fewer bodies than minBodies", undefined]);
});

test("the two detectors may take turns on an unchanged world", () => {
  const after = (Matter, _, engine) =>
    Matter.Events.on(engine, "beforeUpdate", ({ timestamp }) => (plugin.minBodies = timestamp % 100 < 50 ? 0 : 1e9));
  assert.equal(compare({ after, steps: 300 }).fallbacks.length, 2);
});

test("several engines share the module", () => {
  assert.deepEqual(compare({ steps: 300, engines: 3 }).fallbacks, [undefined]);
});

test("Phaser's copy and the minified build work", () => {
  for (const path of [PHASER, "matter-js/build/matter.min.js"]) {
    assert.deepEqual(compare({ path, steps: 300 }).fallbacks, [undefined]);
  }
});

test("what cannot be treated exactly goes to the stock detector", () => {
  const byMaskAlone = (Matter) => (Matter.Detector.canCollide = (a, b) => (a.mask & b.category) !== 0);
  const wrap = (name) => (Matter) => {
    const own = Matter.Detector[name];
    Matter.Detector[name] = (a, b) => own(a, b);
  };
  for (const [options, reason] of [
    [{ before: byMaskAlone }, /canCollide/],
    [{ after: byMaskAlone }, /canCollide/],
    [{ before: wrap("canCollide") }, /canCollide/],
    [{ after: wrap("_compareBoundsX") }, /sort order/],
    [{ before: wrap("collisions") }, /collisions was replaced/],
    [{ after: (_, body) => (body.collisionFilter.group = "-1") }, /no number/],
    [{ after: (_, body) => delete body.collisionFilter.group }, /no number/],
    [{ after: (Matter, body) => Matter.Body.setPosition(body, { x: NaN, y: 0 }) }, /bounds/],
  ]) {
    assert.match(compare(options).fallbacks[0], reason);
  }
});

test("another version of Matter.js gets its own detector, with every argument", () => {
  for (const version of ["0.17.1", "0.19.0", "0.21.0", "0.200.0", "1.0.0", "*"]) {
    assert.match(compare({ before: (Matter) => (Matter.version = version), steps: 5 }).fallbacks[0], /not 0.20/);
  }
  // Up to 0.17 there is no `Collision`, and the detector takes a list of pairs and the engine.
  const Detector = { collisions: (pairs, engine) => [pairs, engine.pairs], canCollide: () => true };
  plugin.install({ version: "0.17.1", Detector });
  assert.deepEqual(Detector.collisions([1], { pairs: 2 }), [[1], 2]);
});

test("an empty world and infinite bounds", () => {
  const Matter = load("matter-js");
  Matter.use(plugin);
  assert.deepEqual(Matter.Detector.collisions(Matter.Detector.create()), []);
  const bodies = [0, 5, 100].map((x) => Matter.Bodies.rectangle(x, 0, 10, 10));
  bodies[0].bounds.min.x = bodies[1].bounds.min.x = -Infinity;
  const collisions = Matter.Detector.collisions(Matter.Detector.create({ bodies }));
  assert.deepEqual([collisions.length, plugin.fallback], [1, undefined]);
});
