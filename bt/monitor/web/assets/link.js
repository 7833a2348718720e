// Keeps the view up to date with the server.

import { Tree } from "./tree.js";

async function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  const response = await fetch(`api/${path}?${new URLSearchParams(given)}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Runs a task every period, and soon after each "ask", but never two at once. A task that fails is tried again. */
export function keepDoing(view, period, task) {
  const failedPeriod = 500, leastPeriod = 12;
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let wake = () => {};
  view.on("ask", () => wake());
  (async () => {
    for (;;) {
      const asked = new Promise((resolve) => (wake = resolve)), soonest = sleep(leastPeriod), due = sleep(period());
      await task().catch(() => sleep(failedPeriod));
      await Promise.race([due, Promise.all([asked, soonest])]);
    }
  })();
}

/** Asks about the run that is shown. It fails if another is shown by the time the answer comes. */
export async function ask(view, what, query) {
  const { id } = view.run, answer = await get(`runs/${id}/${what}`, query);
  if (view.run.id !== id) throw new Error("another run is shown");
  return answer;
}

export const isLive = (view) => view.connected && view.run !== null && !view.frame.ending;

export function connect(view) {
  let shape = ""; // a run of the same tree keeps the folds and the framing

  async function open(run) {
    const [outline, frame] = await Promise.all([get(`runs/${run.id}/outline`), get(`runs/${run.id}/frame`)]);
    Object.assign(view, { run, frame, details: new Map(), boards: [], paused: false, at: null, step: 0 });
    if (shape !== (shape = JSON.stringify(outline))) {
      Object.assign(view, { tree: new Tree(outline), selected: null, inSight: [] });
      view.emit("tree");
    }
    for (const event of ["run", "frame", "ask"]) view.emit(event);
  }

  async function refreshRuns() {
    const overview = await get("runs").catch(() => null);
    view.connected = overview !== null;
    if (overview) Object.assign(view, { runs: overview.runs, floor: overview.floor });
    const run = view.runs.find(({ id }) => id === view.pinned) ?? view.runs.findLast(({ ending }) => !ending) ?? view.runs.at(-1);
    view.emit("runs");
    if (overview && run && run.id !== view.run?.id) await open(run);
  }

  async function refreshFrame() {
    if (!view.run || !view.connected) return;
    const { at, step } = view;
    const frame = await ask(view, "frame", { at, step, nodes: view.asked(), selected: view.selected?.uid });
    if (step && view.step === step) Object.assign(view, { at: frame.at, step: 0 });
    const justEnded = frame.ending && !view.frame.ending;
    view.frame = frame;
    view.emit("frame");
    if (justEnded) view.emit("ask");
  }

  async function refreshDetails() {
    if (!view.run || view.run.replay || !view.connected) return;
    const details = await ask(view, "details", { nodes: view.asked(), selected: view.selected?.uid });
    if (!details) return;
    for (const [uid, fields] of Object.entries(details.nodes)) view.details.set(Number(uid), fields);
    Object.assign(view, { boards: details.boards, paused: details.paused });
    view.emit("details");
  }

  const idle = 1000;
  keepDoing(view, () => (view.floor && isLive(view) ? 60 : 300), refreshRuns);
  keepDoing(view, () => (isLive(view) ? 50 : idle), refreshFrame);
  keepDoing(view, () => (isLive(view) ? 120 : idle), refreshDetails);
}
