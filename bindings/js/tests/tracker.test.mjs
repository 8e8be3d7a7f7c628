/* global scenes */
import assert from "node:assert/strict";
import { test } from "node:test";
import { FilterTable, Tracker } from "pairsieve";
import "../example/scenes.js";

const range = (length, value = (i) => i) => Array.from({ length }, (_, i) => value(i));
const keys = (flat) => range(flat.length / 2, (i) => `${flat[2 * i]},${flat[2 * i + 1]}`);
const lists = ({ began, ended }) => [[...began], [...ended]];
const assertSame = (flat, expected) => assert.deepEqual(keys(flat).sort(), [...expected].sort());
const meet = (a, b) => a.lower.every((low, axis) => low <= b.upper[axis] && b.lower[axis] <= a.upper[axis]);

/** Where a segment enters a box, if it does. */
function entry(origin, end, { lower, upper }) {
  let [first, last] = [0, 1];
  for (const [axis, start] of origin.entries()) {
    const path = end[axis] - start;
    const shares = [(lower[axis] - start) / path, (upper[axis] - start) / path];
    if (path !== 0) [first, last] = [Math.max(first, Math.min(...shares)), Math.min(last, Math.max(...shares))];
    else if (start < lower[axis] || start > upper[axis]) return undefined;
  }
  return first <= last ? first : undefined;
}

for (const dimensions of [2, 3]) {
  test(`random histories in ${dimensions} dimensions give the events and hits of brute force`, () => {
    const random = scenes.seeded(dimensions);
    const below = (limit) => Math.floor(random() * limit);
    const point = () => range(dimensions, () => below(dimensions === 2 ? 60 : 24));
    const box = (lower = point()) => ({ lower, upper: lower.map((low) => (below(90) ? low + below(8) : Infinity)) });
    const fields = () => ({ category: 1 << below(3), mask: [7, 7, 3, 5][below(4)], body: below(40) });
    const [table, shapes] = [new FilterTable(), []];
    const tracker = new Tracker(table, { dimensions });
    assert.deepEqual([tracker.dimensions, lists(tracker.update([], []))], [dimensions, [[], []]]);
    const live = () => range(shapes.length).filter((i) => !shapes[i].isRemoved);
    const pick = (all = live()) => all[below(all.length)];
    const keeps = (a, b) =>
      a.mask & b.category && b.mask & a.category && a.body !== b.body && !a.excluded.has(b) && !b.excluded.has(a);
    let [before, reborn] = [new Set(), 0];

    for (let step = 0; step < 120; step++) {
      const born = new Set();
      const insert = (given = fields()) => {
        const slot = table.insert(given);
        shapes[slot] = { ...((below(2) && shapes[slot]) || box()), ...given, excluded: new Set(), isRemoved: false };
        born.add(slot);
      };
      const remove = (a) => (table.remove(a), (shapes[a].isRemoved = true));
      const set = (a, _, given = fields()) => (table.set(a, given), Object.assign(shapes[a], given));
      const exclude = (a, b) => (table.exclude(a, b), shapes[a].excluded.add(shapes[b]));
      const fail = () => assert.throws(() => table.remove(shapes.length), RangeError);
      if (step === 0) range(150, () => insert());
      range([0, 1, 6][below(3)], () => [() => insert(), remove, set, exclude, fail][below(5)](pick(), pick()));
      const moved = range([0, 1, 5, 100][below(4)], () => pick());
      for (const shape of moved) Object.assign(shapes[shape], box());

      const isListed = random() < 0.6;
      const isRead = (i) => !shapes[i].isRemoved && (!isListed || moved.includes(i) || born.has(i));
      const [lower, upper] = ["lower", "upper"].map((side) =>
        [Array, Float32Array, Float64Array][step % 3].from(
          shapes.flatMap((shape, i) => shape[side].map((value) => (isRead(i) ? value : NaN))),
        ),
      );
      const options = isListed ? { moved: step % 2 ? moved : Uint32Array.from(moved) } : undefined;
      const { began, ended } = tracker.update(lower, upper, options);
      const all = live();
      const now = all.flatMap((a) =>
        all.filter((b) => a < b && meet(shapes[a], shapes[b]) && keeps(shapes[a], shapes[b])).map((b) => `${a},${b}`),
      );
      const held = now.filter((pair) => before.has(pair));
      const lasting = new Set(held.filter((pair) => !pair.split(",").some((shape) => born.has(Number(shape)))));
      const changed = (pairs) => [...pairs].filter((pair) => !lasting.has(pair));
      assertSame(began, changed(now));
      assertSame(ended, changed(before));
      assertSame(tracker.pairs(), now);
      [before, reborn] = [new Set(now), reborn + held.length - lasting.size];

      const mask = [undefined, 1, -2n, 0][step % 4];
      const accepted = all.filter((i) => shapes[i].category & Number(mask ?? -1));
      const queries = range(4, () => box(point().map((value) => value + 1e-9 * below(2))));
      const corners = ["lower", "upper"].map((side) => queries.flatMap((query) => query[side]));
      assertSame(
        tracker.overlaps(...corners, { mask }),
        queries.flatMap((query, k) => accepted.filter((i) => meet(query, shapes[i])).map((i) => `${k},${i}`)),
      );
      const [origins, ends] = [range(4, point), range(4, point)];
      const { hits, t } = tracker.raycast(origins.flat(), ends.flat(), { mask });
      const entries = origins.flatMap((origin, k) =>
        accepted.map((i) => [`${k},${i}`, entry(origin, ends[k], shapes[i])]),
      );
      assert.deepEqual(
        new Map(keys(hits).map((hit, k) => [hit, t[k]])),
        new Map(entries.filter(([, share]) => share !== undefined)),
      );
    }
    assert.ok(reborn > 0);
  });
}

