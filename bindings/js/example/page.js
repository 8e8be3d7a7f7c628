/* global Matter, StockMatter, pairsieve, scenes */
// Steps one scene in both copies of Matter.js, and shows the mean time of a step.

const fields = document.forms[0].elements;
for (const [name, value] of new URLSearchParams(location.search)) if (fields[name]) fields[name].value = value;

const sides = [StockMatter, Matter].map((copy, side) => ({
  ...scenes[fields.scene.value || "cloud"](copy, Number(fields.bodies.value)),
  copy,
  section: document.querySelectorAll("section")[side],
  milliseconds: 0,
}));

function draw({ section, bodies, size }) {
  const context = section.querySelector("canvas").getContext("2d");
  const scale = 360 / size;
  // The view follows the fall.
  const top = bodies.reduce((sum, body) => sum + body.position.y, 0) / bodies.length - size / 2;
  context.clearRect(0, 0, 400, 400);
  for (const { position } of bodies) {
    context.fillRect(20 + position.x * scale, 20 + (position.y - top) * scale, 10 * scale, 10 * scale);
  }
}

function step(count) {
  for (const side of sides) {
    const start = performance.now();
    side.copy.Engine.update(side.engine, 1000 / 60);
    side.milliseconds += performance.now() - start;
    side.section.querySelector("p").textContent = `${(side.milliseconds / count).toFixed(2)} ms per step`;
    draw(side);
  }
  const [stock, ours] = sides;
  const agree = stock.bodies.every(({ position }, i) =>
    ["x", "y"].every((axis) => position[axis] === ours.bodies[i].position[axis]),
  );
  document.querySelector("#result").textContent =
    `Step ${count}: the positions ${agree ? "are identical" : "differ"}, ` +
    `and pairsieve runs at ${(stock.milliseconds / ours.milliseconds).toFixed(2)} times the speed. ` +
    (pairsieve.matter.fallback ?? "The finder is in use.");
  if (count < Number(fields.steps.value)) setTimeout(step, 0, count + 1);
}

step(1);
