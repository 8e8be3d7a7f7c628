// Calls into the WebAssembly module. `rust/lib.rs` describes the convention.

import bytes from "pairsieve.wasm";

type Exports = Record<string, (...numbers: (number | bigint)[]) => number>;

interface ViewType<View> {
  new (buffer: ArrayBuffer, offset: number, length: number): View;
  readonly BYTES_PER_ELEMENT: number;
}

/** The handle of no table and no tracker. */
export const FREED = 2 ** 32 - 1;

let instance: WebAssembly.Instance | undefined;

/** The module is compiled at its first use, and at once, so that no caller has to wait for a promise. */
function exported(): WebAssembly.Exports {
  instance ??= new WebAssembly.Instance(new WebAssembly.Module(bytes));
  return instance.exports;
}

function memory(): ArrayBuffer {
  return (exported().memory as WebAssembly.Memory).buffer;
}

export function call(name: string, ...numbers: (number | bigint)[]): number {
  const result = (exported() as Exports)[name](...numbers);
  if (result < 0) throw new RangeError(outputText(0));
  return result;
}

/** A part of the module's memory. It is valid only until the next call that does work. */
export function view<View>(type: ViewType<View>, address: number, length: number): View {
  return new type(memory(), address, length);
}

/** Room for an argument. A view is valid only until the next call, as memory may grow. */
export function input<View>(slot: number, type: ViewType<View>, length: number): View {
  const size = length * type.BYTES_PER_ELEMENT;
  if (size >= 2 ** 31) throw new RangeError(`an array of ${size} bytes is past the limit of 2 GiB`);
  return view(type, call("input", slot, size), length);
}

export function inputText(slot: number, text: string): void {
  const encoded = new TextEncoder().encode(text);
  input(slot, Uint8Array, encoded.length).set(encoded);
}

/** A result, as a view that is valid only until the next call that does work. */
export function output<View>(slot: number, type: ViewType<View>): View {
  const length = call("output_bytes", slot) / type.BYTES_PER_ELEMENT;
  return view(type, call("output_address", slot), length);
}

export function outputText(slot: number): string {
  return new TextDecoder().decode(output(slot, Uint8Array));
}
