// The side of the page: the selected node, and the blackboards that it can see.

import { $, h, patch } from "./dom.js";
import { duration, looks, preview, valueText } from "./words.js";

const row = (tag, name, text) => h(tag, "field", h("span", "", name), h("span", "", text));

function keyed(element, key) {
  element.dataset.key = key;
  return element;
}

/** Numbers are rounded in feedback, which flickers, and exact elsewhere. */
function fieldElement(field, rounded = field.name === "feedback" || field.seconds !== undefined) {
  if (!field.parts) return row("div", field.name, rounded ? valueText(field) : field.text);
  const element = h("details", "", row("summary", field.name, preview(field)), h("div", "", ...field.parts.map((part) => fieldElement(part, rounded))));
  element.open = field.name === "feedback";
  return keyed(element, field.name);
}

const group = (title, rows) => rows.length > 0 && keyed(h("div", "", h("h4", "", title), ...rows), title);

function totals(tally) {
  const counts = { succeeded: tally.successes, failed: tally.failures, halted: tally.halts, skipped: tally.skips };
  const rows = Object.entries(counts).filter(([, n]) => n > 0).map(([name, n]) => row("div", name, `${n.toLocaleString()}×`));
  if (tally.running > 0) rows.push(row("div", "time running", duration(tally.running)));
  if (tally.longest < tally.running) rows.push(row("div", "longest run", duration(tally.longest)));
  return rows;
}

function nodeElements(view) {
  const node = view.selected;
  if (!node) return [h("h2", "", "Node"), h("p", "aside-note", "Click a node to see its ports, its goal and why it failed.")];
  const { word, tone } = looks[view.letter(node)], pill = keyed(h("span", "pill", word), tone);
  pill.dataset.tone = tone;
  const place = node.place?.slice(node.place.lastIndexOf("/") + 1), reason = view.reason(node);
  return [
    h("div", "heading", h("h3", "", node.title), pill),
    h("p", "aside-note", [node.name ? node.type : node.kind, place].filter(Boolean).join(" · ")),
    reason && h("p", "reason", tone === "failure" || view.decisive() === node ? reason : `Last failure: ${reason}`),
    group("Now", view.detailsOf(node).filter(({ name }) => name !== "state" || tone === "running").map((field) => fieldElement(field))),
    group("Ports", node.attrs.map(({ name, value }) => row("div", name, value))),
    group("In this mission", view.frame.tally ? totals(view.frame.tally) : []),
  ].filter(Boolean);
}

function boardElements(view) {
  const note = (text) => [h("h2", "", "Blackboard"), h("p", "aside-note", text)];
  if (view.run.replay) return note("A log does not hold it.");
  if (view.at !== null) return note("It is known only for the latest moment.");
  const boards = view.boards.filter((board) => board.parts);
  if (boards.length === 0) return note("Empty.");
  return [h("h2", "", "Blackboard"), ...boards.map((board) => {
    const name = view.boards.length > 1 && h("p", "aside-note", board.name);
    return keyed(h("div", "", name, ...board.parts.map((field) => fieldElement(field))), board.name);
  })];
}

export function showInspector(view) {
  const showNode = () => view.tree && patch($("node"), nodeElements(view));
  let shown = [];
  function showBoards() {
    const sources = [view.run, view.boards, view.at === null];
    if (sources.some((source, i) => source !== shown[i])) patch($("boards"), boardElements(view));
    shown = sources;
  }
  for (const event of ["frame", "details", "select"]) view.on(event, showNode);
  for (const event of ["frame", "details"]) view.on(event, showBoards);
}
