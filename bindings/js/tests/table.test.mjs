/* global scenes */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as pairsieve from "pairsieve";
import plugin from "pairsieve/matter";
import "../example/scenes.js";

const { FilterTable } = pairsieve;
const sample = () => new FilterTable({ category: [1, 2, 4], mask: [6, 1, 1] });
const tuples = (flat, width) =>
  Array.from({ length: flat.length / width }, (_, i) => [...flat.slice(i * width, (i + 1) * width)]);

test("each engine's recorded verdicts", () => {
  const files = readdirSync(process.env.CONFORMANCE).filter((name) => name.endsWith(".csv"));
  assert.ok(files.length >= 10);
  for (const file of files) {
    const lines = readFileSync(`${process.env.CONFORMANCE}/${file}`, "utf8").trim().split("\n");
    const rows = lines
      .slice(1)
      .map((line) => line.split(",").map((cell, column) => (column < 7 ? BigInt(cell) : cell)));
    const [category, mask, group] = [0, 1, 2].map((field) => rows.flatMap((row) => [row[field], row[field + 3]]));
    const mode = rows.flatMap((row) => [row[7] ?? "and", row[8] ?? "and"]);
    const table = new FilterTable({ engine: file.replace(".csv", ""), category, mask, group, mode });
    const pairs = Uint32Array.from(category.keys());
    assert.deepEqual(
      [...table.mask(pairs)],
      rows.map((row) => Number(row[6])),
      file,
    );
    assert.deepEqual(
      table.filter(pairs),
      pairs.filter((shape) => rows[shape >> 1][6]),
      file,
    );
  }
});

test("searches find what trying every pair finds", () => {
  const random = scenes.seeded(1);
  const length = 300;
  const draw = (count, range) => Array.from({ length: count }, () => Math.floor(random() * range));
  const table = new FilterTable({ category: draw(length, 4), mask: draw(length, 4), body: draw(length, 40) });
  table.remove(7);
  for (const [axes, Floats] of [2, 3].flatMap((axes) => [Float32Array, Float64Array].map((type) => [axes, type]))) {
    const lower = Floats.from(draw(length * axes, 12));
    const points = tuples(lower, axes);
    const expect = (isNear) =>
      points
        .flatMap((p, a) =>
          points.flatMap((q, b) =>
            a < b && isNear(p.map((x, axis) => x - q[axis])) && table.collides(a, b) ? [[a, b]] : [],
          ),
        )
        .sort();
    const boxes = expect((offset) => offset.every((x) => Math.abs(x) <= 2));
    assert.ok(boxes.length > 100);
    assert.deepEqual(
      tuples(
        table.overlaps(
          lower,
          lower.map((x) => x + 2),
          { dimensions: axes },
        ),
        2,
      ).sort(),
      boxes,
    );
    const near = expect((offset) => offset.reduce((sum, x) => sum + x * x, 0) <= 9);
    assert.deepEqual(tuples(table.neighbors(lower, 3, { dimensions: axes }), 2).sort(), near);
  }
});

test("images in a cell", () => {
  const table = new FilterTable({ length: 2 });
  const search = (periodic) => table.neighbors([0.5, 1, 9.5, 1], 1, { cell: [10, 0, 0, 10], periodic });
  assert.deepEqual(search(), { pairs: Uint32Array.of(0, 1), shifts: Int32Array.of(-1, 0) });
  assert.equal(search([false, true]).pairs.length, 0);
});

test("a length alone never means three dimensions", () => {
  const table = new FilterTable({ length: 4 });
  const flat = [0, 0, 1, 0, 50, 50, 90, 90, NaN, NaN, NaN, NaN];
  for (const points of [flat, Float32Array.from(flat), Float64Array.from(flat)]) {
    const upper = points.slice(0, 10).map((x) => x + 1);
    assert.throws(() => table.neighbors(points, 1.5), /points has 12 numbers.*option dimensions/);
    assert.throws(() => table.overlaps(points, points), /lower has 12 numbers.*option dimensions/);
    assert.deepEqual(table.neighbors(points, 1.5, { dimensions: 2 }), Uint32Array.of(0, 1));
    assert.deepEqual(table.overlaps(points, upper, { dimensions: 2 }), Uint32Array.of(0, 1));
  }
  const solid = [0, 0, 0, 0, 0, 5, 0, 0, 6, 9, 9, 9];
  assert.deepEqual(table.neighbors([...solid, undefined], 1.5, { dimensions: 3 }), Uint32Array.of(1, 2));
  assert.deepEqual(table.neighbors(solid, 1.5, { cell: [99, 0, 0, 0, 99, 0, 0, 0, 99] }).pairs, Uint32Array.of(1, 2));
  assert.throws(() => table.neighbors(solid.slice(1), 1, { dimensions: 3 }), /points has 11 numbers.* have 12$/);
  for (const dimensions of [0, 1, 4, "3", true, null]) {
    assert.throws(() => table.neighbors(solid, 1, { dimensions }), /dimensions is .*, not 2 or 3/);
  }
});

