// A row for each node that has run, with a bar for each of its runs.

import { $, clamp, onDrag } from "./dom.js";
import { paintIcon } from "./icons.js";
import { ask, isLive, keepDoing } from "./link.js";
import { fade, fillRound, Surface, theme, write } from "./surface.js";
import { clock, looks, second } from "./words.js";

const rowHeight = 22, axisHeight = 24, rightMargin = 16, shortest = 1e5;

/** The least of 1, 2, 5, 10… that is at least x. */
function roundUp(x) {
  const unit = 10 ** Math.floor(Math.log10(x));
  return unit * [1, 2, 5, 10].find((n) => n * unit >= x);
}

export class Timeline {
  #rows = [];
  #visited = "";
  /** The last answer: the stretch of time, and a letter a column for each UID. */
  #bars = null;
  /** The stretch of time that the user zoomed in on, or null for the whole run. */
  #zoomed = null;

  constructor(view) {
    this.view = view;
    this.surface = new Surface($("timeline"), (g) => this.#paint(g), () => view.emit("ask"));
    view.on("run", () => (this.#bars = this.#zoomed = null));
    for (const event of ["frame", "fold"]) view.on(event, () => this.#listRows());
    view.on("select", () => this.#scrollTo(view.selected));
    keepDoing(view, () => (isLive(view) ? 100 : 1000), () => this.#refresh());
    this.#listen();
  }

  get #labels() {
    return Math.min(250, Math.round(this.surface.width * 0.3));
  }

  get #columns() {
    return Math.max(1, Math.floor(this.surface.width - this.#labels - rightMargin));
  }

  /** A live run's axis grows in steps, so that the bars hold still. */
  #stretch() {
    const { at, length, ending } = this.view.frame, zoomed = this.#zoomed;
    if (!zoomed) return { from: 0, span: ending ? Math.max(length, shortest) : roundUp(Math.max(length, 5 * second)) };
    if (at < zoomed.from || at > zoomed.from + zoomed.span) zoomed.from = Math.max(0, Math.round(at - zoomed.span / 5));
    return { ...zoomed };
  }

  #zoom(factor, about = this.view.frame.at) {
    const { from, span } = this.#stretch(), next = Math.round(Math.max(shortest, span * factor));
    this.#zoomed = next < this.view.frame.length ? { from: Math.max(0, Math.round(about - ((about - from) * next) / span)), span: next } : null;
    this.view.emit("ask");
  }

  #listRows() {
    const { view } = this;
    // In the past, the nodes that run later keep their rows.
    if (view.at === null) this.#visited = view.frame.states;
    this.#rows = view.tree.shown.filter((node) => this.#visited[node.uid - 1] !== "." || view.letter(node) !== ".");
    $("rows-height").style.height = `${Math.max(0, axisHeight + this.#rows.length * rowHeight - this.surface.height + 4)}px`;
    this.surface.repaint();
  }

  #inSight() {
    const first = Math.floor($("rows").scrollTop / rowHeight);
    return { first, nodes: this.#rows.slice(first, first + Math.ceil(this.surface.height / rowHeight) + 1) };
  }

  #scrollTo(node) {
    const top = this.#rows.indexOf(node) * rowHeight, rows = $("rows");
    if (top >= 0) rows.scrollTop = clamp(rows.scrollTop, top + axisHeight + rowHeight - this.surface.height, top);
    this.surface.repaint();
  }

  async #refresh() {
    if (!this.view.run || !this.view.connected) return;
    const { from, span } = this.#stretch(), nodes = this.#inSight().nodes.map((node) => node.uid).join();
    const now = this.view.frame.length, query = { from, to: from + span, now, columns: this.#columns, nodes }, key = JSON.stringify(query);
    if (key === this.#bars?.key) return;
    this.#bars = { from, span, now, key, letters: await ask(this.view, "timeline", query) };
    this.surface.repaint();
  }

  #listen() {
    const { canvas } = this.surface, { view } = this;
    const timeAt = ({ offsetX }) => this.#bars.from + clamp((offsetX - this.#labels) / this.#columns, 0, 1) * this.#bars.span;
    onDrag(canvas, (dx, dy, event) => this.#bars && view.seek(timeAt(event)), (event) => {
      const node = event.offsetY > axisHeight && this.#rows[Math.floor((event.offsetY - axisHeight + $("rows").scrollTop) / rowHeight)];
      if (node) view.reveal(node);
      if (this.#bars && event.offsetX > this.#labels) view.seek(timeAt(event));
    });
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey || !this.#bars) return;
      event.preventDefault();
      view.seek(timeAt(event));
      this.#zoom(Math.exp(event.deltaY * 0.004), timeAt(event));
    }, { passive: false });
    $("rows").addEventListener("scroll", () => {
      view.emit("ask");
      this.surface.repaint();
    });
    $("narrow").addEventListener("click", () => view.frame && this.#zoom(1 / 3));
    $("widen").addEventListener("click", () => view.frame && this.#zoom(3));
  }

  #paint(g) {
    if (!this.#bars) return;
    const { view, surface: { width, height } } = this, { from, span, letters } = this.#bars, left = this.#labels;
    const xOf = (time) => Math.round(left + ((time - from) / span) * this.#columns);
    const step = roundUp((span * 90) / this.#columns), marks = [];
    for (let time = Math.ceil(from / step) * step; time <= from + span; time += step) marks.push(time);
    g.fillStyle = fade(theme.line, 0.7);
    for (const time of marks) g.fillRect(xOf(time), axisHeight, 1, height);

    const { first, nodes } = this.#inSight();
    nodes.forEach((node, i) => {
      const y = axisHeight + (first + i) * rowHeight - $("rows").scrollTop, look = looks[view.letter(node)];
      if (node === view.selected) fillRound(g, 6, y, width - 12, rowHeight, 5, fade(theme.text, 0.07));
      const indent = 14 + Math.min(node.depth * 12, left / 2);
      paintIcon(g, node.icon, indent, y + 4.5, 13, look.fresh ? theme[look.tone] : theme.muted);
      write(g, node.title, indent + 20, y + 11.5, `12px ${theme.sans}`, look.fresh ? theme.text : theme.muted, left - indent - 30);
      paintBars(g, letters[node.uid] ?? "", left, y, node.children.length > 0);
    });

    g.clearRect(0, 0, width, axisHeight);
    const decimals = clamp(Math.ceil(-Math.log10(step / second) - 1e-9), 0, 6);
    for (const time of marks) {
      g.textAlign = xOf(time) > width - 40 ? "right" : "center";
      write(g, clock(time, decimals), xOf(time), 13, `10.5px ${theme.mono}`, theme.muted);
    }
    const x = xOf(view.at === null ? this.#bars.now : view.frame.at);
    if (x >= left && x <= width) fillRound(g, x - 0.75, axisHeight - 3, 1.5, height, 1, theme.text);
  }
}

/** A capital begins a run, and small letters go on with it. Runs too short to tell apart are one bar. */
function paintBars(g, letters, left, y, thin) {
  const height = thin ? 6 : 12;
  for (const { 0: bar, index } of letters.matchAll(/R+r*|S+s*|F+f*|H+h*|K+k*|r+|s+|f+|h+|k+/g)) {
    const width = bar.length > 6 ? bar.length - 1 : Math.max(2, bar.length), colour = theme[looks[bar[0]].tone];
    fillRound(g, left + index, y + (rowHeight - height) / 2, width, height, width > 6 ? 3 : 0, fade(colour, thin ? 0.55 : 0.92));
  }
}
