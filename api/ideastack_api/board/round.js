// The job on the board, and what the host is doing with it. Views listen for "change"; "job" tells of a new version.

import { jobPath } from "./api.js";
import { stacks } from "./cards.js";
import { follow } from "./events.js";
import { credentials, hasKey, keys } from "./key.js";

export const round = Object.assign(new EventTarget(), {
  id: undefined, // Null on the first page.
  job: null,
  gone: false,
  connected: true,
  keyed: false, // Whether the service has taken the key for this job.
  picked: new Set(), // Cards' keys.
  arriving: [], // Items that this page has sent, and that no draft holds yet.
  history: [], // For each change, how to undo it.
  leaving: new AbortController(),
});

export function changed() {
  round.dispatchEvent(new Event("change"));
}

/** Shows a job, or none. Fires "enter" first, for views to forget the last one. */
export function enter(id) {
  round.leaving.abort();
  const leaving = new AbortController();
  Object.assign(round, { id, job: null, gone: false, connected: true, keyed: false, leaving });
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
    progress: (fields) => accept({ ...round.job, ...fields }),
    connection: (connected, keyed = round.keyed) => update({ connected, keyed }),
    gone: () => update({ gone: true, job: null, connected: true }),
  };
  // A key shows more of a job.
  if (id) follow((signal) => openEvents(id, signal), on, leaving.signal, [[keys, "change"]]);
}

async function openEvents(id, signal) {
  const connect = (headers) => fetch(`${jobPath(id)}/events`, { headers, signal, cache: "no-store" });
  const keyed = hasKey();
  const response = await connect(credentials());
  // A wrong key, or somebody else's, must not hide what the link alone would show.
  const refused = keyed && [401, 403, 404].includes(response.status);
  return refused ? { response: await connect({}), keyed: false } : { response, keyed };
}

/** Replies and events may overtake each other: the highest version wins. With a key, the same one is read `anew`. */
export function accept(job, anew = false) {
  const known = round.job;
  if (job.id !== round.id || round.gone) return;
  if (known && job.version < known.version + (anew ? 0 : 1)) return;
  round.job = job;
  if (round.picked.size) {
    const present = new Set(job.result && stacks(job.result).all.flatMap((stack) => keysOf(stack.cards)));
    round.picked = new Set([...round.picked].filter((key) => present.has(key)));
  }
  if (round.arriving.length) {
    const present = itemIds();
    round.arriving = round.arriving.filter((item) => !present.has(item.id));
  }
  round.dispatchEvent(new Event("job"));
  changed();
}

export function itemIds() {
  const result = round.job?.result;
  return new Set(result && stacks(result).all.flatMap((stack) => stack.cards.flatMap((card) => card.ids)));
}

export const keysOf = (cards) => cards.map((card) => card.key);
export const groupOf = (id) => round.job?.result?.groups.find((group) => group.id === id);

/** A topics result groups words, which are not the host's to move or withdraw. */
export const holdsWords = () => Boolean(round.job?.result?.details.after) || round.job?.options.method === "topics";
export const isEditable = () => Boolean(round.job?.result?.final) && !holdsWords();

export function pick(keys) {
  round.picked = new Set(keys);
  changed();
}
