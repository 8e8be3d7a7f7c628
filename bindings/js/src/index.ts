export type { Integer, Pairs } from "./arguments";
export type { Columns, Shape } from "./fields";
export { matter, type MatterPlugin } from "./matter";
export { FilterTable } from "./table";
export type { CellOptions, Explanation, Images, SearchOptions, TableOptions } from "./table";