function twoBoxes(options) {
  const table = new FilterTable({ length: 2 });
  const tracker = new Tracker(table, options);
  assert.deepEqual(lists(tracker.update([0, 0, 1, 0], [1, 1, 2, 1])), [[0, 1], []]);
  return { table, tracker };
}

test("with movers, only their boxes and those of new shapes are copied", () => {
  const { table, tracker } = twoBoxes();
  table.insert();
  const corner = [null, null, 5, 5, 5, 5];
  assert.deepEqual(lists(tracker.update(corner, corner, { moved: [1] })), [
    [1, 2],
    [0, 1],
  ]);
});

test("a new shape is read after more insertions than are remembered", () => {
  const { table, tracker } = twoBoxes();
  table.insert();
  range(5000, () => table.remove(table.insert()));
  const corner = [0, 0, 0, 0, 2, 1, NaN, NaN];
  assert.deepEqual(lists(tracker.update(corner, corner, { moved: [] })), [[1, 2], []]);
});

test("a step and a query may have far more pairs than shapes", () => {
  const corner = new Float32Array(1000);
  const tracker = new Tracker(new FilterTable({ length: 500 }));
  assert.equal(tracker.update(corner, corner).began.length, 500 * 499);
  const many = new Float32Array(4000);
  assert.equal(tracker.overlaps(many, many).length, 2 * 2000 * 500);
  const limited = new Tracker(new FilterTable({ length: 500 }), { maxPairs: 100_000 });
  assert.throws(() => limited.update(corner, corner), /limit of 100000 pairs.*maxPairs/);
});

test("results go to the caller's arrays, and a short one loses no event", () => {
  const { tracker } = twoBoxes({ dimensions: 2 });
  const [pairs, t] = [new Uint32Array(6).fill(9), new Float64Array(3)];
  assert.equal(tracker.pairs({ out: pairs }).buffer, pairs.buffer);
  assert.deepEqual([...pairs], [0, 1, 9, 9, 9, 9]);
  assert.equal(tracker.overlaps([2, 0], [2, 0], { out: pairs }).buffer, pairs.buffer);
  assert.equal(tracker.raycast([3, 0], [1.5, 0], { out: { hits: pairs, t } }).t.buffer, t.buffer);
  assert.equal(t[0], 2 / 3);
  assert.throws(() => tracker.overlaps([1, 0], [1, 0], { out: new Uint32Array(2) }), { needed: 2 });
  const [apart, out] = [[0, 0, 5, 5, NaN, NaN], { began: pairs, ended: new Uint32Array(1) }];
  assert.deepEqual(lists(tracker.update(apart, apart, { out })), [[], [0, 1]]);
  assert.equal(tracker.update([0, 0, 0, 0], [0, 0, 0, 0], { out }).began.buffer, pairs.buffer);
});

test("an error names its cause, and leaves the tracker as it was", () => {
  const far = [0, 0, 5, 5];
  const shared = new Uint32Array(4);
  for (const [call, message] of [
    [(tracker) => tracker.update(far, [0, 0, 5, NaN]), /shape 1, axis 1/],
    [(tracker) => tracker.update(far, [0, 0, 4, 5], { moved: [1] }), /shape 1, axis 0/],
    [(tracker) => tracker.update(far, [0, 0, "5", 5], { moved: [1] }), /upper\[2\]/],
    [(tracker) => tracker.update([...far, 0, 0], [...far, 0, 0]), /lower has 6 numbers/],
    [(tracker) => tracker.update(far, far, { moved: [1, -1] }), /moved\[1\] is -1/],
    [(tracker) => tracker.update(far, far, { moved: Uint32Array.of(2) }), /moved\[0\] is 2, outside/],
    [(tracker) => tracker.update(far, far, [1]), /unknown option/],
    [(tracker) => tracker.update(far, far, { out: { began: shared, ended: shared } }), /shares memory/],
    [(tracker) => tracker.overlaps(far, [0, 0, 4, 5]), /lower\[1, 0\]/],
    [(tracker) => tracker.overlaps(far, far, { mask: 0.5 }), /mask is 0.5/],
    [(tracker) => tracker.overlaps([1, 1], [1, 1]), /maxPairs/],
    [(tracker) => tracker.raycast([0, 0], [Infinity, 0]), /ends\[0, 0\]/],
    [(tracker) => tracker.raycast([0, 0], far), /ends has 4 numbers/],
    [(tracker) => new Tracker(tracker), /no FilterTable/],
    [() => new Tracker(new FilterTable(), { dimensions: 4 }), /dimensions is 4/],
  ]) {
    const { tracker } = twoBoxes({ maxPairs: 1 });
    assert.throws(() => call(tracker), message);
    assert.deepEqual(lists(tracker.update(far, far, { moved: [1] })), [[], [0, 1]]);
  }
});

test("a freed table ends the steps, and a freed tracker every call", () => {
  const { table, tracker } = twoBoxes();
  table.free();
  const next = twoBoxes();
  assert.throws(() => tracker.update([0, 0, 0, 0], [1, 1, 1, 1]), /the table has been freed/);
  assert.deepEqual([...tracker.pairs()], [0, 1]);
  tracker.free();
  tracker.free();
  assert.throws(() => tracker.pairs(), /the tracker has been freed/);
  assert.deepEqual([...next.tracker.pairs()], [0, 1]);
});
