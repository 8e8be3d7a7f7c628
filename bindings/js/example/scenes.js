// Scenes for any copy of Matter.js. Each copy builds the same bodies, as the random numbers are seeded.

globalThis.scenes = (() => {
  function seeded(seed) {
    return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  }

  /** Boxes and balls on a jittered square grid, `spacing` apart, above a floor. */
  function grid(Matter, count, spacing, floorDepth) {
    const { Bodies, Composite, Engine } = Matter;
    const random = seeded(count);
    const columns = Math.ceil(Math.sqrt(count));
    const size = columns * spacing;
    const bodies = Array.from({ length: count }, (_, i) => {
      const [x, y] = [i % columns, Math.floor(i / columns)].map((cell) => cell * spacing + random() * (spacing - 9.5));
      return i % 4 ? Bodies.rectangle(x, y, 10, 10) : Bodies.circle(x, y, 5);
    });
    const floor = Bodies.rectangle(size / 2, size + floorDepth + 45, 3 * size, 100, { isStatic: true });
    const engine = Engine.create();
    Composite.add(engine.world, [...bodies, floor]);
    return { engine, size, bodies, random };
  }

  return {
    seeded,
    /** Bodies that drift apart and together as they fall. */
    cloud(Matter, count) {
      const scene = grid(Matter, count, 30, 1e5);
      for (const body of scene.bodies) {
        Matter.Body.setVelocity(body, { x: scene.random() - 0.5, y: scene.random() - 0.5 });
      }
      return scene;
    },
    /** Bodies that rest on each other, so that contacts take most of a step. */
    pile: (Matter, count) => grid(Matter, count, 10, 0),
  };
})();
