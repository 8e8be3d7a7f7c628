// The parts of Matter.js that the plug-in touches.

export interface Filter {
  category: number;
  mask: number;
  group: number;
}

export interface Body {
  bounds: { min: { x: number; y: number }; max: { x: number; y: number } };
  collisionFilter: Filter;
  isStatic: boolean;
  isSleeping: boolean;
  parts: Body[];
}

export interface Detector {
  bodies: Body[];
  pairs: unknown;
  collisions: unknown[];
}

export interface Matter {
  version: string;
  Collision: { collides: (a: Body, b: Body, pairs: unknown) => unknown };
  Detector: {
    /** Before 0.18 it took other arguments. */
    collisions: (detector: Detector, ...others: unknown[]) => unknown[];
    canCollide: (a: Filter, b: Filter) => boolean;
    _compareBoundsX: (a: Body, b: Body) => number;
  };
}
