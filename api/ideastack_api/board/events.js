// Follows a job's events. With fetch, because EventSource can neither send a key nor notice a silent line.

import { jobPath } from "./api.js";
import { credentials, hasKey, keys } from "./key.js";

const SILENCE_MS = 40_000; // The service sends a heartbeat every 15 s.
const PAUSES_MS = [0, 500, 1000, 2000, 4000];
const NOTICEABLE_SKEW_MS = 2000; // A Date header is only good to a second.

let skew = 0;

/** The service's time, on which a deadline depends. */
export const serviceNow = () => Date.now() + skew;

/**
 * Calls `on.job(job, isFirst)`, `on.progress(fields)`,
 * `on.connection(isUp, isKeyed)` and at last `on.gone()`, until `signal` aborts.
 */
export async function follow(id, on, signal) {
  let line;
  const redial = () => line.abort();
  signal.addEventListener("abort", redial);
  keys.addEventListener("change", redial, { signal }); // A key shows more of an open job.
  window.addEventListener("offline", redial, { signal });
  for (let failures = 0; !signal.aborted; failures++) {
    line = new AbortController();
    let isUp = false;
    let silence;
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(redial, SILENCE_MS);
    };
    try {
      heard();
      const { response, keyed } = await open(id, line.signal);
      if (response.status === 404) return on.gone();
      if (!response.ok) throw new Error(response.statusText);
      const offset = Date.parse(response.headers.get("Date")) - Date.now();
      skew = Math.abs(offset) > NOTICEABLE_SKEW_MS ? offset : 0;
      for await (const { name, data } of messages(response.body, heard)) {
        if (name === "deleted") return on.gone();
        if (name === "unavailable") break;
        if (!isUp) on.connection(true, keyed);
        if (name === "progress") on.progress(JSON.parse(data));
        else on.job(JSON.parse(data), !isUp);
        [isUp, failures] = [true, 0];
      }
    } catch {
      // Whatever broke the line, the cure is to open another.
    } finally {
      clearTimeout(silence);
      line.abort();
    }
    if (failures && !signal.aborted) on.connection(false);
    await new Promise((resolve) => setTimeout(resolve, PAUSES_MS[failures] ?? PAUSES_MS.at(-1)));
  }
}

async function open(id, signal) {
  const connect = (headers) => fetch(`${jobPath(id)}/events`, { headers, signal, cache: "no-store" });
  const keyed = hasKey();
  const response = await connect(credentials());
  // A wrong key, or somebody else's, must not hide what the link alone would show.
  const refused = keyed && [401, 403, 404].includes(response.status);
  return refused ? { response: await connect({}), keyed: false } : { response, keyed };
}

async function* messages(body, heard) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let message = {};
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    heard();
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) {
      if (line.startsWith("event:")) message.name = line.slice("event:".length).trim();
      else if (line.startsWith("data:")) message.data = (message.data ?? "") + line.slice("data:".length);
      else if (!line.trim()) {
        if (message.name || message.data) yield message;
        message = {};
      }
    }
  }
}
