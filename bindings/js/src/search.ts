// Searches, with or without a table.

import { expectKeys, expectList, flag, index, inputReals, isList, isTyped, real } from "./arguments";
import { call } from "./module";
import { type Distances, type Images, type Layout, type Out, type Result, checkOut, copyResult } from "./results";
import { type Cell, type SpaceOptions, axesOf, countShapes, expectFlat, inputCell } from "./space";

/** Flat numbers, such as `[x0, y0, x1, y1, ...]`. */
export type Reals = ArrayLike<number>;

export interface SearchOptions extends SpaceOptions {
  /** More kept pairs than this are an error. By default 1,000,000,000. */
  maxPairs?: number;
  /** Leaves out boxes that only touch, and points that lie exactly at the cutoff. */
  strict?: boolean;
  /** Arrays to write into. The result is made of views of their starts. */
  out?: Out;
}

export interface BoxOptions extends SearchOptions {
  /** A second set. Pair `[i, j]` is then box `i` of the first and box `j` of this. A table lists both sets. */
  others?: readonly [lower: Reals, upper: Reals];
}

export interface PointOptions extends SearchOptions {
  /** A second set. Pair `[i, j]` is then point `i` of the first and point `j` of this. A table lists both sets. */
  others?: Reals;
  /** Also returns the distance of each pair. */
  distances?: boolean;
  /** Lets bodies and exclusions drop only the nearest image of a pair. */
  excludeNearestOnly?: boolean;
}

export interface CellOptions extends PointOptions, Cell {}

/** The options under which the result is pairs alone. */
export interface OpenOptions extends PointOptions {
  cell?: undefined;
  distances?: false;
}

/** One cutoff, or a radius for each point of the first set and then of `others`. */
export type Reach<Options> = [cutoff: number, options: Options] | [options: Options & { radii: Reals }];

interface Table {
  handle: number;
  length: number;
}

/** The points of a set, or its lower and upper corners, each under its name. */
type Shapes = [name: string, reals: Reals][];

type Options = Omit<Partial<CellOptions>, "others"> & { radii?: Reals };

const COMMON = ["dimensions", "maxPairs", "others", "strict", "out"];
const OF_POINTS = [...COMMON, "radii", "distances", "cell", "periodic", "excludeNearestOnly"];

/** The module's inputs, and its number for no table or no limit. */
const [FIRST_SET, SECOND_SET, REACH, CELL, NONE] = [0, 2, 4, 5, -1];

/** The pairs of boxes that overlap or touch. In 3D, give `dimensions`. */
export function overlaps(lower: Reals, upper: Reals, options?: BoxOptions): Uint32Array {
  return searchBoxes(undefined, lower, upper, options);
}

/** The pairs of points that are within a cutoff or their radii. In 3D, give `dimensions`. In a cell, each image counts. */
export function neighbors(points: Reals, ...reach: Reach<CellOptions & { distances: true }>): Images & Distances;
export function neighbors(points: Reals, ...reach: Reach<CellOptions>): Images;
export function neighbors(points: Reals, ...reach: Reach<PointOptions & { distances: true }>): Distances;
export function neighbors(points: Reals, ...reach: Reach<OpenOptions | undefined> | [cutoff: number]): Uint32Array;
export function neighbors(points: Reals, ...reach: Reach<Partial<CellOptions>>): Uint32Array | Result;
export function neighbors(points: Reals, ...reach: unknown[]): Uint32Array | Result {
  return searchPoints(undefined, points, reach);
}

export function searchBoxes(
  table: Table | undefined,
  lower: Reals,
  upper: Reals,
  options: BoxOptions = {},
): Uint32Array {
  expectKeys("option", options, COMMON);
  const { others } = options;
  if (others !== undefined && !(Array.isArray(others) && others.length === 2 && others.every(isList))) {
    throw new TypeError("others must be two arrays, [lower, upper]");
  }
  const second: Shapes = others?.map((reals, corner) => [`others[${corner}]`, reals]) ?? [];
  return search(table, Object.entries({ lower, upper }), second, undefined, options).pairs;
}

