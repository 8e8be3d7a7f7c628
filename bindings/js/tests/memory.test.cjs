// Each case runs in a process of its own, whose WebAssembly memory is small.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { test } = require("node:test");
const { FilterTable, Tracker, matter, neighbors, overlaps } = require("pairsieve");

const MIB = 48;
/** Its arrays must be too large for the allocator's headroom. */
const MORE_MIB = { "a tracker while the memory is full": 256 };
const range = (length, value) => Array.from({ length }, (_, i) => value(i));

/** Whether `work` ran out of memory. Any other failure, such as a trap, is passed on. */
function isRefused(work) {
  try {
    work();
    return false;
  } catch (error) {
    if (error instanceof RangeError && /not enough memory/.test(error.message)) return true;
    throw error;
  }
}

/** Makes tables until the memory is full. */
function fill(options) {
  const tables = [];
  while (!isRefused(() => tables.push(new FilterTable(options))));
  return tables;
}

/** Tries ever larger sizes, until well past the first that is refused. */
function grow(work) {
  for (let size = 5000, refusals = 0; refusals < 4; size = Math.ceil(size * 1.2)) {
    if (isRefused(() => work(size))) refusals++;
    else assert.ok(size < 2 ** 24);
  }
}

/** Each makes a table of `length` shapes use another kind of array. */
const KINDS = [
  () => ({}),
  (length) => ({ category: range(length, (i) => i), static: true, body: 1 }),
  (length) => ({ group: range(length, (i) => i) }),
  (length) => ({ world: range(length, (i) => -2 - i), body: range(length, (i) => 2 ** 40 + i) }),
  () => ({ exclusions: [0, 1], forcedPairs: [1, 2] }),
  (length) => ({ exclusions: range(2 * length, (i) => (i % 2 ? i >> 1 : i % 14)) }),
  (length) => ({ bodyExclusions: range(length & ~1, (i) => i), forcedPairs: [1, 2] }),
];

