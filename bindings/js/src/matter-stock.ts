// Tells Matter's own functions from replacements, which may have been put in before the plug-in.
//
// Minifiers rewrite the source, so it cannot be compared. A function counts as the original if it names
// nothing but its two parameters and the usual properties, and gives the original's answers on a set of probes.

import type { Body, Filter, Matter } from "./matter-types";

type Functions = Matter["Detector"];

export function isStockFilter(canCollide: Functions["canCollide"]): boolean {
  const bits = [0, 1, 2, -1];
  const filters = bits.flatMap((category) =>
    bits.flatMap((mask) => [-2, -1, 0, 1, 2].map((group) => ({ category, mask, group }))),
  );
  const stock = (a: Filter, b: Filter): boolean =>
    a.group === b.group && a.group !== 0 ? a.group > 0 : (a.mask & b.category) !== 0 && (b.mask & a.category) !== 0;
  return (
    namesOnly(canCollide, ["category", "mask", "group", "0"]) &&
    filters.every((a) => filters.every((b) => Boolean(canCollide(a, b)) === stock(a, b)))
  );
}

export function isStockOrder(compare: Functions["_compareBoundsX"]): boolean {
  const at = (x: number): Body => ({ bounds: { min: { x } } }) as Body;
  return namesOnly(compare, ["bounds", "min", "x"]) && compare(at(2), at(7.5)) === -5.5;
}

/** Another plug-in's wrapper calls the sweep, and so does not name what the sweep names. */
export function isStockSweep(collisions: Functions["collisions"]): boolean {
  return ["_compareBoundsX", "canCollide", "isSleeping"].every((name) => String(collisions).includes(name));
}

function namesOnly(code: unknown, properties: string[]): boolean {
  const source = String(code).replace(/\/\*[^]*?\*\/|\/\/.*/g, "");
  const head = /^\s*(?:function)?\s*[\w$]*\s*\(\s*([\w$]+)\s*,\s*([\w$]+)\s*\)/.exec(source);
  if (!head) return false;
  const allowed = [head[1], head[2], "if", "return", ...properties];
  return (source.slice(head[0].length).match(/[\w$]+/g) ?? []).every((word) => allowed.includes(word));
}
