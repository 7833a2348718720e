// Places the cards of a tree, which grows down or to the right.

const margin = 24;

/** The names of a card's place and size along the direction of growth and across it. */
export const axes = {
  down: { along: "y", length: "h", across: "x", breadth: "w", levelGap: 40, siblingGap: 16 },
  right: { along: "x", length: "w", across: "y", breadth: "h", levelGap: 48, siblingGap: 12 },
};

export const childrenShown = (node) => (node.folded ? [] : node.children);

/** Sets x and y on cards that have w and h, and returns the size of the whole. */
export function layOut(shown, { along, length, across, breadth, levelGap, siblingGap }) {
  const together = (nodes) => nodes.reduce((sum, node) => sum + node.band + siblingGap, -siblingGap);
  const middle = (node) => node[across] + node[breadth] / 2;
  const upwards = shown.toReversed(), [root] = shown;

  // Each node has a band to itself, which its children share.
  for (const node of upwards) node.band = Math.max(node[breadth], together(childrenShown(node)));
  let end = 0;
  root.bandStart = root[along] = margin;
  for (const node of shown) {
    let start = node.bandStart + (node.band - together(childrenShown(node))) / 2;
    for (const child of childrenShown(node)) {
      child.bandStart = start;
      child[along] = node[along] + node[length] + levelGap;
      start += child.band + siblingGap;
    }
    end = Math.max(end, node[along] + node[length]);
  }
  for (const node of upwards) {
    const children = childrenShown(node), last = children.length - 1;
    const centred = last < 0 ? 0 : (middle(children[last >> 1]) + middle(children[(last + 1) >> 1]) - node[breadth]) / 2;
    node[across] = Math.min(Math.max(centred, node.bandStart), node.bandStart + node.band - node[breadth]);
  }
  return { [length]: end + margin, [breadth]: root.band + 2 * margin };
}
