// The module's bytes for the script tag, where size counts most: Zstandard, as five characters for four bytes.
// The browser's own decompression would need an `await`.

import { decompress } from "fzstd";
import { length, text } from "pairsieve.packed";

const words = new DataView(new ArrayBuffer((text.length / 5) * 4));
for (let at = 0; at < text.length / 5; at++) {
  let word = 0;
  for (let place = 0; place < 5; place++) word = 85 * word + text.charCodeAt(5 * at + place) - 40;
  words.setUint32(4 * at, word);
}

export default decompress(new Uint8Array(words.buffer, 0, length));
