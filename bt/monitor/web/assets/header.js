// The top of the page: which run this is, and how it stands.

import { $, h, setText } from "./dom.js";
import { toneOf } from "./words.js";

export function showHeader(view) {
  const statusNow = () => view.ending()?.status ?? (view.paused && view.at === null ? "PAUSED" : "RUNNING");

  function showRun() {
    const status = statusNow(), ending = view.ending(), node = view.decisive();
    setText($("title"), view.run.tree);
    setText($("status"), status);
    $("status").dataset.tone = $("outcome").dataset.tone = toneOf(status);
    setText($("outcome"), [node?.title, ending?.reason].filter(Boolean).join(": "));
    $("outcome").hidden = !$("outcome").textContent;
    $("empty").hidden = true;
    const title = `${view.run.tree} · ${status}`;
    if (document.title !== title) document.title = title;
  }

  let listed = "";
  function showRuns() {
    const started = view.run?.replay && new Date(view.run.start).toLocaleString();
    setText($("link"), view.connected ? (started ? `Recorded ${started}` : "Connected") : "Disconnected: this is the last state seen");
    $("link").dataset.tone = view.connected ? "success" : "halted";

    const choices = view.runs.toReversed().map((run) => [run.id, `${new Date(run.start).toLocaleTimeString()} ${run.tree} · ${run.ending?.status ?? "RUNNING"}`]);
    if (listed === (listed = JSON.stringify(choices))) return;
    $("runs").hidden = choices.length < 2;
    $("runs").replaceChildren(...[["", "Latest mission"], ...choices].map(([value, text]) =>
      Object.assign(h("option", "", text), { value, selected: value === view.pinned })));
  }

  view.on("frame", showRun);
  view.on("runs", showRuns);
  $("runs").addEventListener("change", () => {
    view.pinned = $("runs").value;
    view.emit("ask");
  });
  $("outcome").addEventListener("click", () => view.decisive() && view.reveal(view.decisive()));
}
