// The API key.

import { $, ask } from "./dom.js";
import { recall, remember } from "./memory.js";
import { Cancelled } from "./notices.js";

const CHECK_MS = 5000;
let asking = null;

/** Fires "change" when a key has been entered. */
export const keys = new EventTarget();

export const hasKey = () => recall("key") !== null;
export const credentials = () => (hasKey() ? { Authorization: `Bearer ${recall("key")}` } : {});

/** Takes the key out of a host's link, and at once out of the address bar. */
export function takeKeyFromLink() {
  const [job, key] = location.hash.split(/&?key=/);
  if (!key) return;
  history.replaceState(null, "", job.length > 1 ? job : location.pathname);
  remember("key", decodeURIComponent(key));
  keys.dispatchEvent(new Event("change"));
}

/** Why the key will not do for the job at this path, or for a new one; "" if it will, or if there is no telling. */
export async function faultOfKey(job) {
  if (!hasKey()) return "";
  const status = (headers) =>
    fetch(job ?? "v1/load", { method: "HEAD", headers, cache: "no-store", signal: AbortSignal.timeout(CHECK_MS) }).then(
      (response) => response.status,
      () => 0,
    );
  const keyed = await status(credentials());
  if (keyed === 401) return "That key was not accepted. Try another.";
  if (keyed === 404 && (await status({})) === 200) return "This board was made with another key. Enter that one.";
  return "";
}

/** Requests that are refused together share one dialog. */
export function askForKey(job, fault) {
  asking ??= enterKey(job, fault).finally(() => (asking = null));
  return asking;
}

async function enterKey(job, fault) {
  const earlier = fault ? null : recall("key");
  do {
    $("key-note").textContent =
      fault || "Anyone with a board's link can look at it. To make or change one, enter your key.";
    const answer = await ask($("key-dialog"));
    remember("key", answer ? $("key").value.trim() : earlier);
    $("key").value = "";
    if (!answer) throw new Cancelled("It needs a key.");
  } while ((fault = await faultOfKey(job)));
  keys.dispatchEvent(new Event("change"));
}
