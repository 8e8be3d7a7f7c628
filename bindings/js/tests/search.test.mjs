/* global scenes */
import assert from "node:assert/strict";
import { test } from "node:test";
import { FilterTable, neighbors, overlaps } from "pairsieve";
import "../example/scenes.js";

const random = scenes.seeded(2);
// Small whole numbers make every test exact, and put many pairs right at the cutoff.
const draw = (count, range) => Array.from({ length: count }, () => Math.floor(random() * range));
const row = (flat, width, i) => [...flat.slice(i * width, (i + 1) * width)];

/** Every choice of one value for each name. */
const combinations = (choices) =>
  Object.entries(choices).reduce(
    (all, [name, values]) => all.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );

const [FIRST, TOTAL, SIDE] = [45, 70, 9];
const BOTH = [false, true];
const SETTINGS = { axes: [2, 3], Floats: [Float32Array, Float64Array], hasTable: BOTH, isTwo: BOTH, strict: BOTH };

/** What to call, how to cut coordinates into sets, and each pair to try, as `[a, b, j]`. */
function setting({ axes, hasTable, isTwo }) {
  const table = new FilterTable({ category: draw(TOTAL, 4), mask: draw(TOTAL, 4) });
  const [end, start] = isTwo ? [FIRST, FIRST] : [TOTAL, 0];
  const tried = [];
  for (let a = 0; a < end; a++) {
    for (let b = Math.max(a + 1, start); b < TOTAL; b++) {
      if (!hasTable || table.collides(a, b)) tried.push([a, b, b - start]);
    }
  }
  const split = (flat) => [flat.subarray(0, axes * end), flat.subarray(axes * end)];
  return { finder: hasTable ? table : { neighbors, overlaps }, split, tried };
}

test("boxes match brute force under every option", () => {
  for (const choice of combinations(SETTINGS)) {
    const { axes, Floats, isTwo, strict } = choice;
    const { finder, split, tried } = setting(choice);
    const lower = Floats.from(draw(TOTAL * axes, SIDE));
    const upper = lower.map((x) => x + 2 + Math.floor(3 * random()));
    const reaches = (a, b) => row(lower, axes, a).every((x, k) => x + (strict ? 0.5 : 0) <= upper[b * axes + k]);
    const expected = tried.filter(([a, b]) => reaches(a, b) && reaches(b, a)).map(([a, , j]) => [a, j]);
    const [lowers, uppers] = [lower, upper].map(split);
    const others = isTwo ? [lowers[1], uppers[1]] : undefined;
    const pairs = finder.overlaps(lowers[0], uppers[0], { dimensions: axes, others, strict });
    assert.ok(expected.length > 5);
    assert.deepEqual(Array.from({ length: pairs.length / 2 }, (_, k) => row(pairs, 2, k)).sort(), expected.sort());
  }
});

test("points match brute force under every option", () => {
  for (const choice of combinations({ ...SETTINGS, hasRadii: BOTH, hasCell: BOTH })) {
    const { axes, Floats, isTwo, strict, hasRadii, hasCell } = choice;
    const { finder, split, tried } = setting(choice);
    const [points, radii] = [Floats.from(draw(TOTAL * axes, SIDE)), Floats.from(draw(TOTAL, 3), (x) => x + 1)];
    const steps = hasCell ? [-1, 0, 1] : [0];
    const images = combinations({ ...Array(axes).fill(steps) }).map(Object.values);
    const expected = tried.flatMap(([a, b, j]) =>
      images.flatMap((shift) => {
        const vector = shift.map((cells, k) => points[b * axes + k] - points[a * axes + k] + cells * SIDE);
        const square = vector.reduce((sum, x) => sum + x * x, 0);
        const isNear = square + (strict ? 0.5 : 0) <= (hasRadii ? radii[a] + radii[b] : 4) ** 2;
        return isNear ? [[a, j, ...(hasCell ? shift : []), Floats.of(Math.sqrt(square))[0]]] : [];
      }),
    );
    const [first, second] = split(points);
    const cell = hasCell ? Array(axes).fill(SIDE) : undefined;
    const options = { dimensions: axes, others: isTwo ? second : undefined, cell, strict, distances: true };
    const found = hasRadii ? finder.neighbors(first, { radii, ...options }) : finder.neighbors(first, 4, options);
    const { pairs, shifts = [], distances } = found;
    assert.ok(expected.length > 5 && distances instanceof Floats && pairs.length === 2 * distances.length);
    const entries = Array.from(distances, (distance, k) => [...row(pairs, 2, k), ...row(shifts, axes, k), distance]);
    assert.deepEqual(entries.sort(), expected.sort(), JSON.stringify(choice));
  }
});

