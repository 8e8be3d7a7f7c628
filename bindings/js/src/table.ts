import { type Integer, type Pairs, expectKeys, index, integer, shown } from "./arguments";
import { inputBodyPairs, inputShapePairs } from "./arguments";
import { type Columns, FIELDS, type Shape, inputFields, lengthOf, outputShape } from "./fields";
import { Insertions } from "./insertions";
import { FREED, call, inputText, output, outputText } from "./module";
import type { Distances, Images, Result } from "./results";
import type { BoxOptions, CellOptions, OpenOptions, PointOptions, Reach, Reals } from "./search";
import { searchBoxes, searchPoints } from "./search";

export interface TableOptions extends Columns {
  /** An engine's name, such as "matter" or "box2d2", which sets the rule, the field widths and the defaults. */
  engine?: string;
  /** The number of shapes, where no field is an array. */
  length?: number;
  /** Pairs of shapes that never collide. */
  exclusions?: Pairs;
  /** Pairs of bodies whose shapes never collide. */
  bodyExclusions?: Pairs;
  /** Pairs of shapes that collide whatever else the rule says, unless their worlds differ. */
  forcedPairs?: Pairs;
  /** The same for pairs of bodies. */
  forcedBodies?: Pairs;
}

export interface Explanation {
  keep: boolean;
  /** The line of the rule that decided. */
  line: string;
  /** The verdict and its reason, for people to read. */
  text: string;
}

const OPTIONS = [...FIELDS, "engine", "length", "exclusions", "bodyExclusions", "forcedPairs", "forcedBodies"];

const cleaner = new FinalizationRegistry<number>((handle) => call("table_free", handle));

/** The shapes of a scene, with what decides whether two may collide. Shapes count from 0. */
export class FilterTable {
  private handle: number;
  private readonly insertions = new Insertions();

  /** Copies the fields. One that is left out has the engine's default. */
  constructor(options: TableOptions = {}) {
    expectKeys("option", options, OPTIONS);
    const length = index("length", options.length ?? lengthOf(options));
    const engine = options.engine ?? undefined;
    if (engine !== undefined && (typeof engine !== "string" || engine === "")) {
      throw new TypeError(`engine is ${shown(engine)}, which is no engine's name`);
    }
    inputFields(options, length);
    inputText(FIELDS.length, engine ?? "");
    inputShapePairs(FIELDS.length + 1, "exclusions", options.exclusions ?? []);
    inputShapePairs(FIELDS.length + 2, "forcedPairs", options.forcedPairs ?? []);
    inputBodyPairs(FIELDS.length + 3, "bodyExclusions", options.bodyExclusions ?? []);
    inputBodyPairs(FIELDS.length + 4, "forcedBodies", options.forcedBodies ?? []);
    this.handle = call("table_new", length);
    cleaner.register(this, this.handle, this);
  }

  /** Gives the table's memory back now. Otherwise the garbage collector does. */
  free(): void {
    if (cleaner.unregister(this)) call("table_free", this.handle);
    this.handle = FREED;
  }

  /** The number of slots, removed ones included. */
  get length(): number {
    return call("table_len", this.handle);
  }

  /** The shape in a slot, unless it was removed. */
  shape(shape: number): Shape<bigint> | undefined {
    return call("table_shape", this.handle, index("shape", shape)) ? outputShape() : undefined;
  }

  /** Changes those fields of one shape. */
  set(shape: number, fields: Partial<Shape>): void {
    expectKeys("field", fields, FIELDS);
    inputFields(fields, 1);
    call("table_set", this.handle, index("shape", shape));
  }

  /** Adds a shape, in a removed slot if there is one, and returns its index. */
  insert(fields: Partial<Shape> = {}): number {
    expectKeys("field", fields, FIELDS);
    inputFields(fields, 1);
    const slot = call("table_insert", this.handle);
    this.insertions.add(slot);
    return slot;
  }

  /** Other indices stay valid, and the slot collides with nothing until it is reused. */
  remove(shape: number): void {
    call("table_remove", this.handle, index("shape", shape));
  }

  /** Like the next seven, returns whether that changed the table. */
  exclude(a: number, b: number): boolean {
    return this.onShapes("exclude", a, b);
  }

  unexclude(a: number, b: number): boolean {
    return this.onShapes("unexclude", a, b);
  }

  force(a: number, b: number): boolean {
    return this.onShapes("force", a, b);
  }

  unforce(a: number, b: number): boolean {
    return this.onShapes("unforce", a, b);
  }

  excludeBodies(a: Integer, b: Integer): boolean {
    return this.onBodies("exclude_bodies", a, b);
  }

  unexcludeBodies(a: Integer, b: Integer): boolean {
    return this.onBodies("unexclude_bodies", a, b);
  }

  forceBodies(a: Integer, b: Integer): boolean {
    return this.onBodies("force_bodies", a, b);
  }

  unforceBodies(a: Integer, b: Integer): boolean {
    return this.onBodies("unforce_bodies", a, b);
  }

  collides(a: number, b: number): boolean {
    return this.onShapes("collides", a, b);
  }

  /** The pairs that may collide, in their order. */
  filter(pairs: Pairs): Uint32Array {
    inputShapePairs(0, "pairs", pairs);
    const kept = call("filter", this.handle);
    return output(0, Uint32Array).slice(0, 2 * kept);
  }

  /** 1 for each pair that may collide, and 0 for each other. */
  mask(pairs: Pairs): Uint8Array {
    inputShapePairs(0, "pairs", pairs);
    call("mask", this.handle);
    const bits = output(0, Uint8Array);
    return new Uint8Array(pairs.length / 2).map((_, pair) => (bits[pair >> 3] >> (pair & 7)) & 1);
  }

  /** The pairs of boxes that overlap or touch, and may collide. In 3D, give `dimensions`. */
  overlaps(lower: Reals, upper: Reals, options?: BoxOptions): Uint32Array {
    return searchBoxes({ handle: this.handle, length: this.length }, lower, upper, options);
  }

  /** The pairs of points that are within a cutoff or their radii, and may collide. In a cell, each image counts. */
  neighbors(points: Reals, ...reach: Reach<CellOptions & { distances: true }>): Images & Distances;
  neighbors(points: Reals, ...reach: Reach<CellOptions>): Images;
  neighbors(points: Reals, ...reach: Reach<PointOptions & { distances: true }>): Distances;
  neighbors(points: Reals, ...reach: Reach<OpenOptions | undefined> | [cutoff: number]): Uint32Array;
  neighbors(points: Reals, ...reach: Reach<Partial<CellOptions>>): Uint32Array | Result;
  neighbors(points: Reals, ...reach: unknown[]): Uint32Array | Result {
    return searchPoints({ handle: this.handle, length: this.length }, points, reach);
  }

  /** Says whether two shapes collide, and why. `names` has a name for each shape. */
  explain(a: number, b: number, names: ArrayLike<string> = []): Explanation {
    inputText(0, names[a] ?? "");
    inputText(1, names[b] ?? "");
    return { keep: this.onShapes("explain", a, b), line: outputText(1), text: outputText(0) };
  }

  private onShapes(method: string, a: number, b: number): boolean {
    return call(method, this.handle, index("a", a), index("b", b)) === 1;
  }

  private onBodies(method: string, a: Integer, b: Integer): boolean {
    return call(method, this.handle, integer("a", a), integer("b", b)) === 1;
  }
}
