// The controls that choose the moment.

import { $, setText } from "./dom.js";
import { setIcon } from "./icons.js";
import { isLive } from "./link.js";
import { clock } from "./words.js";

export function showPlayer(view) {
  let playing = false;

  function play(last) {
    requestAnimationFrame((now) => {
      if (!playing || view.at === null) return;
      const at = view.at + (now - (last ?? now)) * 1e6 * $("speed").value;
      if (at >= view.frame.length) return goTo(null);
      view.seek(at);
      play(now);
    });
  }

  function goTo(at, step) {
    playing = false;
    view.seek(at, step);
  }

  function playOrPause() {
    if (playing || (view.at === null && isLive(view))) return goTo(view.frame.at);
    if (view.ending()) view.seek(0);
    playing = true;
    play();
  }

  const now = () => view.at ?? view.frame.at;
  const buttons = { play: playOrPause, previous: () => goTo(now(), -1), next: () => goTo(now(), 1), latest: () => goTo(null) };
  for (const [id, press] of Object.entries(buttons)) $(id).addEventListener("click", () => view.frame && press());
  $("scrubber").addEventListener("input", () => view.frame && goTo($("scrubber").value * view.frame.length));
  document.addEventListener("keydown", (event) => {
    const id = { " ": "play", ",": "previous", ".": "next" }[event.key];
    if (!id || event.target.matches("#search, select, summary") || (event.key === " " && event.target.matches("button"))) return;
    event.preventDefault();
    $(id).click();
  });

  view.on("run", () => (playing = false));
  view.on("frame", () => {
    const { at, length, ending } = view.frame, share = length > 0 ? (view.at ?? at) / length : 1;
    setText($("clock"), view.at === null && !ending ? clock(at, 1) : `${clock(at, 3)} / ${clock(length, ending ? 3 : 1)}`);
    $("scrubber").value = share;
    $("scrubber").style.setProperty("--played", `${100 * share}%`);
    setIcon($("play"), playing || (view.at === null && !ending) ? "pause" : "play");
    setText($("latest"), ending ? "End" : "Live");
    $("latest").ariaPressed = view.at === null;
  });
}
