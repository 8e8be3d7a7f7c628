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

const TYPES = { Uint32Array, Int32Array, Float32Array, Float64Array };

type Arrays = Record<string, InstanceType<(typeof TYPES)[keyof typeof TYPES]> | undefined>;

/** The type of each quantity, in the order of the module's outputs. One that this call lacks is `undefined`. */
export type Layout<Found> = Record<keyof Found & string, keyof typeof TYPES | undefined>;

/** Checks `out` against the `layout`, and against the named arrays that the call reads. */
export function checkOut<Found>(out: unknown, layout: Layout<Found>, inputs: Record<string, unknown>): Partial<Found> {
  if (out === undefined) return {};
  const quantities = Object.keys(layout) as (keyof Layout<Found>)[];
  const arrays = (isList(out) || out instanceof ArrayBuffer ? { [quantities[0]]: out } : out) as Arrays;
  expectKeys("output", arrays, quantities);
  const taken = Object.entries(inputs);
  for (const quantity of quantities) {
    const [array, type, name] = [arrays[quantity], layout[quantity], `out.${quantity}`];
    if (array === undefined) continue;
    if (!type) throw new TypeError(`${name} is given, but this search has no ${quantity}`);
    if (!isTyped(array, type)) throw new TypeError(`${name} must be of the type ${type}`);
    const shared = taken.find(([, other]) => sharesMemory(array, other));
    if (shared) throw new RangeError(`${name} shares memory with ${shared[0]}`);
    taken.push([name, array]);
  }
  return arrays as Partial<Found>;
}

/** The `count` pairs of the last call. Nothing is written unless everything fits. */
export function copyResult<Found>(count: number, layout: Layout<Found>, out: Partial<Found>): Found {
  const copies = Object.entries<keyof typeof TYPES | undefined>(layout).flatMap(([quantity, type], slot) => {
    if (!type) return [];
    const source = output<NonNullable<Arrays[string]>>(slot, TYPES[type]);
    const target = (out as Arrays)[quantity] ?? new TYPES[type](source.length);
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
