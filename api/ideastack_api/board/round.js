// The job on the board, and what the host is doing with it. Views listen for "change".

import { follow } from "./events.js";

export const round = Object.assign(new EventTarget(), {
  id: null,
  job: null,
  gone: false,
  connected: true,
  picked: new Set(), // Item ids.
  arriving: [], // Items that this page has sent, and that no draft holds yet.
  history: [], // For each change, the function that undoes it.
  leaving: new AbortController(),
});

export function changed() {
  round.dispatchEvent(new Event("change"));
}

/** Shows a job, or none. Fires "enter" first, for views to forget the last one. */
export function enter(id) {
  round.leaving.abort();
  const leaving = new AbortController();
  Object.assign(round, { id, job: null, gone: false, connected: true, leaving });
  Object.assign(round, { picked: new Set(), arriving: [], history: [] });
  round.dispatchEvent(new Event("enter"));
  changed();
  const update = (state) => {
    if (leaving.signal.aborted) return;
    Object.assign(round, state);
    changed();
  };
  const on = {
    job: accept,
    connection: (connected) => connected !== round.connected && update({ connected }),
    gone: () => update({ gone: true, job: null, connected: true }),
  };
  if (id) follow(id, on, leaving.signal);
}

/** Replies and events may overtake each other: the highest version wins. */
export function accept(job) {
  const known = round.job;
  if (job.id !== round.id || round.gone) return;
  // With a key, the same version of an open job has a result.
  if (known && (job.version < known.version || (job.version === known.version && (known.result || !job.result))))
    return;
  round.job = job;
  if (round.picked.size || round.arriving.length) {
    const present = itemIds();
    round.picked = new Set([...round.picked].filter((id) => present.has(id)));
    round.arriving = round.arriving.filter((item) => !present.has(item.id));
  }
  changed();
}

export function items() {
  const result = round.job?.result;
  return result ? [...result.groups.flatMap((group) => group.items), ...result.ungrouped] : [];
}

export const idsOf = (list) => list.map((item) => item.id);
export const itemIds = () => new Set(idsOf(items()));
export const groupOf = (id) => round.job?.result?.groups.find((group) => group.id === id);

/** A topics result groups words, which are not the host's to move or withdraw. */
export const holdsWords = () => Boolean(round.job?.result?.details.after) || round.job?.options.method === "topics";
export const isEditable = () => Boolean(round.job?.result?.final) && !holdsWords();

export function pick(ids) {
  round.picked = new Set(ids);
  changed();
}
