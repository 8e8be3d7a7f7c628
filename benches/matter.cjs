/* global scenes */
// Times whole steps of Matter.js with and without the plug-in, and checks that both end alike.
// NODE_PATH must name a node_modules folder that holds pairsieve and matter-js.
// Arguments pick a scene, and then its sizes.

const assert = require("node:assert");
require("../bindings/js/example/scenes.js");

function loadMatter() {
  delete require.cache[require.resolve("matter-js")];
  return require("matter-js");
}

const COUNTS = { cloud: [200, 1000, 2000, 5000, 20000], pile: [200, 1000, 2000, 5000] };
const [scene, ...sizes] = process.argv.slice(2);
assert(!scene || Object.hasOwn(COUNTS, scene), `there is no scene ${scene}; choose cloud or pile`);
for (const size of sizes) assert(/^[1-9]\d*$/.test(size), `${size} is no number of bodies`);

const copies = [loadMatter(), loadMatter()];
copies[1].Common.logLevel = 0;
copies[1].use(require("pairsieve/matter"));

console.log("| Scene | Bodies | Stock, ms per step | With pairsieve | Speed |\n| --- | --- | --- | --- | --- |");
for (const name of scene ? [scene] : Object.keys(COUNTS)) {
  for (const count of sizes.length ? sizes.map(Number) : COUNTS[name]) {
    const times = [[], []];
    // A small scene is run many times over, so that the compiler has warmed up.
    for (let round = 0; round < Math.ceil(6000 / count); round++) {
      const runs = copies.map((Matter) => scenes[name](Matter, count));
      for (let step = 0; step < 80; step++) {
        // The two take turns, so that a slow spell of the machine falls on both.
        for (const side of step % 2 ? [0, 1] : [1, 0]) {
          const start = performance.now();
          copies[side].Engine.update(runs[side].engine, 1000 / 60);
          times[side].push(performance.now() - start);
        }
      }
      assert.deepStrictEqual(...runs.map(({ bodies }) => bodies.map((body) => body.position)));
    }
    const [stock, ours] = times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
    console.log(
      `| ${name} | ${count} | ${stock.toPrecision(3)} | ${ours.toPrecision(3)} | ${(stock / ours).toFixed(2)}x |`,
    );
  }
}