const CASES = {
  "large tables"() {
    for (const kind of KINDS) grow((length) => new FilterTable({ length, ...kind(length) }).free());
  },

  "many tables"() {
    for (const [length, kind] of [16, 9000].flatMap((length) => KINDS.map((kind) => [length, kind]))) {
      const tables = fill({ length, ...kind(length) });
      assert.ok(tables.length > 3);
      assert.equal(tables[0].mask([0, 1]).length, 1);
      tables.forEach((table) => table.free());
    }
  },

  "the place of a freed table"() {
    const tables = fill({ length: 16 });
    assert.ok(tables[0].exclude(0, 1));
    tables.splice(100, 10).forEach((table) => table.free());
    tables.push(new FilterTable({ length: 16 }));
    tables.forEach((table) => table.free());
  },

  "edits, which change nothing if they are refused"() {
    const inserts = [() => ({}), (i) => ({ category: i, group: i, world: -2 - i, body: 2 ** 40 + i })];
    for (const fields of inserts) {
      const table = new FilterTable({ length: 2, exclusions: [0, 1], forcedPairs: [0, 0] });
      let length = 2;
      while (!isRefused(() => table.insert(fields(length)))) length++;
      assert.deepEqual([table.length, table.collides(0, 1)], [length, false]);
      table.free();
    }
    for (const edit of [
      (table, i) => table.exclude(i % 4000, 4000 + Math.floor(i / 4000)),
      (table, i) => table.excludeBodies(i, i + 1),
    ]) {
      const table = new FilterTable({ length: 8000 });
      for (let i = 0; !isRefused(() => assert.ok(edit(table, i))); i++);
      table.free();
    }
  },

  "every call while the memory is full"() {
    const length = 200_000;
    const table = new FilterTable({ length });
    const points = Float32Array.from(range(2 * length, (i) => i));
    const radii = new Float32Array(length).fill(1.5);
    const pairs = new Uint32Array(8 * length);
    const ballast = fill({ length: 5000 });
    const calls = [
      () => table.filter(pairs),
      () => table.mask(pairs),
      () => table.neighbors(points, 3),
      () => table.neighbors(points, 3, { cell: [1e6, 0, 0, 1e6] }),
      () => table.overlaps(points, points),
      () => neighbors(points, { radii, cell: [1e6, 1e6], distances: true }),
      () => overlaps(points, points, { others: [points, points] }),
      () => table.explain(length - 1, 0, ["\n".repeat(20_000)]),
      () => table.set(0, { category: 2, group: 1, body: 2 ** 40, static: true }),
      () => table.exclude(0, 1),
      () => table.force(2, 3),
      () => table.remove(table.insert()),
    ];
    assert.ok(calls.filter(isRefused).length > 5);
    while (ballast.length) {
      ballast.splice(-12).forEach((other) => other.free());
      calls.forEach(isRefused);
    }
    assert.deepEqual(table.filter([4, 5]), Uint32Array.of(4, 5));
    table.free();
  },

  "a result that does not fit"() {
    const table = new FilterTable({ length: 5000 });
    const points = new Float32Array(10_000);
    assert.ok(isRefused(() => table.overlaps(points, points)));
    assert.ok(isRefused(() => table.neighbors(points, 1, { cell: [9, 0, 0, 9] })));
  },

  "large trackers"() {
    for (const [kind, dimensions] of KINDS.map((kind, i) => [kind, 2 + (i % 2)])) {
      grow((length) => {
        const table = new FilterTable({ length, ...kind(length) });
        const tracker = new Tracker(table, { dimensions });
        const corner = Float32Array.from(range(dimensions * length, (i) => i));
        try {
          tracker.update(corner, corner);
        } finally {
          [table, tracker].forEach((owner) => owner.free());
        }
      });
    }
  },

  "a tracker while the memory is full"() {
    for (const spare of range(8, (i) => 2 ** i - 1)) {
      const length = 40_000;
      const table = new FilterTable({ length, body: range(length, (i) => i) });
      const tracker = new Tracker(table, { dimensions: 2 });
      const corner = Float64Array.from(range(4 * length, (i) => i >> 2));
      let held = 0;
      const step = (options) => {
        const { began, ended } = tracker.update(corner, corner, options);
        held += (began.length - ended.length) / 2;
      };
      step();
      const ballast = [...fill({ length: 50_000 }), ...fill({ length: 5000 })];
      ballast.splice(0, spare).forEach((other) => other.free());
      [
        () => table.insert({ group: 1, world: 2 ** 40 }),
        () => table.excludeBodies(0, 1),
        () => step({ moved: [] }),
        // More edits than the journal holds, so the table is cloned again.
        () => range(6000, (i) => table.set(i, { group: i })),
        () => step(),
        () => tracker.raycast(corner.slice(0, 2000), corner.slice(0, 2000)),
        () => tracker.pairs(),
      ].forEach(isRefused);
      ballast.forEach((other) => other.free());
      step();
      assert.equal(2 * held, table.overlaps(corner, corner, { dimensions: 2 }).length);
      [table, tracker].forEach((owner) => owner.free());
    }
  },

  "events and hits that do not fit"() {
    const tracker = new Tracker(new FilterTable({ length: 5000 }));
    const [apart, together] = [range(10_000, (i) => i), new Float64Array(10_000)];
    assert.ok(isRefused(() => tracker.update(together, together)));
    tracker.update(apart, apart);
    assert.ok(isRefused(() => tracker.update(together, together)));
    assert.ok(isRefused(() => tracker.overlaps(together, new Float64Array(10_000).fill(1e6))));
    const along = (x) => range(10_000, (i) => x + (i % 2));
    assert.ok(isRefused(() => tracker.raycast(along(0), along(2 ** 14))));
    assert.deepEqual(tracker.update(together, apart, { moved: [1] }).began, Uint32Array.of(0, 1));
  },

  "the plug-in, which falls back"() {
    const Matter = require("matter-js");
    Matter.Common.logLevel = 0;
    Matter.use(matter);
    const bodies = range(20_000, (i) => Matter.Bodies.rectangle(20 * (i >> 1) + (i % 2), 0, 5, 5));
    const step = () => [Matter.Detector.collisions(Matter.Detector.create({ bodies })).length, matter.fallback];
    const ballast = fill({ length: 5000 });
    assert.match(step().join(), /^10000,there is not enough memory/);
    while (ballast.length) {
      ballast.splice(-20).forEach((other) => other.free());
      assert.equal(step()[0], 10_000);
    }
    assert.deepEqual(step(), [10_000, undefined]);
  },
};

if (process.argv[2] in CASES) {
  const bystander = new FilterTable({ category: [1, 2, 4], mask: [6, 1, 1] });
  CASES[process.argv[2]]();
  assert.deepEqual(bystander.neighbors([0, 0, 1, 0, 2, 0], 1.5), Uint32Array.of(0, 1));
  assert.equal(new FilterTable({ length: 30_000 }).length, 30_000);
} else {
  for (const name of Object.keys(CASES)) {
    test(`running out of memory leaves the module working: ${name}`, () => {
      const flags = [`--wasm-max-mem-pages=${16 * (MORE_MIB[name] ?? MIB)}`, __filename, name];
      const { status, stderr } = spawnSync(process.execPath, flags, { encoding: "utf8" });
      assert.equal(status, 0, stderr);
    });
  }
}
