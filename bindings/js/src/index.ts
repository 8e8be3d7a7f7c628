export type { Integer, Pairs } from "./arguments";
export type { Columns, Shape } from "./fields";
export { matter, type MatterPlugin } from "./matter";
export type { Distances, Images, Out, Result } from "./results";
export { neighbors, overlaps } from "./search";
export type { BoxOptions, CellOptions, PointOptions, SearchOptions } from "./search";
export { FilterTable } from "./table";
export type { Explanation, TableOptions } from "./table";
