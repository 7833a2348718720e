// The simulated robots on their floor.

import { $ } from "./dom.js";
import { fade, fillRound, Surface, theme, write } from "./surface.js";

const gridStep = 2; // metres

function paintFloor(g, { bounds: [left, bottom, right, top], walls, robots }, { width, height }) {
  const scale = Math.min(width / (right - left), height / (top - bottom));
  const at = (x, y) => [width / 2 + (x - (left + right) / 2) * scale, height / 2 - (y - (bottom + top) / 2) * scale];
  const box = ([x0, y0, x1, y1]) => [...at(x0, y1), (x1 - x0) * scale, (y1 - y0) * scale];

  fillRound(g, ...box([left, bottom, right, top]), 8, theme.ground);
  g.beginPath();
  for (let x = left + gridStep; x < right; x += gridStep) g.rect(...box([x, bottom, x, top]));
  for (let y = bottom + gridStep; y < top; y += gridStep) g.rect(...box([left, y, right, y]));
  Object.assign(g, { strokeStyle: fade(theme.line, 0.55), lineWidth: 1 }).stroke();
  for (const wall of walls ?? []) fillRound(g, ...box(wall), 1.5, theme.edge);

  for (const { x, y, way } of robots.filter((robot) => robot.way)) {
    g.beginPath();
    for (const point of [[x, y], ...way]) g.lineTo(...at(...point));
    g.setLineDash([1, 4]);
    Object.assign(g, { strokeStyle: theme.running, lineWidth: 1.6, lineCap: "round" }).stroke();
    g.setLineDash([]);
    g.beginPath();
    g.arc(...at(...way.at(-1)), 3.5, 0, 2 * Math.PI);
    g.stroke();
  }
  const places = robots.map((robot) => at(robot.x, robot.y));
  robots.forEach((robot, i) => {
    const [x, y] = places[i], crowded = places.some(([a, b]) => x - a > 3 && x - a < 36 && Math.abs(y - b) < 18);
    paintRobot(g, robot, x, y, crowded ? 1 : -1);
  });
}

/** The name goes to the left if side is -1, and to the right if it is 1. */
function paintRobot(g, { name, yaw, way, blocked }, x, y, side) {
  const colour = blocked ? theme.failure : way ? theme.running : theme.muted;
  g.save();
  g.translate(x, y);
  g.rotate(-yaw);
  fillRound(g, -9, -9, 18, 18, 9, fade(colour, 0.22));
  g.fillStyle = colour;
  g.fill(new Path2D("M6.5 0L-4.5 -4.8L-2.2 0L-4.5 4.8z"));
  g.restore();
  g.textAlign = side < 0 ? "right" : "left";
  write(g, name, x + 11 * side, y, `600 10.5px ${theme.sans}`, theme.text, 70);
}

export function showMap(view) {
  const surface = new Surface($("map"), (g) => view.floor && paintFloor(g, view.floor, surface));
  view.on("runs", () => {
    $("floor").hidden = !view.floor;
    $("floor").classList.toggle("past", view.at !== null); // the robots are only known as they are now
    if (view.floor) surface.repaint();
  });
}
