// Must compile against the installed package, as must its CommonJS twin.
import { FilterTable, neighbors, overlaps, type CellOptions, type Images, type SearchOptions } from "pairsieve";
import { Tracker, type Changes } from "pairsieve";
import plugin from "pairsieve/matter";

const table = new FilterTable({ category: new Uint32Array(2), mask: -1, static: [true, false] });
export const images: Images = table.neighbors([0, 0, 1, 1], 2, { cell: [3, 0, 0, 3] });
export const pairs: Uint32Array = table.overlaps([0, 0, 0, 1, 1, 1], [2, 2, 2, 3, 3, 3], { dimensions: 3 });
export const name: string = plugin.name;
// @ts-expect-error A field has no such name.
table.set(0, { maks: 1 });

const points = [0, 0, 1, 1];
const [open, periodic]: [SearchOptions, CellOptions] = [{ maxPairs: 9 }, { cell: [3, 3] }];
export const lists: Uint32Array[] = [
  neighbors(points, 2),
  table.neighbors(points, 2, undefined),
  table.neighbors(points, 2, open),
  table.neighbors(points, 2, periodic).pairs,
  neighbors(points, { radii: [1, 1], strict: true, out: new Uint32Array(8) }),
  overlaps(points, points, { others: [points, points], out: { pairs: new Uint32Array(8) } }),
];
export const distance: number = neighbors(points, 2, { others: points, distances: true }).distances[0];
export const { shifts, distances } = table.neighbors(points, { radii: [1, 1], cell: [3, 3], distances: true });
// @ts-expect-error Points need a cutoff or radii.
neighbors(points, { strict: true });
// @ts-expect-error Boxes have no distances.
overlaps(points, points, { distances: true });

const tracker = new Tracker(table, { dimensions: 2, maxPairs: 9 });
export const changes: Changes = tracker.update(points, points, { moved: [0], out: { began: new Uint32Array(8) } });
export const hits: Uint32Array[] = [tracker.pairs(), tracker.overlaps(points, points, { mask: 1n })];
export const t: Float64Array = tracker.raycast(points, points, { out: { t: new Float64Array(4) } }).t;
// @ts-expect-error A step has no mask.
tracker.update(points, points, { mask: 1 });
