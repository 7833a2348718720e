// What a card says about its node at the moment shown.

import { duration, looks, second, valueText } from "./words.js";

const attr = (node, name) => node.attrs.find((a) => a.name === name)?.value;

export const detail = (view, node, name) => view.detailsOf(node).find((field) => field.name === name);

/** The children's states, and the thresholds that a Parallel tests them against. */
export function tally(view, node) {
  const letters = node.children.map((child) => view.letter(child));
  const count = (letter) => letters.filter((l) => l === letter).length;
  const threshold = (name, v3Name, fallback) => {
    const text = detail(view, node, name)?.text ?? attr(node, name) ?? attr(node, v3Name) ?? fallback, n = Number(text);
    if (Number.isNaN(n)) return "?"; // a key, whose value a log does not hold
    return n < 0 ? Math.max(0, letters.length + n + 1) : n;
  };
  const parts = (need, limit) => [
    { tone: "success", text: `✓ ${count("S")}${need}` },
    { tone: "failure", text: `✕ ${count("F")}${limit}` },
    { tone: "running", text: `${count("R")} running` },
  ];
  if (node.type === "ParallelAll") return { letters, parts: parts("", ` of ${threshold("max_failures", "", 1)}`) };
  if (node.type !== "Parallel") return { letters, parts: parts("", "") };
  return { letters, parts: parts(` of ${threshold("success_count", "success_threshold", -1)}`, ` of ${threshold("failure_count", "failure_threshold", 1)}`) };
}

/** The share of a timer that is left, if it is running. */
export function timeLeft(view, node) {
  const left = view.letter(node) === "R" ? detail(view, node, "time left")?.seconds * second : NaN;
  if (Number.isNaN(left)) return null;
  const allowed = Number(attr(node, "msec") ?? attr(node, "delay_msec")) * 1e6 || left + view.took(node);
  return { share: Math.min(1, left / allowed || 0), text: `${duration(left)} left` };
}

/** The node's ports, with the server that it really calls in place of the port that names it. */
export function ports(view, node) {
  const server = detail(view, node, "server")?.text;
  const rest = node.attrs.filter((a) => a.value !== "" && !a.name.startsWith("_description"));
  const names = (a) => /^(server|action|service)_name$/.test(a.name);
  const named = server ?? rest.find(names)?.value;
  return [...(named ? [{ name: "", value: named }] : []), ...rest.filter((a) => !names(a))];
}

function feedback(view, node) {
  const plain = detail(view, node, "feedback")?.parts?.filter((part) => !part.parts && part.name !== "…");
  const telling = plain?.find((part) => /remaining|progress|percent|travel/.test(part.name)) ?? plain?.[0];
  return telling && `${telling.name.replaceAll("_", " ")} ${valueText(telling)}`;
}

/** One line on how the node is doing. */
export function news(view, node) {
  const letter = view.letter(node), { word } = looks[letter], took = view.took(node);
  switch (letter.toUpperCase()) {
    case ".":
      return word;
    case "R":
      return feedback(view, node) ?? detail(view, node, "state")?.text ?? `${word} for ${duration(took)}`;
    case "F": {
      const reason = view.reason(node), server = `${ports(view, node)[0]?.value} `; // which the card already names
      if (reason) return reason.startsWith(server) ? reason.slice(server.length).replace(/ the goal\b/, "") : reason;
    }
  }
  return took > 0 ? `${word} after ${duration(took)}` : word;
}
