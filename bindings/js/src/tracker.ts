import { type Integer, expectKeys, expectList, index, inputReals, integer, isTyped, real, shown } from "./arguments";
import { FREED, call, input, output, view } from "./module";
import { checkOut, copyResult } from "./results";
import { type Reals, measure } from "./search";
import { type SpaceOptions, axesOf } from "./space";
import { FilterTable } from "./table";

export interface TrackerOptions extends SpaceOptions {
  /** A step with more pairs, or a query with more hits, is an error. By default 1,000,000,000. */
  maxPairs?: number;
}

/** Flat pairs, each with its lower index first. */
export interface Changes {
  began: Uint32Array;
  ended: Uint32Array;
}

export interface UpdateOptions {
  /** The shapes whose boxes may have changed. Only those and the boxes of new shapes are read. */
  moved?: ArrayLike<Integer>;
  /** Arrays to write into. A new array stands in for one that is too short, so no event is lost. */
  out?: Partial<Changes>;
}

export interface RayHits {
  /** Flat: `[ray, shape, ray, shape, ...]`. */
  hits: Uint32Array;
  /** Where each enters its box: from 0 at the origin, or inside the box, to 1 at the end. */
  t: Float64Array;
}

export interface QueryOptions<Out> {
  /** Finds only the shapes whose category shares a bit with it. */
  mask?: Integer;
  /** Arrays to write into. The result is made of views of their starts. */
  out?: Out;
}

const CHANGES = { began: "Uint32Array", ended: "Uint32Array" } as const;
const PAIRS = { pairs: "Uint32Array" } as const;
const HITS = { hits: "Uint32Array" } as const;
const RAY_HITS = { hits: "Uint32Array", t: "Float64Array" } as const;

/** The module's input for the movers, and its number for no limit. */
const [MOVED, NONE] = [2, -1];

const cleaner = new FinalizationRegistry<number>((handle) => call("tracker_free", handle));

/** Follows the boxes of a table's shapes from step to step, and sees the table's edits. */
export class Tracker {
  private handle: number;
  private readonly table: FilterTable;
  private readonly axes: 2 | 3;
  private readonly hasSpare: boolean;
  /** How many shapes had been inserted in the table at the last step. */
  private insertions: number | undefined;

  constructor(table: FilterTable, options: TrackerOptions = {}) {
    if (!(table instanceof FilterTable)) throw new TypeError(`table is ${shown(table)}, which is no FilterTable`);
    expectKeys("option", options, ["dimensions", "maxPairs"]);
    const { dimensions, maxPairs } = options;
    this.table = table;
    this.axes = axesOf(options) as 2 | 3;
    this.hasSpare = dimensions !== undefined;
    this.handle = call("tracker_new", this.axes, isAbsent(maxPairs) ? NONE : index("maxPairs", maxPairs));
    cleaner.register(this, this.handle, this);
  }

  /** Gives the tracker's memory back now. Otherwise the garbage collector does. */
  free(): void {
    if (cleaner.unregister(this)) call("tracker_free", this.handle);
    this.handle = FREED;
  }

  get dimensions(): 2 | 3 {
    return this.axes;
  }

  /** Takes a step. Removing `ended` from the last step's pairs and then adding `began` gives `table.overlaps`. */
  update(lower: Reals, upper: Reals, options: UpdateOptions = {}): Changes {
    expectKeys("option", options, ["moved", "out"]);
    const { table, axes } = this;
    const corners = Object.entries({ lower, upper });
    const shapes = measure(corners, axes, table.length, this.hasSpare);
    const out = checkOut<Changes>(options.out, CHANGES, { lower, upper, moved: options.moved });
    const moved = isAbsent(options.moved) ? undefined : movers(options.moved, shapes);
    const inserted = table["insertions"].since(this.insertions);
    corners.forEach(([name, reals], slot) => {
      if (!moved || !inserted) return inputReals(slot, name, reals, axes * shapes, false);
      const room = input(slot, Float64Array, axes * shapes);
      copyRows(room, name, reals, moved, axes);
      copyRows(room, name, reals, inserted, axes);
    });
    if (moved) input(MOVED, Uint32Array, moved.length).set(moved);
    call("tracker_update", this.handle, table["handle"], moved ? 1 : 0);
    this.insertions = table["insertions"].count;
    const places = output(0, Uint32Array);
    return { began: copyEvents(places[0], places[1], out.began), ended: copyEvents(places[2], places[3], out.ended) };
  }

  /** The pairs of the last step. None is stored, so this takes as long as a search. */
  pairs(options: { out?: Uint32Array } = {}): Uint32Array {
    expectKeys("option", options, ["out"]);
    const out = checkOut<{ pairs: Uint32Array }>(options.out, PAIRS, {});
    return copyResult(call("tracker_pairs", this.handle), PAIRS, out).pairs;
  }

  /** `[query, shape, ...]` for each box of the last step that each query box overlaps or touches. */
  overlaps(lower: Reals, upper: Reals, options: QueryOptions<Uint32Array> = {}): Uint32Array {
    const mask = inputQueries({ lower, upper }, this.axes, options);
    const out = checkOut<{ hits: Uint32Array }>(options.out, HITS, { lower, upper });
    return copyResult(call("tracker_overlaps", this.handle, ...mask), HITS, out).hits;
  }

  /** The boxes of the last step that each segment meets. The hits of one ray are not sorted. */
  raycast(origins: Reals, ends: Reals, options: QueryOptions<Partial<RayHits>> = {}): RayHits {
    const mask = inputQueries({ origins, ends }, this.axes, options);
    const out = checkOut<RayHits>(options.out, RAY_HITS, { origins, ends });
    return copyResult(call("tracker_raycast", this.handle, ...mask), RAY_HITS, out);
  }
}

function isAbsent(value: unknown): value is undefined | null {
  return value === undefined || value === null;
}

function movers(moved: ArrayLike<Integer>, shapes: number): Uint32Array {
  expectList("moved", moved);
  const isReady = isTyped(moved, "Uint32Array");
  const list = isReady ? (moved as Uint32Array) : new Uint32Array(moved.length);
  for (let i = 0; i < list.length; i++) {
    if (!isReady) list[i] = index("moved", moved[i], i);
    if (list[i] >= shapes) throw new RangeError(`moved[${i}] is ${list[i]}, outside the table of ${shapes} shapes`);
  }
  return list;
}

function copyRows(room: Float64Array, name: string, reals: Reals, shapes: ArrayLike<number>, axes: number): void {
  for (let i = 0; i < shapes.length; i++) {
    for (let at = axes * shapes[i], end = at + axes; at < end; at++) room[at] = real(name, reals[at], at);
  }
}

function copyEvents(address: number, count: number, out: Uint32Array | undefined): Uint32Array {
  const events = view(Uint32Array, address, 2 * count);
  if (!out || out.length < events.length) return events.slice();
  out.set(events);
  return out.subarray(0, events.length);
}

/** Returns the module's arguments for the mask. */
function inputQueries(given: Record<string, Reals>, axes: number, options: QueryOptions<unknown>): [number, bigint] {
  expectKeys("option", options, ["mask", "out"]);
  const sides = Object.entries(given);
  const count = measure(sides, axes);
  sides.forEach(([name, reals], slot) => inputReals(slot, name, reals, axes * count, false));
  return isAbsent(options.mask) ? [0, 0n] : [1, integer("mask", options.mask, undefined, true)];
}
