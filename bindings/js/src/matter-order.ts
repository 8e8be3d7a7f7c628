import type { Body } from "./matter-types";

/**
 * A detector's bodies in the order in which they came, with the position of each in its sorted list.
 *
 * That is the order of the engine's other loops and mostly of memory, so reading in it misses the cache less.
 */
export class BodyOrder {
  readonly bodies: Body[];
  readonly positions: Uint32Array;
  /** The inverse of `positions`. */
  private readonly indices: Uint32Array;

  constructor(sorted: Body[]) {
    this.bodies = sorted.slice();
    this.positions = new Uint32Array(sorted.length);
    for (let i = 0; i < sorted.length; i++) this.positions[i] = i;
    this.indices = this.positions.slice();
  }

  /** Whether nothing else has changed the list. */
  matches(sorted: Body[]): boolean {
    const { bodies, positions } = this;
    if (sorted.length !== bodies.length) return false;
    for (let k = 0; k < bodies.length; k++) if (sorted[positions[k]] !== bodies[k]) return false;
    return true;
  }

  /** Puts the body from position `old[i]` of the list at position `i`. */
  rearrange(sorted: Body[], old: Uint32Array): void {
    const { bodies, positions, indices } = this;
    for (let i = 0; i < old.length; i++) positions[indices[old[i]]] = i;
    for (let k = 0; k < bodies.length; k++) {
      indices[positions[k]] = k;
      sorted[positions[k]] = bodies[k];
    }
  }
}
