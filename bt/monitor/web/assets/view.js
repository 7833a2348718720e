// What the page shows. The parts of the page listen to it.

import { clamp } from "./dom.js";

export class View {
  #events = new EventTarget();

  connected = false;
  runs = [];
  floor = null;
  /** The ID of the run that the user chose, or "" for the latest. */
  pinned = "";
  run = null;
  tree = null;
  frame = null;
  /** What only a live tree can tell, by UID, and its blackboards. */
  details = new Map();
  boards = [];
  paused = false;

  /** The moment that is shown, or null for the latest. */
  at = null;
  /** -1 or 1 asks for the change before or after that moment. */
  step = 0;
  selected = null;
  inSight = [];

  on(event, listener) {
    this.#events.addEventListener(event, listener);
  }

  emit(event) {
    this.#events.dispatchEvent(new Event(event));
  }

  letter(node) {
    return this.frame.states[node.uid - 1];
  }

  took(node) {
    return this.frame.nodes[node.uid]?.took ?? 0;
  }

  reason(node) {
    return this.frame.nodes[node.uid]?.reason || (this.decisive() === node && this.frame.ending.reason) || "";
  }

  detailsOf(node) {
    return (this.at === null && this.details.get(node.uid)) || [];
  }

  /** How the run ended, if the moment shown is its end. */
  ending() {
    return this.frame?.at >= this.frame?.length ? this.frame.ending : undefined;
  }

  /** The node that ended the run. */
  decisive() {
    return this.tree.node(this.ending()?.uid);
  }

  /** The UIDs of the nodes that the server is asked about. */
  asked() {
    const most = 300;
    return [this.selected, ...this.inSight.slice(0, most)].filter(Boolean).map((node) => node.uid).join();
  }

  lookAt(nodes) {
    const before = this.asked();
    this.inSight = nodes;
    if (this.asked() !== before) this.emit("ask");
  }

  select(node) {
    this.selected = node ?? null;
    this.emit("select");
    this.emit("ask");
  }

  reveal(node) {
    this.select(node);
    this.emit("reveal");
  }

  seek(at, step = 0) {
    if (!this.frame || !this.connected) return;
    this.at = at === null ? null : clamp(Math.round(at), 0, this.frame.length);
    this.step = step;
    this.emit("ask");
  }
}