test("a periodic axis needs a flag and a positive length", () => {
  const search = (options) => new FilterTable({ length: 2 }).neighbors([0.5, 1, 0, 5.5, 1, 0], 1.9, options);
  for (const open of [-1, 0]) {
    assert.throws(() => search({ cell: [6, 5, open] }), /axis 2 is periodic, but has length .* in `periodic`/);
    for (const periodic of [[true, true, false], Uint8Array.of(1, 1, 0)]) {
      const expected = { pairs: Uint32Array.of(0, 1), shifts: Int32Array.of(-1, 0, 0) };
      assert.deepEqual(search({ cell: [6, 5, open], periodic }), expected);
    }
  }
  assert.throws(() => search({ cell: [6, 0, 0, 0, 5, 0, 0, 0, 0] }), /axis 2 is periodic/);
  for (const bad of ["p", "f", "true", "1", "", 2, -1, 0.5, 256, NaN, null, undefined, [], {}]) {
    assert.throws(() => search({ cell: [6, 0, 0, 0, 5, 0, 0, 0, 9], periodic: [true, bad, true] }), /periodic\[1\] is/);
  }
  for (const periodic of ["ppp", true, false, 0, null]) {
    assert.throws(() => search({ cell: [6, 5, 9], periodic }), /periodic needs 3 booleans/);
  }
});

test("typed arrays of another realm are read as this realm's", () => {
  const foreign = (type, values) => runInNewContext(`${type}.from(values)`, { values });
  const table = new FilterTable({ category: foreign("Uint8Array", [1, 1]) });
  // In 32 bits the distance is the cutoff, and in 64 it is more.
  const points = [0, 0, 0.1, 0];
  assert.deepEqual(table.neighbors(foreign("Float32Array", points), 0.1), Uint32Array.of(0, 1));
  assert.deepEqual(table.neighbors(foreign("Float64Array", points.map(Math.fround)), 0.1), Uint32Array.of());
  const corners = foreign("Float32Array", [0, 0, 0, 0, 7]);
  assert.deepEqual(table.overlaps(corners, corners, { dimensions: 2 }), Uint32Array.of(0, 1));
  assert.deepEqual(table.filter(foreign("Uint32Array", [1, 0])), Uint32Array.of(1, 0));
  assert.throws(() => table.filter(foreign("Int32Array", [1, -1])), /pairs\[1\] is -1/);
});

test("edits and lists change the verdicts", () => {
  const table = new FilterTable({
    body: [0, 0, 1, 2],
    bodyExclusions: [0, 1],
    forcedPairs: [1, 2],
    exclusions: [2, 3],
  });
  const verdicts = () => table.mask([0, 1, 0, 2, 1, 2, 2, 3, 0, 3]).join("");
  assert.equal(verdicts(), "00101");
  for (const [method, a, b, expected] of [
    ["unforce", 2, 1, "00001"],
    ["unexcludeBodies", 1, 0n, "01101"],
    ["unexclude", 2, 3, "01111"],
    ["excludeBodies", 0, 2, "01110"],
    ["force", 0, 1, "11110"],
    ["exclude", 0, 2, "10110"],
    ["forceBodies", 0, 2, "10111"],
    ["unforceBodies", 0, 2, "10110"],
  ]) {
    assert.deepEqual([table[method](a, b), verdicts()], [true, expected], method);
  }
  table.set(3, { mask: 1n << 63n, static: true });
  assert.deepEqual(table.shape(3), {
    category: 1n,
    mask: 1n << 63n,
    group: 0n,
    world: -1n,
    body: 2n,
    static: true,
    mode: "and",
  });
  table.remove(1);
  assert.deepEqual([table.shape(1), table.insert(), table.insert({ group: -1 }), table.length], [undefined, 1, 4, 5]);
});

