// Checks arguments and copies them into the module. A typed array would cut a bad value short without a word.

import { input } from "./module";

/** A whole number. Past 2^53 it must be a `bigint`. */
export type Integer = number | bigint;

/** Flat pairs: `[a0, b0, a1, b1, ...]`. */
export type Pairs = ArrayLike<Integer>;

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Unlike `instanceof`, it knows an array from another realm, such as a frame or a `vm` context. */
export function isTyped(value: unknown, type: `${"Uint" | "Int" | "Float"}32Array` | "Float64Array"): boolean {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === (type as string);
}

export function expectList(name: string, value: unknown): void {
  if (!isList(value)) throw new TypeError(`${name} must be an array or a typed array, not ${String(value)}`);
}

export function expectKeys(what: string, object: object, known: readonly string[]): void {
  if (typeof object !== "object" || object === null) throw new TypeError(`expected an object of ${what}s`);
  const unknown = Object.keys(object).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new TypeError(`unknown ${what} "${unknown}"; expected ${known.join(", ")}`);
}

/** A shape's index. Whether the table has that shape is checked by the module. */
export function index(name: string, value: unknown, position?: number): number {
  const number = typeof value === "bigint" ? Number(value) : value;
  if (typeof number === "number" && number >>> 0 === number) return number;
  throw new RangeError(`${place(name, position)} is ${shown(value)}, which is no whole number from 0 to 2^32 - 1`);
}

/** A signed 64-bit value or, for bits, an unsigned one too. */
export function integer(name: string, value: unknown, position?: number, isBits = false): bigint {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) === value || (isBits && BigInt.asUintN(64, value) === value)) return value;
    throw new RangeError(`${place(name, position)} is ${value}, which does not fit 64 bits`);
  }
  const advice = Number.isInteger(value) ? "may have been rounded; use a bigint" : "is no whole number";
  throw new RangeError(`${place(name, position)} is ${shown(value)}, which ${advice}`);
}

/** A boolean, 0 or 1. Whether any other value is truthy says nothing of what it means: `"false"` is. */
export function flag(name: string, value: unknown, position?: number): boolean {
  if (value === true || value === false || value === 0 || value === 1) return Boolean(value);
  throw new RangeError(`${place(name, position)} is ${shown(value)}, not one of false, true, 0, 1`);
}

export function inputShapePairs(slot: number, name: string, pairs: Pairs): void {
  expectPairs(name, pairs);
  const room = input(slot, Uint32Array, pairs.length);
  if (isTyped(pairs, "Uint32Array")) room.set(pairs as Uint32Array);
  else for (let i = 0; i < pairs.length; i++) room[i] = index(name, pairs[i], i);
}

export function inputBodyPairs(slot: number, name: string, pairs: Pairs): void {
  expectPairs(name, pairs);
  const room = input(slot, BigInt64Array, pairs.length);
  for (let i = 0; i < pairs.length; i++) room[i] = integer(name, pairs[i], i);
}

/** Copies the first `length` numbers, and reads no other. */
export function inputReals(
  slot: number,
  name: string,
  reals: ArrayLike<number>,
  length: number,
  isNarrow: boolean,
): void {
  const room = isNarrow ? input(slot, Float32Array, length) : input(slot, Float64Array, length);
  if (isTyped(reals, "Float32Array") || isTyped(reals, "Float64Array")) {
    room.set((reals as Float64Array).subarray(0, length));
  } else for (let i = 0; i < length; i++) room[i] = real(name, reals[i], i);
}

export function real(name: string, value: unknown, position?: number): number {
  if (typeof value === "number") return value;
  throw new TypeError(`${place(name, position)} is ${shown(value)}, which is no number`);
}

function expectPairs(name: string, pairs: Pairs): void {
  expectList(name, pairs);
  if (isList(pairs[0])) throw new TypeError(`${name} must be flat, as in [a0, b0, a1, b1]; call .flat()`);
  if (pairs.length % 2) throw new RangeError(`${name} has ${pairs.length} values, but pairs need an even number`);
}

export function place(name: string, position?: number): string {
  return position === undefined ? name : `${name}[${position}]`;
}

export function shown(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value) : isList(value) ? "an array" : String(value);
}
