// The host's recent boards, on the first page.

import { $, element } from "./dom.js";
import { credentials, keys } from "./key.js";
import { round } from "./round.js";

const LISTED = 8;
const STATES = { open: "open", queued: "grouping", running: "grouping", failed: "failed" };

/** Asks for no key: without one there is no list. */
async function showRecent() {
  if (round.id) return;
  const reply = await fetch(`v1/jobs?limit=${LISTED}`, { headers: credentials() }).catch(() => null);
  const jobs = reply?.ok ? (await reply.json()).jobs : [];
  const row = ({ id, prompt, status, join }) => {
    const about = [join && `${join.sent} ideas`, STATES[status]].filter(Boolean).join(", ");
    return element(
      "li",
      {},
      element("a", { href: `#${id}`, dir: "auto" }, prompt || "Answers"),
      element("small", {}, about),
    );
  };
  $("recent-boards").replaceChildren(...jobs.map(row));
  $("recent").hidden = !jobs.length;
}

round.addEventListener("enter", showRecent);
keys.addEventListener("change", showRecent);