test("an empty set has no pairs", () => {
  const none = Uint32Array.of();
  assert.deepEqual([overlaps([], []), neighbors([], 1), neighbors([], { radii: [] })], [none, none, none]);
  assert.deepEqual(neighbors([0, 0, 0, 0], 1, { others: [] }), none);
  assert.deepEqual(neighbors([], 1, { others: [0, 0], distances: true }).distances, Float64Array.of());
});

test("one wide array keeps the whole search wide", () => {
  const [origin, gap] = [Float32Array.of(0, 0), 1 + 2 ** -30];
  assert.deepEqual(neighbors(origin, 2, { others: [gap, 0], distances: true }).distances, Float64Array.of(gap));
  assert.equal(neighbors(Float32Array.of(0, 0, 1, 0), { radii: [0, 2 - gap] }).length, 0);
});

test("a table reads neither spare radii nor a removed shape's", () => {
  const table = new FilterTable({ length: 3 });
  table.remove(1);
  const found = table.neighbors([0, 0, NaN, NaN, 2, 0, NaN], { radii: [1, NaN, 1, -1], dimensions: 2 });
  assert.deepEqual(found, Uint32Array.of(0, 2));
});

test("an exclusion can drop the nearest image alone", () => {
  const table = new FilterTable({ length: 2, exclusions: [0, 1] });
  const search = (excludeNearestOnly) => table.neighbors([0.5, 1, 9.5, 1], 9, { cell: [10, 99], excludeNearestOnly });
  assert.equal(search(false).pairs.length, 0);
  assert.deepEqual(search(true), { pairs: Uint32Array.of(0, 1), shifts: Int32Array.of(0, 0) });
});

test("out is written at its start, and only if all of the result fits", () => {
  const search = (out) => neighbors([0.5, 1, 9.5, 1], 1, { cell: [10, 10], distances: true, out });
  const out = { pairs: Uint32Array.of(7, 7, 7), shifts: Int32Array.of(7, 7), distances: Float64Array.of(7, 7) };
  const contents = () => Object.values(out).join(" ");
  const message = /out.distances has room for 0 numbers, but 1 pairs need 1/;
  assert.throws(() => search({ ...out, distances: Float64Array.of() }), { name: "RangeError", message, needed: 1 });
  assert.equal(contents(), "7,7,7 7,7 7,7");
  const found = search(out);
  assert.deepEqual(found, search());
  assert.equal(contents(), "0,1,7 -1,0 1,7");
  for (const name of Object.keys(out)) assert.equal(found[name].buffer, out[name].buffer);
  assert.deepEqual(search({ shifts: out.shifts }), search());

  const buffer = new ArrayBuffer(32);
  const [corners, room] = [new Float32Array(buffer, 0, 4), new Uint32Array(buffer, 16)];
  const pairs = overlaps(corners, corners, { out: room });
  assert.deepEqual([pairs, room], [Uint32Array.of(0, 1), Uint32Array.of(0, 1, 0, 0)]);
});

