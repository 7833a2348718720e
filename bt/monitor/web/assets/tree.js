// The shape of a tree, and which parts of it are folded.

const timers = new Set(["Timeout", "Delay", "Sleep"]);

function iconOf({ kind, type }) {
  if (kind === "SubTree") return kind;
  if (timers.has(type)) return "timer";
  if (kind === "Decorator") return /^(Repeat|Retry|Loop|KeepRunning)/.test(type) ? "loop" : kind;
  if (kind !== "Control") return kind;
  return ["parallel", "sequence", "fallback"].find((word) => type.toLowerCase().includes(word)) ?? kind;
}

export class Tree {
  /** In document order, so a node's descendants follow it. */
  nodes = [];
  /** The nodes that no fold hides. */
  shown = [];

  constructor(outline) {
    for (const source of outline.nodes) {
      const parent = this.node(source.parent);
      const node = {
        attrs: [], ...source, parent, uid: this.nodes.length + 1, title: source.name ?? source.type, icon: iconOf(source),
        depth: parent ? parent.depth + 1 : 0, children: [], descendants: 0, folded: false,
      };
      parent?.children.push(node);
      this.nodes.push(node);
    }
    for (const node of this.nodes.toReversed()) {
      if (node.parent) node.parent.descendants += node.descendants + 1;
    }
    this.root = this.nodes[0];
    this.#foldToFit();
  }

  node(uid) {
    return this.nodes[uid - 1];
  }

  /** A large tree starts with as many levels as make a readable picture. */
  #foldToFit() {
    const readable = 200, widths = [];
    for (const { depth } of this.nodes) widths[depth] = (widths[depth] ?? 0) + 1;
    let total = 0;
    const tooDeep = widths.findIndex((width) => (total += width) > readable);
    this.foldWhere((node) => tooDeep >= 0 && node.depth >= Math.max(1, tooDeep - 1));
  }

  foldWhere(test) {
    for (const node of this.nodes) node.folded = node.children.length > 0 && test(node);
    this.shown = [];
    for (let i = 0; i < this.nodes.length; i += 1 + (this.nodes[i].folded ? this.nodes[i].descendants : 0)) {
      this.shown.push(this.nodes[i]);
    }
  }

  toggle(node) {
    this.foldWhere((other) => other.folded !== (other === node));
  }

  /** Unfolds what hides a node, and tells whether anything did. */
  reveal(node) {
    const hiding = new Set();
    for (let above = node.parent; above; above = above.parent) {
      if (above.folded) hiding.add(above);
    }
    if (hiding.size > 0) this.foldWhere((other) => other.folded && !hiding.has(other));
    return hiding.size > 0;
  }

  find(text) {
    const wanted = text.trim().toLowerCase(), has = (words) => words.toLowerCase().includes(wanted);
    return wanted ? this.nodes.filter((node) => has(node.title) || has(node.type) || node.attrs.some((a) => has(a.value))) : [];
  }

  /** The first node that runs with nothing running below it. */
  busiest(states) {
    let found;
    for (let next = [this.root]; (next = next.find((node) => states[node.uid - 1] === "R")); next = found.children) found = next;
    return found;
  }
}
