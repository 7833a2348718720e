// Icons, as strokes in a square of 16.

const paths = {
  sequence: "M2.5 8h11M9.5 4l4 4-4 4",
  fallback: "M5 5.8a3 3 0 1 1 4.4 2.7Q8 9.2 8 10.4M8 13.4v.1",
  parallel: "M2.5 5h11M11.3 2.8L13.5 5l-2.2 2.2M2.5 11h11M11.3 8.8l2.2 2.2-2.2 2.2",
  timer: "M8 3.5a5.2 5.2 0 1 0 .01 0M8 6v2.8l1.8 1.2M6.5 1.3h3",
  loop: "M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.5v3.3H9.7",
  Control: "M2 8h4l4-4.5h4M6 8l4 4.5h4",
  Decorator: "M8 2.3L13.7 8 8 13.7 2.3 8z",
  SubTree: "M6 2h4v3.5H6zM8 5.5V8M3.8 10.5V8h8.4v2.5M2 10.5h3.6V14H2zM10.4 10.5H14V14h-3.6z",
  Action: "M9 1.8L3.5 9h4L7 14.2 12.5 7h-4z",
  Condition: "M3 8.5l3.3 3.3L13 4.5",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  fold: "M4.5 2.5L8 6l3.5-3.5M4.5 13.5L8 10l3.5 3.5",
  unfold: "M4.5 6L8 2.5 11.5 6M4.5 10L8 13.5l3.5-3.5",
  turn: "M4 13.5V4h9.5M11.3 1.8L13.5 4l-2.2 2.2M1.8 11.3L4 13.5l2.2-2.2",
  target: "M8 3.5a4.5 4.5 0 1 0 .01 0M8 1.3V5M8 11v3.7M1.3 8H5M11 8h3.7",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  previous: "M4 3.5v9M12 4L7 8l5 4z",
  next: "M12 3.5v9M4 4l5 4-5 4z",
};

const shapes = Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, new Path2D(path)]));

export function paintIcon(g, name, x, y, size, colour) {
  g.save();
  g.translate(x, y);
  g.scale(size / 16, size / 16);
  Object.assign(g, { strokeStyle: colour, lineWidth: 1.6, lineCap: "round", lineJoin: "round" });
  g.stroke(shapes[name]);
  g.restore();
}

export function setIcon(button, name) {
  if (button.firstChild && button.dataset.icon === name) return;
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", paths[name]);
  svg.append(path);
  button.dataset.icon = name;
  button.replaceChildren(svg);
}
