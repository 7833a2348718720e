// Which part of the laid-out tree is on the screen.

import { clamp } from "./dom.js";

/** Below this scale cards are plain boxes. */
export const legible = 0.3;

const closest = 2.5, toolbar = 40;

export class Camera {
  /** The screen position of the tree's origin, and the scale on each axis. */
  offset = { x: 0, y: 0 };
  scale = { x: 1, y: 1 };
  zoom = 1;
  /** Whether the user has left the framing alone. */
  untouched = true;
  extent = { w: 1, h: 1 };

  constructor(surface) {
    this.surface = surface;
  }

  #room() {
    return { w: this.surface.width, h: this.surface.height - toolbar };
  }

  fitting(extent = this.extent) {
    const room = this.#room();
    return Math.max(1e-6, Math.min(room.w / extent.w, room.h / extent.h, 1.15));
  }

  /** Far out, an axis that already fits shrinks no further, so that a long thin tree does not become a line. */
  #setZoom(zoom) {
    const room = this.#room();
    this.zoom = zoom;
    const least = (size) => Math.min(legible, room[size] / this.extent[size]);
    this.scale = { x: Math.max(zoom, least("w")), y: Math.max(zoom, least("h")) };
  }

  #place(point, x, y) {
    this.offset = { x: x - point.x * this.scale.x, y: y - point.y * this.scale.y };
  }

  fit() {
    this.centre({ x: 0, y: 0, ...this.extent }, this.fitting());
  }

  centre({ x, y, w, h }, zoom = this.zoom) {
    this.#setZoom(zoom);
    this.#place({ x: x + w / 2, y: y + h / 2 }, this.surface.width / 2, (this.surface.height + toolbar) / 2);
  }

  /** Moves as little as it takes to leave no empty space on one side while the tree is cut off on the other. */
  fill() {
    const room = this.#room();
    for (const [axis, size, start] of [["x", "w", 0], ["y", "h", toolbar]]) {
      const spare = room[size] - this.extent[size] * this.scale[axis];
      this.offset[axis] = start + (spare > 0 ? spare / 2 : clamp(this.offset[axis] - start, spare, 0));
    }
  }

  pan(dx, dy) {
    this.offset.x += dx;
    this.offset.y += dy;
    this.untouched = false;
  }

  zoomBy(factor, x = this.surface.width / 2, y = this.surface.height / 2) {
    const point = this.toTree(x, y);
    this.#setZoom(clamp(this.zoom * factor, Math.min(this.zoom, this.fitting() * 0.7), closest));
    this.#place(point, x, y);
    this.untouched = false;
  }

  toTree(x, y) {
    return { x: (x - this.offset.x) / this.scale.x, y: (y - this.offset.y) / this.scale.y };
  }

  /** The part of the tree that is on the screen. */
  window() {
    return { ...this.toTree(0, 0), w: this.surface.width / this.scale.x, h: this.surface.height / this.scale.y };
  }
}