test("an explanation uses the names", () => {
  const { keep, text } = sample().explain(1, 2, ["tank", "brick", "bullet"]);
  assert.equal(keep, false);
  assert.match(text, /brick \(shape 1\).*bullet/);
});

test("bad input is named, and the table still works", () => {
  const table = sample();
  const points = [0, 0, 1, 1, 2, 2];
  for (const [mistake, message] of [
    [() => table.filter([0, 3]), /3/],
    [() => table.filter([0, -1]), /pairs\[1\] is -1/],
    [() => table.filter([0, 2 ** 32]), /pairs\[1\]/],
    [() => table.filter([0, 1, 2]), /even/],
    [() => table.filter([[0, 1]]), /flat/],
    [() => table.collides(0.5, 1), /a is 0.5/],
    [() => table.set(9, {}), /9/],
    [() => table.set(0, { maks: 1 }), /unknown field "maks"/],
    [() => table.overlaps(points, [1, 1]), /upper has 2 numbers/],
    [() => table.overlaps(points, points.with(2, NaN)), /shape 1/],
    [() => table.neighbors(points.with(1, "1"), 1), /points\[1\] is "1"/],
    [() => table.neighbors(points, 0), /cutoff/],
    [() => table.neighbors(points, 9, { maxPairs: 1 }), /1/],
    [() => table.neighbors(points, 1, { cell: [1, 0, 2, 0] }), /cell/],
    [() => table.neighbors(points, 1, { periodic: [true, true] }), /cell needs 4/],
    [() => new FilterTable({ category: [1], mask: [1, 2] }), /mask has 2 values for 1 shapes/],
    [() => new FilterTable({ mask: [2 ** 60] }), /use a bigint/],
    [() => new FilterTable({ group: [1n << 63n] }), /does not fit/],
    [() => new FilterTable({ static: [2] }), /static\[0\] is 2/],
    [() => new FilterTable({ engine: "box2d2", mask: [1 << 20] }), /16 bits/],
    [() => new FilterTable({ mask: 3 }), /mask is one value for all shapes, so length/],
    [() => new FilterTable({ engine: "" }), /engine is ""/],
    [() => new FilterTable({ engine: [] }), /engine is an array/],
    [() => new FilterTable({ engine: "mater" }), /matter/],
    [() => new FilterTable({ length: 2 ** 31 }), /memory/],
  ]) {
    assert.throws(mistake, message);
  }
  assert.deepEqual(table.filter([0, 1, 1, 2]), Uint32Array.of(0, 1));
});

test("a freed table never reads the one that takes its place", () => {
  const freed = sample();
  freed.free();
  const next = sample();
  freed.free();
  assert.throws(() => freed.length, /freed/);
  assert.equal(next.length, 3);
});

test("the surface is that of api/", () => {
  const methods = ["FilterTable", "Tracker"].flatMap((type) =>
    Object.getOwnPropertyNames(pairsieve[type].prototype).map((name) => `${type}.${name}`),
  );
  const names = [...Object.keys(pairsieve), ...methods, ...Object.keys(plugin).map((name) => `matter.${name}`)];
  const listed = readFileSync(process.env.SURFACE, "utf8").trim().split("\n");
  assert.deepEqual(names.filter((name) => !/onShapes|onBodies/.test(name)).sort(), listed);
});

test("many live tables keep their own shapes, and make the memory grow only a few times", () => {
  const script = `
    const { Instance } = WebAssembly;
    let memory;
    WebAssembly.Instance = function (module) {
      const instance = new Instance(module);
      memory = instance.exports.memory;
      return instance;
    };
    const { FilterTable } = require("pairsieve");
    const sizes = new Set();
    const make = (_, group) => [new FilterTable({ group: [group] }), sizes.add(memory.buffer.byteLength)][0];
    const tables = Array.from({ length: 50000 }, make);
    for (let i = 0; i < tables.length; i += 2) tables[i].free();
    for (let i = 0; i < tables.length; i += 2) tables[i] = make(null, i);
    console.log(JSON.stringify([sizes.size, tables.every((table, i) => table.shape(0).group === BigInt(i))]));`;
  const [growths, areIntact] = JSON.parse(execFileSync(process.execPath, ["-e", script]));
  assert.ok(areIntact);
  assert.ok(growths < 20, `${growths} growths`);
});
