// Replaces the sweep of Matter.js's detector. It reaches the same pairs in the same order, so no result changes.

import { BodyOrder } from "./matter-order";
import { isStockFilter, isStockOrder, isStockSweep } from "./matter-stock";
import type { Body, Detector, Matter } from "./matter-types";
import { call, input, output } from "./module";

export interface MatterPlugin {
  name: string;
  version: string;
  for: string;
  /** Called by `Matter.use`. */
  install(matter: unknown): void;
  /** A world with fewer bodies is left to Matter's own sweep, which is faster there. */
  minBodies: number;
  /** Why the last step went to Matter's own detector, or `undefined` if it did not. */
  fallback: string | undefined;
}

/** The numbers that the module takes of a body. */
const BODY_LENGTH = 8;

const orders = new WeakMap<Detector, BodyOrder>();

export const matter: MatterPlugin = {
  name: "pairsieve",
  version: VERSION,
  for: "matter-js",
  install: (module) => install(module as Matter),
  minBodies: 2000,
  fallback: undefined,
};

function install({ version, Detector: functions, Collision: narrowPhase }: Matter): void {
  const stock = functions.collisions;
  const obstacle = !/^0\.20\.\d+$/.test(version)
    ? `the version of Matter.js is ${version}, not 0.20`
    : isStockSweep(stock)
      ? undefined
      : "Detector.collisions was replaced";
  // These wait for a large world, so a small one neither runs their probes nor compiles the module.
  const [hasStockFilter, hasStockOrder] = [remembered(isStockFilter), remembered(isStockOrder)];
  const whyNoModule = remembered<void, string | undefined>(whyUnavailable);

  functions.collisions = (detector, ...others) => {
    matter.fallback =
      obstacle ??
      (detector.bodies.length < matter.minBodies
        ? "the world has fewer bodies than minBodies"
        : hasStockFilter(functions.canCollide) && hasStockOrder(functions._compareBoundsX)
          ? (whyNoModule() ?? search(detector))
          : "Detector.canCollide or its sort order was replaced");
    if (matter.fallback) return stock.call(functions, detector, ...others);
    // A copy, as a replaced narrow phase may call the module.
    return collide(detector, output(1, Uint32Array).slice(), narrowPhase);
  };
}

/** Runs `test` only when its argument is another than the last time. */
function remembered<T, R>(test: (value: T) => R): (value: T) => R {
  let last: { value: T; result: R } | undefined;
  return (value) => {
    if (!last || last.value !== value) last = { value, result: test(value) };
    return last.result;
  };
}

/** WebAssembly SIMD may be absent, or forbidden by the page's content security policy. */
function whyUnavailable(): string | undefined {
  try {
    input(0, Float64Array, 0);
  } catch (error) {
    return `WebAssembly is not available: ${String(error)}`;
  }
}

/** Sorts the bodies, as the next step's ties depend on it, and leaves the pairs in the module. Or says why it cannot. */
function search(detector: Detector): string | undefined {
  try {
    let order = orders.get(detector);
    if (!order?.matches(detector.bodies)) orders.set(detector, (order = new BodyOrder(detector.bodies)));
    const obstacle = readBodies(order);
    if (obstacle) return obstacle;
    call("matter_pairs");
    order.rearrange(detector.bodies, output(0, Uint32Array));
  } catch (error) {
    // The module is out of memory, which Matter's own sweep does not need.
    if (error instanceof RangeError) return error.message;
    throw error;
  }
}

/** Copies what the sweep reads. Returns why the module cannot treat that exactly, if so. */
function readBodies({ bodies, positions }: BodyOrder): string | undefined {
  const numbers = input(0, Float64Array, bodies.length * BODY_LENGTH);
  for (let i = 0; i < bodies.length; i++) {
    const at = positions[i] * BODY_LENGTH;
    const body = bodies[i];
    const { min, max } = body.bounds;
    const { x: left, y: top } = min;
    const { x: right, y: bottom } = max;
    const areNumbers =
      typeof left === "number" && typeof top === "number" && typeof right === "number" && typeof bottom === "number";
    if (!(areNumbers && left <= right && top <= bottom)) return "a body has bounds that are NaN or reversed";
    const filter = body.collisionFilter;
    if (!filter) return "a body has no collisionFilter";
    const { category, mask, group } = filter;
    if (typeof category !== "number" || typeof mask !== "number" || typeof group !== "number") {
      return "a body's category, mask or group is no number";
    }
    numbers[at] = left;
    numbers[at + 1] = top;
    numbers[at + 2] = right;
    numbers[at + 3] = bottom;
    numbers[at + 4] = category >>> 0;
    numbers[at + 5] = mask >>> 0;
    // A group of NaN equals no other, so it acts as none.
    numbers[at + 6] = group || 0;
    numbers[at + 7] = body.isStatic || body.isSleeping ? 1 : 0;
  }
}

function collide(detector: Detector, candidates: Uint32Array, { collides }: Matter["Collision"]): unknown[] {
  const { bodies, pairs, collisions } = detector;
  let count = 0;
  for (let next = 0; next < candidates.length; next += 2) {
    const first = bodies[candidates[next]];
    const second = bodies[candidates[next + 1]];
    const firstParts = first.parts;
    const secondParts = second.parts;
    if (firstParts.length === 1 && secondParts.length === 1) {
      const collision = collides(first, second, pairs);
      if (collision) collisions[count++] = collision;
      continue;
    }
    // Part 0 of a compound is its hull.
    for (let i = firstParts.length > 1 ? 1 : 0; i < firstParts.length; i++) {
      for (let j = secondParts.length > 1 ? 1 : 0; j < secondParts.length; j++) {
        const collision = !areApart(firstParts[i], secondParts[j]) && collides(firstParts[i], secondParts[j], pairs);
        if (collision) collisions[count++] = collision;
      }
    }
  }
  if (collisions.length !== count) collisions.length = count;
  return collisions;
}

function areApart({ bounds: a }: Body, { bounds: b }: Body): boolean {
  return a.min.x > b.max.x || a.max.x < b.min.x || a.max.y < b.min.y || a.min.y > b.max.y;
}
