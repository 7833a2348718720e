// A canvas that is repainted on demand, and what its painters share.

const names = ["sans", "mono", "ground", "panel", "card", "line", "edge", "text", "muted", "running", "success", "failure", "halted", "skipped"];

/** The style sheet's colours and fonts. */
export const theme = {};

function readTheme() {
  const style = getComputedStyle(document.documentElement);
  for (const name of names) theme[name] = style.getPropertyValue(`--${name}`).trim();
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.addEventListener("change", readTheme);
readTheme();

export const fade = (colour, alpha) => colour + Math.round(alpha * 255).toString(16).padStart(2, "0");

export class Surface {
  width = 0;
  height = 0;
  #queued = false;

  constructor(canvas, paint, resized = () => {}) {
    this.canvas = canvas;
    this.paint = paint;
    darkness.addEventListener("change", () => this.repaint());
    new ResizeObserver(([{ contentRect }]) => {
      ({ width: this.width, height: this.height } = contentRect);
      resized();
      this.repaint();
    }).observe(canvas);
  }

  repaint() {
    if (this.#queued) return;
    this.#queued = true;
    requestAnimationFrame(() => {
      this.#queued = false;
      const { canvas } = this, g = canvas.getContext("2d");
      const width = Math.round(this.width * devicePixelRatio), height = Math.round(this.height * devicePixelRatio);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      g.reset();
      g.scale(devicePixelRatio, devicePixelRatio);
      g.textBaseline = "middle";
      this.paint(g);
    });
  }
}

const ruler = document.createElement("canvas").getContext("2d");
const glyphWidths = new Map(); // by font, then by character

function glyphWidth(glyph, font) {
  if (!glyphWidths.has(font)) glyphWidths.set(font, new Map());
  const widths = glyphWidths.get(font);
  if (!widths.has(glyph)) {
    ruler.font = font;
    widths.set(glyph, ruler.measureText(glyph).width);
  }
  return widths.get(glyph);
}

/** Returns the width of text, or a little over limit if it is wider. */
export function measure(text, font, limit = Infinity) {
  let width = 0;
  for (const glyph of text) {
    if ((width += glyphWidth(glyph, font)) > limit) break;
  }
  return width;
}

function shorten(text, font, room) {
  if (measure(text, font, room + 1) <= room + 1) return text;
  let kept = "";
  room -= glyphWidth("…", font);
  for (const glyph of text) {
    if ((room -= glyphWidth(glyph, font)) < 0) break;
    kept += glyph;
  }
  return `${kept}…`;
}

/** Writes one line, cut to fit, and returns its width. */
export function write(g, text, x, y, font, colour, room = Infinity) {
  text = shorten(text, font, room);
  g.font = font;
  g.fillStyle = colour;
  g.fillText(text, x, y);
  return measure(text, font);
}

export function fillRound(g, x, y, width, height, radius, colour) {
  g.beginPath();
  g.roundRect(x, y, width, height, radius);
  g.fillStyle = colour;
  g.fill();
}
