// Paints the part of a tree that the camera sees.

import { legible } from "./camera.js";
import { paintCard, paintKnob } from "./card.js";
import { clamp } from "./dom.js";
import { childrenShown } from "./layout.js";
import { fade, theme } from "./surface.js";
import { looks } from "./words.js";

export const readable = 0.45;

export const overlaps = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

/** Where a node's edges leave it. */
export function outlet(node, { along, length, across, breadth }) {
  return { [along]: node[along] + node[length], [across]: node[across] + node[breadth] / 2 };
}

/** Returns the nodes whose text can be read. */
export function paintScene(g, view, camera, axes) {
  const seen = camera.window(), inSight = view.tree.shown.filter((node) => overlaps(node, seen));
  if (camera.zoom < legible) {
    paintFromAfar(g, view, camera, inSight, axes);
    return [];
  }
  g.translate(camera.offset.x, camera.offset.y);
  g.scale(camera.zoom, camera.zoom);
  paintEdges(g, view, seen, axes);
  const at = ({ x, y }, paint) => {
    g.translate(x, y);
    paint();
    g.translate(-x, -y);
  };
  for (const node of inSight) {
    at(node, () => paintCard(g, view, node, camera.zoom >= readable));
    if (node.children.length > 0) at(outlet(node, axes), () => paintKnob(g, view, node));
  }
  return camera.zoom >= readable ? inSight : [];
}

function paintEdges(g, view, seen, axes) {
  const { along, across, breadth, levelGap } = axes;
  const point = (a, b) => (along === "x" ? [a, b] : [b, a]);
  const low = seen[across] - levelGap, high = seen[across] + seen[breadth] + levelGap;
  const paths = { edge: new Path2D(), skipped: new Path2D(), halted: new Path2D(), success: new Path2D(), failure: new Path2D(), running: new Path2D() };
  for (const node of view.tree.shown) {
    const children = childrenShown(node), first = children[0], last = children.at(-1);
    if (!first || first[across] > high || last[across] + last[breadth] < low) continue;
    const start = outlet(node, axes), from = clamp(start[across], low, high), bend = first[along] - levelGap / 2;
    const drawn = new Set(); // edges that leave the screen on one side all look alike
    for (const child of children) {
      const to = clamp(child[across] + child[breadth] / 2, low, high);
      const look = looks[view.letter(child)], tone = look.fresh ? look.tone : "edge", path = paths[tone];
      if (to === low || to === high) {
        if (drawn.has(tone + to)) continue;
        drawn.add(tone + to);
      }
      const curve = Math.min(9, Math.abs(to - from) / 2);
      path.moveTo(...point(start[along], from));
      if (curve > 0.5) {
        path.arcTo(...point(bend, from), ...point(bend, to), curve);
        path.arcTo(...point(bend, to), ...point(child[along], to), curve);
      }
      path.lineTo(...point(child[along], to));
    }
  }
  for (const [tone, path] of Object.entries(paths)) {
    g.strokeStyle = theme[tone];
    g.lineWidth = tone === "running" ? 2 : 1.4;
    g.stroke(path);
  }
}

/** Paints boxes in whole pixels, each only once, and the more urgent states last. */
function paintFromAfar(g, view, { offset, scale }, inSight, axes) {
  const box = (x, y, w, h) => [
    Math.floor(offset.x + x * scale.x), Math.floor(offset.y + y * scale.y), Math.ceil(w * scale.x), Math.ceil(h * scale.y),
  ];
  const { along, across, breadth, length, levelGap } = axes;
  g.fillStyle = theme.line;
  for (const node of view.tree.shown) {
    const children = childrenShown(node), first = children[0], last = children.at(-1);
    if (!first || (last[across] - first[across]) * scale[across] < 3) continue;
    const trunk = {
      [along]: first[along] - levelGap / 2, [length]: 1,
      [across]: first[across] + first[breadth] / 2, [breadth]: last[across] + (last[breadth] - first[breadth]) / 2 - first[across],
    };
    g.fillRect(...box(trunk.x, trunk.y, trunk.w, trunk.h));
  }
  const layers = Map.groupBy(inSight, (node) => view.letter(node));
  for (const letter of ".kshfKSHFR") {
    const { tone, fresh } = looks[letter], painted = new Set();
    g.fillStyle = fade(theme[tone], fresh === false ? 0.35 : 0.8);
    for (const { x, y, w, h } of layers.get(letter) ?? []) {
      const pixels = box(x, y, w, h), key = pixels[0] * 65536 + pixels[1];
      if (!painted.has(key)) g.fillRect(...pixels);
      painted.add(key);
    }
  }
  if (view.selected && inSight.includes(view.selected)) {
    const [x, y, w, h] = box(view.selected.x, view.selected.y, view.selected.w, view.selected.h);
    g.strokeStyle = theme.text;
    g.strokeRect(x - 2.5, y - 2.5, w + 5, h + 5);
  }
}
