// The picture of the tree, and the ways to move about in it.

import { Camera } from "./camera.js";
import { knob, measureCard } from "./card.js";
import { $, onDrag, setText } from "./dom.js";
import { axes, layOut } from "./layout.js";
import { outlet, overlaps, paintScene, readable } from "./scene.js";
import { Surface } from "./surface.js";

/** The least scale at which a node is shown on purpose. */
const comfortable = 0.7;

export class Stage {
  #axes = axes.down;
  #following = false;

  constructor(view) {
    this.view = view;
    this.surface = new Surface($("tree"), (g) => this.#paint(g), () => this.camera.untouched && this.#frame());
    this.camera = new Camera(this.surface);
    view.on("tree", () => {
      view.tree.nodes.forEach(measureCard);
      this.#frame();
    });
    view.on("frame", () => this.#follow());
    view.on("reveal", () => this.show(view.selected));
    for (const event of ["frame", "details", "select"]) view.on(event, () => this.surface.repaint());
    this.#listenToPointer();
    this.#listenToKeys();
    this.#listenToTools();
  }

  #paint(g) {
    if (this.view.tree) this.view.lookAt(paintScene(g, this.view, this.camera, this.#axes));
  }

  #layOut() {
    this.camera.extent = layOut(this.view.tree.shown, this.#axes);
    this.view.emit("fold");
    this.surface.repaint();
  }

  /** Chooses the direction in which the tree fits best, and shows as much as stays readable. */
  #frame() {
    const { tree } = this.view, { camera } = this;
    if (!tree) return;
    const [down, right] = [axes.down, axes.right].map((way) => camera.fitting(layOut(tree.shown, way)));
    this.#axes = down >= Math.min(right, 0.9) ? axes.down : axes.right;
    this.#layOut();
    camera.untouched = true;
    camera.centre(tree.root, camera.fitting() < readable ? comfortable : camera.fitting());
    camera.fill();
  }

  #refit(change) {
    change();
    this.#layOut();
    this.camera.fit();
    this.camera.untouched = false;
  }

  /** Folds or unfolds a node, which stays where it is on the screen. */
  toggle(node) {
    const { x, y } = node, { scale } = this.camera;
    this.view.tree.toggle(node);
    this.#layOut();
    this.camera.pan((x - node.x) * scale.x, (y - node.y) * scale.y);
  }

  /** Brings a node into sight, unless it is. */
  show(node) {
    const unfolded = this.view.tree.reveal(node), seen = this.camera.window();
    if (unfolded) this.#layOut();
    const inner = { x: seen.x + node.w, y: seen.y + node.h, w: seen.w - 2 * node.w, h: seen.h - 2 * node.h };
    if (!unfolded && overlaps(node, inner) && this.camera.zoom >= readable) return;
    this.camera.centre(node, Math.max(this.camera.zoom, comfortable));
    this.camera.fill();
    this.camera.untouched = false;
    this.surface.repaint();
  }

  #follow() {
    const node = this.#following && this.view.tree.busiest(this.view.frame.states);
    if (node) this.show(node);
  }

  #setFollowing(following) {
    this.#following = following;
    $("follow").ariaPressed = following;
  }

  #pick({ offsetX, offsetY }) {
    const point = this.camera.toTree(offsetX, offsetY), shown = this.view.tree?.shown ?? [];
    const onKnob = (node) => {
      const { x, y } = outlet(node, this.#axes);
      return node.children.length > 0 && Math.abs(point.x - x) < (node.folded ? 2 : 1.2) * knob && Math.abs(point.y - y) < 1.2 * knob;
    };
    return { folds: shown.find(onKnob), node: shown.find((node) => overlaps(node, { ...point, w: 0, h: 0 })) };
  }

  #listenToPointer() {
    const { canvas } = this.surface;
    onDrag(canvas, (dx, dy) => {
      this.#setFollowing(false);
      this.camera.pan(dx, dy);
      this.surface.repaint();
    }, (event) => {
      const { folds, node } = this.#pick(event);
      if (folds) this.toggle(folds);
      else this.view.select(node);
    });
    canvas.addEventListener("dblclick", (event) => {
      const { folds, node } = this.#pick(event);
      if (node && !folds) this.toggle(node);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const rate = (event.deltaMode ? 0.05 : 0.0015) * (event.ctrlKey ? 4 : 1); // a pinch has ctrlKey
      this.#zoom(Math.exp(-event.deltaY * rate), event.offsetX, event.offsetY);
    }, { passive: false });
  }

  #zoom(factor, x, y) {
    this.camera.zoomBy(factor, x, y);
    this.surface.repaint();
  }

  #listenToKeys() {
    this.surface.canvas.addEventListener("keydown", (event) => {
      const { tree, selected } = this.view;
      if (!tree || event.ctrlKey || event.metaKey || event.altKey) return;
      const node = selected ?? tree.root, siblings = node.parent?.children ?? [], place = siblings.indexOf(node);
      const [out, into, before, after] = this.#axes === axes.down ? ["Up", "Down", "Left", "Right"] : ["Left", "Right", "Up", "Down"];
      const go = (to) => () => this.view.reveal((selected && to) ?? node);
      const actions = {
        [`Arrow${out}`]: go(node.parent), [`Arrow${into}`]: go(node.children[0]),
        [`Arrow${before}`]: go(siblings[place - 1]), [`Arrow${after}`]: go(siblings[place + 1]),
        Enter: () => this.toggle(node), "+": () => $("zoom-in").click(), "-": () => $("zoom-out").click(), 0: () => $("fit").click(),
      };
      if (!actions[event.key]) return;
      event.preventDefault();
      actions[event.key]();
    });
  }

  #listenToTools() {
    const { view } = this, step = 1.4;
    const tools = {
      "zoom-in": () => this.#zoom(step),
      "zoom-out": () => this.#zoom(1 / step),
      fit: () => this.#refit(() => {}),
      turn: () => this.#refit(() => (this.#axes = this.#axes === axes.down ? axes.right : axes.down)),
      fold: () => this.#refit(() => view.tree.foldWhere((node) => node.depth > 0 && view.letter(node) !== "R")),
      unfold: () => this.#refit(() => view.tree.foldWhere(() => false)),
      follow: () => this.#setFollowing(!this.#following),
    };
    for (const [id, use] of Object.entries(tools)) $(id).addEventListener("click", () => view.tree && use());

    const search = (from) => {
      const matches = view.tree?.find($("search").value) ?? [], next = (matches.indexOf(from) + 1) % matches.length;
      setText($("matches"), matches.length ? `${next + 1} of ${matches.length}` : $("search").value && "none");
      if (matches.length) view.reveal(matches[next]);
    };
    $("search").addEventListener("input", () => search());
    $("search").addEventListener("keydown", (event) => event.key === "Enter" && search(view.selected));
  }
}
