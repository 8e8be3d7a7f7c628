// The space of a search: how many axes and shapes its flat coordinates have, and its periodic cell.

import { expectList, flag, isList, real, shown } from "./arguments";
import { input } from "./module";

export interface SpaceOptions {
  /** How many numbers each shape has. By default 2, unless a cell is 3D. */
  dimensions?: 2 | 3;
}

export interface Cell {
  /** The 2 or 3 vectors of a periodic cell, one after the other, or a length for each axis. */
  cell: ArrayLike<number>;
  /** Along which of the vectors the points repeat. By default all. */
  periodic?: ArrayLike<boolean | number>;
}

export function axesOf({ dimensions, cell }: SpaceOptions & Partial<Cell>): number {
  if (dimensions !== undefined && dimensions !== 2 && dimensions !== 3) {
    throw new RangeError(`dimensions is ${shown(dimensions)}, not 2 or 3`);
  }
  // A length alone never means 3, as it is also that of a 2D buffer with room to spare.
  return dimensions ?? (cell?.length === 3 || cell?.length === 9 ? 3 : 2);
}

/** The number of shapes that fill `reals`. */
export function countShapes(name: string, reals: ArrayLike<number>, axes: number): number {
  expectFlat(name, reals);
  if (reals.length % axes === 0) return reals.length / axes;
  const advice = axes === 2 ? "; for 3D, give the option dimensions" : "";
  throw new RangeError(`${name} has ${reals.length} numbers, but each shape has ${axes}${advice}`);
}

export function expectFlat(name: string, reals: ArrayLike<number>): void {
  expectList(name, reals);
  if (isList(reals[0])) throw new TypeError(`${name} must be flat, as in [x0, y0, x1, y1]; call .flat()`);
}

/** Copies the cell's numbers to input `slot` and its periodic axes to the next. Returns whether there is a cell. */
export function inputCell(slot: number, axes: number, { cell, periodic }: Partial<Cell>): boolean {
  if (periodic === undefined && (cell === undefined || cell === null)) return false;
  if (!isList(cell) || (cell.length !== axes * axes && cell.length !== axes)) {
    throw new RangeError(`cell needs ${axes * axes} numbers: ${axes} vectors, one after the other; or ${axes} lengths`);
  }
  if (periodic !== undefined && !(isList(periodic) && periodic.length === axes)) {
    throw new RangeError(`periodic needs ${axes} booleans`);
  }
  const flags = Array.from({ length: axes }, (_, axis) => !periodic || flag("periodic", periodic[axis], axis));
  const numbers = Array.from(cell, (value, position) => real("cell", value, position));
  input(slot, Float64Array, numbers.length).set(numbers);
  input(slot + 1, Uint8Array, axes).set(flags.map(Number));
  return true;
}
