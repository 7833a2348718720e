// How states, times and values are put into words. Times are in nanoseconds.

export const second = 1e9;

/** By the letter that the server gives a node. In lower case, it is left from an earlier run of the parent. */
export const looks = { ".": { word: "idle", tone: "edge" } };
for (const [letter, word, tone] of [
  ["R", "running", "running"], ["S", "succeeded", "success"], ["F", "failed", "failure"], ["H", "halted", "halted"], ["K", "skipped", "skipped"],
]) {
  looks[letter] = { word, tone, fresh: true };
  looks[letter.toLowerCase()] = { word, tone, fresh: false };
}

const endingTones = { RUNNING: "running", SUCCESS: "success", FAILURE: "failure", ERROR: "failure", SKIPPED: "skipped" };

export const toneOf = (status) => (Object.hasOwn(endingTones, status) ? endingTones[status] : "halted");

export function duration(time) {
  const s = time / second;
  if (s < 0.001) return `${Math.round(s * 1e6)} µs`;
  if (s < 1) return `${Math.round(s * 1e3)} ms`;
  return s < 100 ? `${s.toFixed(1)} s` : clock(time, 0);
}

/** As 1:02.35, or 1:01:02.35. */
export function clock(time, decimals) {
  const unit = 10 ** decimals, s = Math.round((time / second) * unit) / unit;
  const hours = Math.floor(s / 3600), minutes = Math.floor(s / 60) % 60;
  const seconds = (s % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${seconds}` : `${minutes}:${seconds}`;
}

/** A few words on a message that is folded: its time, its place, or how long it is. */
export function preview({ text, parts }) {
  const part = (name) => parts.find((p) => p.name === name), inner = part("pose") ?? part("position") ?? part("translation");
  const aDay = 86400; // longer ones are stamps
  if (part("nanosec") && part("sec")?.text < aDay) return duration(part("sec").text * second + Number(part("nanosec").text));
  if (part("x") && part("y") && !part("w")) return `x ${valueText(part("x"))}, y ${valueText(part("y"))}`;
  return inner?.parts ? preview(inner) : text;
}

/** The text of a field, with a long fraction rounded. */
export function valueText(field) {
  if (field.seconds !== undefined) return duration(field.seconds * second);
  const isLong = field.number && /\.\d{4}/.test(field.text);
  if (!isLong) return field.text;
  const n = Number(field.text);
  return String(Number(Math.abs(n) < 1 ? n.toPrecision(3) : n.toFixed(3)));
}
