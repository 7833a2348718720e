// The size and the look of one node.

import { clamp } from "./dom.js";
import { news, ports, tally, timeLeft } from "./facts.js";
import { paintIcon } from "./icons.js";
import { fade, fillRound, measure, theme, write } from "./surface.js";
import { looks } from "./words.js";

const padding = 11, heading = 40, lineHeight = 17, gaugeHeight = 34, newsHeight = 22, iconSize = 24, radius = 9;
const titleIndent = padding + iconSize + 8, widest = 264, mostPorts = 2;

/** The radius of the button that folds a node. */
export const knob = 8;

const fonts = { title: `600 13px ${theme.sans}`, small: `11px ${theme.sans}`, news: `500 11.5px ${theme.sans}`, port: `11px ${theme.mono}` };

const noDetails = { detailsOf: () => [] };
const subtitle = (node) => (node.kind === "SubTree" ? `SubTree ${node.name ? node.type : ""}` : node.name && node.type);
const portText = ({ name, value }) => (name ? `${name} ${value}` : value);

/** Sets w and h, which do not change as the node runs. */
export function measureCard(node) {
  const hasGauge = node.icon === "parallel" || node.icon === "timer", isLeaf = node.children.length === 0;
  const lines = node.icon === "parallel" ? [] : ports(noDetails, node).slice(0, mostPorts);
  node.portLines = lines.length;
  const wanted = Math.max(
    titleIndent + Math.max(measure(node.title, fonts.title, widest), measure(subtitle(node) ?? "", fonts.small, widest)),
    ...lines.map((port) => padding + measure(portText(port), fonts.port, widest)),
  );
  const narrowest = node.icon === "parallel" || (isLeaf && lines.length > 0) ? 196 : hasGauge || isLeaf ? 160 : 0;
  node.w = 2 * Math.ceil(clamp(wanted + padding + 3, narrowest, widest) / 2);
  const body = lines.length * lineHeight + (hasGauge ? gaugeHeight : isLeaf ? newsHeight : 0);
  node.h = 2 * Math.ceil((heading + (body ? body + 5 : node.name ? 4 : 0)) / 2);
}

/** Paints a card with its top left corner at the origin. */
export function paintCard(g, view, node, withText) {
  const look = looks[view.letter(node)], tone = theme[look.tone], ink = look.fresh ? tone : theme.muted;
  paintFrame(g, view, node, look, tone);
  fillRound(g, padding - 2, 8, iconSize, iconSize, 7, fade(ink, 0.15));
  paintIcon(g, node.icon, padding + 2, 12, 16, ink);
  const under = subtitle(node), room = node.w - titleIndent - padding + 2;
  write(g, node.title, titleIndent - 2, under ? 14.5 : 20.5, fonts.title, look.fresh ? theme.text : theme.muted, room);
  if (!withText) return;
  if (under) write(g, under, titleIndent - 2, 29, fonts.small, theme.muted, room);

  let y = heading;
  const width = node.w - 2 * padding;
  for (const { name, value } of node.portLines ? ports(view, node).slice(0, node.portLines) : []) {
    const indent = name ? write(g, `${name} `, padding, y + 8, fonts.port, theme.muted, Math.max(width * 0.6, width - measure(value, fonts.port, width))) : 0;
    write(g, value, padding + indent, y + 8, fonts.port, look.fresh ? theme.text : theme.muted, width - indent);
    y += lineHeight;
  }
  if (node.icon === "parallel") return paintTally(g, tally(view, node), y, width, look.fresh);
  const left = node.icon === "timer" ? timeLeft(view, node) : null;
  if (node.icon === "timer") {
    fillRound(g, padding, y + 5, width, 5, 2.5, fade(theme.edge, 0.6));
    if (left) fillRound(g, padding, y + 5, width * left.share, 5, 2.5, left.share < 0.2 ? theme.halted : tone);
    y += gaugeHeight - newsHeight;
  }
  if (y < node.h - lineHeight) write(g, left?.text ?? news(view, node), padding, y + 11, fonts.news, ink, width);
}

function paintFrame(g, view, node, look, tone) {
  const decisive = view.decisive() === node;
  if (look.tone === "running" || decisive) fillRound(g, -4, -4, node.w + 8, node.h + 8, radius + 4, fade(tone, decisive ? 0.32 : 0.14));
  fillRound(g, 0, 0, node.w, node.h, radius, theme.card);
  if (look.fresh) {
    g.fillStyle = fade(tone, 0.07);
    g.fill();
  }
  g.lineWidth = look.fresh ? 1.5 : 1;
  g.strokeStyle = look.fresh === false ? fade(tone, 0.45) : tone;
  g.stroke();
  if (view.selected === node) {
    g.beginPath();
    g.roundRect(-4, -4, node.w + 8, node.h + 8, radius + 4);
    Object.assign(g, { strokeStyle: fade(theme.text, 0.85), lineWidth: 1.5 }).stroke();
  }
}

function paintTally(g, { letters, parts }, y, width, fresh) {
  const gap = letters.length > 24 ? 0 : 3, each = (width + gap) / letters.length;
  for (let i = 0, next; i < letters.length; i = next) {
    for (next = i + 1; gap === 0 && letters[next] === letters[i]; ) next++;
    const look = looks[letters[i]];
    fillRound(g, padding + i * each, y + 5, (next - i) * each - gap, 5, gap, look.fresh ? theme[look.tone] : fade(theme.edge, 0.6));
  }
  const widths = parts.map((part) => measure(part.text, fonts.news));
  const space = Math.max(4, (width - widths[0] - widths[1] - widths[2]) / 2);
  let x = padding;
  for (const part of parts) {
    x += space + write(g, part.text, x, y + 23, fonts.news, fresh ? theme[part.tone] : theme.muted, padding + width - x);
  }
}

/** Paints the button that folds a node, at the origin. Folded, it counts the hidden nodes. */
export function paintKnob(g, view, node) {
  const text = node.folded ? `+${node.descendants}` : "–", look = looks[view.letter(node)];
  const width = node.folded ? measure(text, fonts.small) + 12 : 12, height = node.folded ? 2 * knob : 12;
  fillRound(g, -width / 2, -height / 2, width, height, knob, theme.card);
  Object.assign(g, { strokeStyle: look.fresh ? theme[look.tone] : theme.edge, lineWidth: 1 }).stroke();
  write(g, text, -measure(text, fonts.small) / 2, 0.5, fonts.small, node.folded ? theme.text : theme.muted);
}