export function searchPoints(table: Table | undefined, points: Reals, reach: unknown[]): Uint32Array | Result {
  const isOptions = typeof reach[0] === "object" && reach[0] !== null && !isList(reach[0]) && reach[1] === undefined;
  const [cutoff, given = {}] = isOptions ? [undefined, reach[0]] : reach;
  const options = given as Options & PointOptions;
  expectKeys("option", options, OF_POINTS);
  const { others, radii } = options;
  const hasCutoff = cutoff !== undefined && cutoff !== null;
  if (hasCutoff === (radii !== undefined)) {
    throw new TypeError(`give a cutoff or the option radii${hasCutoff ? ", not both" : ""}`);
  }
  const second: Shapes = others === undefined ? [] : [["others", others]];
  const result = search(table, [["points", points]], second, hasCutoff ? real("cutoff", cutoff) : undefined, options);
  return result.shifts || result.distances ? result : result.pairs;
}

function search(
  table: Table | undefined,
  first: Shapes,
  second: Shapes,
  cutoff: number | undefined,
  options: Options,
): Result {
  const { radii, maxPairs } = options;
  const axes = axesOf(options);
  // Only a table can tell where one set ends and the spare room begins.
  const shapes = second.length ? undefined : table?.length;
  const hasSpare = shapes !== undefined && options.dimensions !== undefined;
  const counts = [measure(first, axes, shapes, hasSpare), second.length && measure(second, axes)];
  const total = counts[0] + counts[1];
  if (table && total !== table.length) {
    throw new RangeError(
      `the two sets have ${counts.join(" and ")} shapes in ${axes} dimensions, but the table has ${table.length}`,
    );
  }
  const inputs = Object.fromEntries([...first, ...second]);
  if (radii !== undefined) {
    expectList("radii", radii);
    if (hasSpare ? radii.length < total : radii.length !== total) {
      throw new RangeError(`radii has ${radii.length} values for ${total} points in ${axes} dimensions`);
    }
    inputs.radii = radii;
  }

  const isNarrow = Object.values(inputs).every((reals) => isTyped(reals, "Float32Array"));
  first.forEach(([name, reals], corner) => inputReals(FIRST_SET + corner, name, reals, axes * counts[0], isNarrow));
  second.forEach(([name, reals], corner) => inputReals(SECOND_SET + corner, name, reals, axes * counts[1], isNarrow));
  if (radii) inputReals(REACH, "radii", radii, total, isNarrow);
  if (cutoff !== undefined) inputReals(REACH, "cutoff", [cutoff], 1, isNarrow);
  const hasCell = inputCell(CELL, axes, options);
  const [hasDistances, isStrict, isNearestOnly] = (["distances", "strict", "excludeNearestOnly"] as const).map(
    (name) => options[name] !== undefined && flag(name, options[name]),
  );
  const layout: Layout<Result> = { pairs: "Uint32Array", shifts: undefined, distances: undefined };
  if (hasCell) layout.shifts = "Int32Array";
  if (hasDistances) layout.distances = isNarrow ? "Float32Array" : "Float64Array";
  const out = checkOut<Result>(options.out, layout, { ...inputs, cell: options.cell, periodic: options.periodic });

  // From the lowest bit up, as in `rust/search.rs`.
  const bits = [first.length === 2, radii, second.length, hasCell, hasDistances, isStrict, isNearestOnly];
  const flags = bits.reduce<number>((all, isSet, bit) => all | (isSet ? 1 << bit : 0), 0);
  const limit = maxPairs === undefined || maxPairs === null ? NONE : index("maxPairs", maxPairs);
  return copyResult(call("search", table?.handle ?? NONE, flags, isNarrow ? 4 : 8, axes, limit), layout, out);
}

/** The number of shapes in a set, whose arrays must agree with each other, and with `known` if that is given. */
export function measure(set: Shapes, axes: number, known?: number, hasSpare = false): number {
  const shapes = known ?? countShapes(...set[0], axes);
  for (const [name, reals] of set) {
    expectFlat(name, reals);
    if (hasSpare ? reals.length >= axes * shapes : reals.length === axes * shapes) continue;
    const isLong = known !== undefined && reals.length > axes * shapes;
    throw new RangeError(
      `${name} has ${reals.length} numbers, but ${shapes} shapes in ${axes} dimensions have ${axes * shapes}` +
        (isLong ? "; for 3D or for spare room, give the option dimensions" : ""),
    );
  }
  return shapes;
}
