// Copies the result of a search out of the module, into new arrays or the caller's.

import { expectKeys, isList, isTyped } from "./arguments";
import { output } from "./module";

/** What a search returns when it has more than pairs. */
export interface Result {
  pairs: Uint32Array;
  shifts?: Int32Array;
  distances?: Float32Array | Float64Array;
}

/** Pair `k` is `pairs[2k]` with the image of `pairs[2k + 1]` that lies `shifts[Dk]`, `shifts[Dk + 1]`, ... cells away. */
export interface Images {
  pairs: Uint32Array;
  shifts: Int32Array;
}

export interface Distances {
  pairs: Uint32Array;
  /** One for each pair, in the precision of the search. */
  distances: Float32Array | Float64Array;
}

/** The caller's arrays for a result. A lone one is for the pairs. */
export type Out = Uint32Array | Partial<Result>;

/** In the order of the module's outputs. */
const QUANTITIES = ["pairs", "shifts", "distances"] as const;
const TYPES = { Uint32Array, Int32Array, Float32Array, Float64Array };

/** The type of each quantity that a search gives. */
export type Layout = { [Quantity in keyof Result]: keyof typeof TYPES };

/** Checks `out` against the `layout`, and against the named arrays that the search reads. */
export function checkOut(out: Out | undefined, layout: Layout, inputs: Record<string, unknown>): Partial<Result> {
  if (out === undefined) return {};
  const arrays = (isList(out) || out instanceof ArrayBuffer ? { pairs: out } : out) as Partial<Result>;
  expectKeys("output", arrays, QUANTITIES);
  const taken = Object.entries(inputs);
  for (const quantity of QUANTITIES) {
    const [array, type, name] = [arrays[quantity], layout[quantity], `out.${quantity}`];
    if (array === undefined) continue;
    if (!type) throw new TypeError(`${name} is given, but this search has no ${quantity}`);
    if (!isTyped(array, type)) throw new TypeError(`${name} must be of the type ${type}`);
    const shared = taken.find(([, other]) => sharesMemory(array, other));
    if (shared) throw new RangeError(`${name} shares memory with ${shared[0]}`);
    taken.push([name, array]);
  }
  return arrays;
}

/** The `count` pairs of the last search. Nothing is written unless everything fits. */
export function copyResult(count: number, layout: Layout, out: Partial<Result>): Result {
  const copies = QUANTITIES.flatMap((quantity, slot) => {
    const type = layout[quantity];
    if (!type) return [];
    const source = output<NonNullable<Result[keyof Result]>>(slot, TYPES[type]);
    const target = out[quantity] ?? new TYPES[type](source.length);
    if (target.length >= source.length) return [{ quantity, source, target }];
    const message = `out.${quantity} has room for ${target.length} numbers, but ${count} pairs need ${source.length}`;
    throw Object.assign(new RangeError(message), { needed: count });
  });
  for (const { source, target } of copies) target.set(source);
  const views = copies.map(({ quantity, source, target }) => [quantity, target.subarray(0, source.length)]);
  return Object.fromEntries(views);
}

function sharesMemory(a: ArrayBufferView, b: unknown): boolean {
  if (!ArrayBuffer.isView(b) || a.buffer !== b.buffer) return false;
  return Math.max(a.byteOffset, b.byteOffset) < Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength);
}
