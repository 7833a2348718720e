// Places the cards of a tree, which grows down or to the right.

const margin = 24;

/** The names of a card's place and size along the direction of growth and across it. */
export const axes = {
  down: { along: "y", length: "h", across: "x", breadth: "w", levelGap: 36, siblingGap: 14 },
  right: { along: "x", length: "w", across: "y", breadth: "h", levelGap: 52, siblingGap: 12 },
};

export const childrenShown = (node) => (node.folded ? [] : node.children);

/**
 * Pushes subtrees together until they touch on some level. An outline is how far a
 * subtree reaches to each side of its root's middle, for each level from the root down.
 */
function pack(outlines, gap) {
  const low = [], high = [];
  const middles = outlines.map((outline) => {
    let middle = 0;
    for (let level = 0; level < Math.min(high.length, outline.low.length); level++) {
      middle = Math.max(middle, high[level] + gap - outline.low[level]);
    }
    outline.low.forEach((edge, level) => (low[level] ??= middle + edge));
    outline.high.forEach((edge, level) => (high[level] = middle + edge));
    return middle;
  });
  return { middles, low, high };
}

/** Sets x and y on cards that have w and h, and returns the size of the whole. */
export function layOut(shown, { along, length, across, breadth, levelGap, siblingGap }) {
  const [root] = shown, outlines = new Map(), offsets = new Map(), levels = [];
  for (const node of shown.toReversed()) {
    const children = childrenShown(node), { middles, low, high } = pack(children.map((child) => outlines.get(child)), siblingGap);
    const middle = middles.at(-1) / 2, half = node[breadth] / 2, shift = (edge) => edge - middle;
    children.forEach((child, i) => {
      offsets.set(child, shift(middles[i]));
      outlines.delete(child);
    });
    outlines.set(node, { low: [-half, ...low.map(shift)], high: [half, ...high.map(shift)] });
    levels[node.depth] = Math.max(levels[node.depth] ?? 0, node[length]);
  }

  const low = Math.min(...outlines.get(root).low), high = Math.max(...outlines.get(root).high);
  for (const node of shown) {
    const { parent } = node, middle = parent ? parent[across] + parent[breadth] / 2 + offsets.get(node) : margin - low;
    node[across] = middle - node[breadth] / 2;
    node[along] = parent ? parent[along] + levels[parent.depth] + levelGap : margin;
  }
  return { [length]: levels.reduce((sum, level) => sum + level + levelGap, 2 * margin - levelGap), [breadth]: high - low + 2 * margin };
}
