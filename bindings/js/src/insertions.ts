/** So many slots are remembered at least. */
const MIN_KEPT = 1024;

/** The slots that a table has filled lately. A tracker must read their boxes, whether or not they have moved. */
export class Insertions {
  /** How many there have ever been. */
  count = 0;
  private latest: number[] = [];
  private kept = MIN_KEPT;

  /** It forgets only what lies a whole table back, when reading every box costs no more. */
  add(slot: number): void {
    this.kept = Math.max(this.kept, slot);
    if (this.latest.length >= 2 * this.kept) this.latest = this.latest.slice(this.kept);
    this.latest.push(slot);
    this.count++;
  }

  /** Those after the first `count`, unless some are forgotten. */
  since(count: number | undefined): number[] | undefined {
    if (count === undefined || this.count - count > this.latest.length) return undefined;
    return this.latest.slice(this.latest.length - (this.count - count));
  }
}
