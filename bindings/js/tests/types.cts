import pairsieve = require("pairsieve");
import plugin = require("pairsieve/matter");

export const pairs: Uint32Array = new pairsieve.FilterTable({ length: 1 }).filter([0, 0]);
export const name: string = plugin.name;
