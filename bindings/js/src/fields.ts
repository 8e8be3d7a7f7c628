// The fields of a shape, as they cross into and out of the module.

import { type Integer, flag, integer, isList, place, shown } from "./arguments";
import { input, output } from "./module";

/** What the rule reads of one shape. */
export interface Shape<Whole = Integer> {
  /** Up to 64 bits. A negative value is two's complement, so -1 is every bit. */
  category: Whole;
  /** The categories that this shape accepts. */
  mask: Whole;
  /** Within one non-zero group, positive always collides and negative never. */
  group: Whole;
  /** Different worlds never collide, unless one is -1, the default. */
  world: Whole;
  /** Shapes of one body never collide, unless it is -1, the default. */
  body: Whole;
  /** Two static shapes never collide. */
  static: boolean | 0 | 1;
  /** Only Rapier's rule reads it. */
  mode: "and" | "or";
}

/** Each field as an array with a value for each shape, or as one value for all. */
export type Columns = {
  [Field in keyof Shape]?: Shape[Field] | ArrayLike<Field extends "static" ? boolean | number : Shape[Field]>;
};

/** In the order of the module's inputs. */
export const FIELDS = ["category", "mask", "group", "world", "body", "static", "mode"] as const;

/** The number of shapes: the length of the first field that is an array. */
export function lengthOf(columns: Columns): number {
  const given = FIELDS.filter((field) => columns[field] !== undefined);
  const list = given.map((field): unknown => columns[field]).find(isList);
  if (list || given.length === 0) return list?.length ?? 0;
  throw new RangeError(`${given[0]} is one value for all shapes, so length must say how many there are`);
}

export function inputFields(columns: Columns, length: number): void {
  FIELDS.forEach((field, slot) => {
    const values: unknown = columns[field];
    if (isList(values) && values.length !== length) {
      throw new RangeError(`${field} has ${values.length} values for ${length} shapes`);
    }
    const room = input(slot, BigInt64Array, values === undefined ? 0 : length);
    if (isList(values)) for (let i = 0; i < length; i++) room[i] = encode(field, values[i], i);
    else if (values !== undefined) room.fill(encode(field, values));
  });
}

export function outputShape(): Shape<bigint> {
  const [category, mask, group, world, body, isStatic, isOr] = output(0, BigInt64Array);
  const bits = { category: BigInt.asUintN(64, category), mask: BigInt.asUintN(64, mask) };
  return { ...bits, group, world, body, static: isStatic === 1n, mode: isOr ? "or" : "and" };
}

function encode(field: keyof Shape, value: unknown, position?: number): bigint {
  if (field === "static") return flag(field, value, position) ? 1n : 0n;
  if (field !== "mode") return integer(field, value, position, field === "category" || field === "mask");
  if (value === "and" || value === "or") return value === "or" ? 1n : 0n;
  throw new RangeError(`${place(field, position)} is ${shown(value)}, not one of "and", "or"`);
}
