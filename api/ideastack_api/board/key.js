// The API key. It lasts as long as the tab, because a classroom's computer is shared.

import { $, ask } from "./dom.js";
import { Cancelled } from "./notices.js";

const STORED_AS = "ideastack.key";
let asking = null;

/** Fires "change" when a key has been entered. */
export const keys = new EventTarget();

export const hasKey = () => sessionStorage.getItem(STORED_AS) !== null;
export const credentials = () => (hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(STORED_AS)}` } : {});

/** Requests that are refused together share one dialog. */
export function askForKey() {
  asking ??= enterKey().finally(() => (asking = null));
  return asking;
}

async function enterKey() {
  $("key-note").textContent = hasKey()
    ? "That key was not accepted. Try another."
    : "Anyone with a board's link can look at it. To make or change one, enter your key.";
  sessionStorage.removeItem(STORED_AS);
  const answer = await ask($("key-dialog"));
  const key = $("key").value.trim();
  $("key").value = "";
  if (!answer) throw new Cancelled();
  sessionStorage.setItem(STORED_AS, key);
  keys.dispatchEvent(new Event("change"));
}
