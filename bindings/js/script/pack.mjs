// pack.mjs MODULE: prints the WebAssembly module as the JSON that `unpack.mjs` reads.

import { readFileSync } from "node:fs";
import { compress, init } from "@bokuweb/zstd-wasm";

await init();
const packed = compress(readFileSync(process.argv[2]), 22);
const padded = Buffer.concat([packed], Math.ceil(packed.length / 4) * 4);
let text = "";
for (let at = 0; at < padded.length; at += 4) {
  const word = padded.readUInt32BE(at);
  text += String.fromCharCode(...[4, 3, 2, 1, 0].map((place) => 40 + (Math.floor(word / 85 ** place) % 85)));
}
console.log(JSON.stringify({ length: packed.length, text }));