test("bad input is named, and changes no array", () => {
  const points = Float32Array.of(0, 0, 1, 0);
  const [table, room] = [new FilterTable({ length: 2 }), new Uint32Array(4)];
  const inCell = (out) => neighbors(points, 1, { cell: [9, 9], distances: true, out });
  for (const [mistake, message] of [
    [() => neighbors(points), /give a cutoff or the option radii$/],
    [() => neighbors(points, 1, { radii: [1, 1] }), /not both/],
    [() => neighbors(points, [1, 1]), /cutoff is an array/],
    [() => neighbors(points, { radius: 1 }), /unknown option "radius"/],
    [() => neighbors(points, { radii: 1 }), /radii must be an array/],
    [() => neighbors(points, { radii: [1, 1, 1], dimensions: 2 }), /radii has 3 values for 2 points/],
    [() => neighbors(points, { radii: [1, 1], others: [0, 0] }), /radii has 2 values for 3 points/],
    [() => neighbors(points, { radii: [1, -1] }), /radii\[1\]. is negative/],
    [() => neighbors(points, { radii: [NaN, 1] }), /radii\[0\]. is NaN/],
    [() => neighbors(points, { radii: [1, "1"] }), /radii\[1\] is "1"/],
    [() => neighbors([0, 0, 0], 1), /points has 3 numbers.*option dimensions/],
    [() => neighbors(points, 1, { dimensions: 3 }), /points has 4 numbers, but each shape has 3/],
    [() => neighbors(points, 1, { others: [[0, 0]] }), /others must be flat/],
    [() => neighbors(points, 1, { others: null }), /others must be an array/],
    [() => neighbors(points, 1, { others: [0, 0, 0, NaN] }), /shape 1 of .others., axis 1/],
    [() => neighbors(points, 1, { strict: "false" }), /strict is "false"/],
    [() => neighbors(points, 1, { maxPairs: 0 }), /limit of 0 pairs.*maxPairs/],
    [() => neighbors(points, 1, { maxPairs: -1 }), /maxPairs is -1/],
    [() => table.neighbors(points, 1, { others: [0, 0] }), /sets have 2 and 1 shapes.*table has 2/],
    [() => overlaps(points, [1, 1]), /upper has 2 numbers/],
    [() => overlaps(points, points, { others: [0, 0] }), /others must be two arrays/],
    [() => overlaps(points, points, { others: [points, [1, 1]] }), /others\[1\] has 2 numbers/],
    [() => overlaps(points, points, { distances: true }), /unknown option "distances"/],
    [() => overlaps(points, points, { out: [] }), /out.pairs must be of the type Uint32Array/],
    [() => overlaps(points, points, { out: { shifts: new Int32Array(2) } }), /has no shifts/],
    [() => inCell({ pair: room }), /unknown output "pair"/],
    [() => inCell({ distances: new Float64Array(1) }), /out.distances must be of the type Float32Array/],
    [() => inCell({ distances: points.subarray(3) }), /out.distances shares memory with points/],
    [() => inCell({ pairs: room, shifts: new Int32Array(room.buffer, 4) }), /out.shifts shares memory with out.pairs/],
  ]) {
    assert.throws(mistake, message);
  }
  assert.deepEqual([points, room], [Float32Array.of(0, 0, 1, 0), new Uint32Array(4)]);
});

test("200,000 equal points meet the default limit, and the module still works", () => {
  const table = new FilterTable({ length: 2 });
  const message = /limit of 1000000000 pairs.*maxPairs/;
  assert.throws(() => neighbors(new Float32Array(400_000), 1), { name: "RangeError", message });
  assert.ok(process.resourceUsage().maxRSS < 600_000, "kilobytes at the peak");
  assert.deepEqual(table.neighbors([0, 0, 1, 0], 1), Uint32Array.of(0, 1));
});

test("a result of many millions needs no maxPairs", () => {
  const length = 6000;
  const degrees = new Uint32Array(length);
  for (const shape of neighbors(new Float32Array(2 * length), 1)) degrees[shape]++;
  assert.deepEqual(degrees, new Uint32Array(length).fill(length - 1));
});
