// Matter.js's own `canCollide`, over bare filter objects and typed arrays. See measure.py.
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const Matter = require("matter-js");

const folder = process.argv[2];
const read = (Type, name) => new Type(new Uint8Array(fs.readFileSync(path.join(folder, name))).buffer);
const [categories, masks, groups] = ["category", "mask", "group"].map((name) => read(BigInt64Array, name));
// `| 0` keeps the fields small integers, which V8 stores in the object itself.
const filters = Array.from(groups, (group, index) => ({
  category: Number(categories[index]) | 0,
  mask: Number(masks[index]) | 0,
  group: Number(group) | 0,
}));
const pairs = read(Int32Array, "pairs");
const out = new Int32Array(pairs.length);
const { canCollide } = Matter.Detector;

function sieve() {
  let end = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    const a = pairs[at];
    const b = pairs[at + 1];
    if (canCollide(filters[a], filters[b])) {
      out[end++] = a;
      out[end++] = b;
    }
  }
  return end;
}

// Enough runs for the optimising compiler to have taken over.
for (let run = 0; run < 10; run++) sieve();
fs.writeFileSync(path.join(folder, "branching.kept"), out.subarray(0, sieve()));
console.log(`${Matter.version}\tbranching`);
readline.createInterface({ input: process.stdin }).on("line", () => {
  const start = process.hrtime.bigint();
  sieve();
  console.log(String(process.hrtime.bigint() - start));
});
