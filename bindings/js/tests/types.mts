// Must compile against the installed package, as must its CommonJS twin.
import { FilterTable, type Images } from "pairsieve";
import plugin from "pairsieve/matter";

const table = new FilterTable({ category: new Uint32Array(2), mask: -1, static: [true, false] });
export const images: Images = table.neighbors([0, 0, 1, 1], 2, { cell: [3, 0, 0, 3] });
export const pairs: Uint32Array = table.overlaps([0, 0, 0, 1, 1, 1], [2, 2, 2, 3, 3, 3], { dimensions: 3 });
export const name: string = plugin.name;
// @ts-expect-error A field has no such name.
table.set(0, { maks: 1 });
