// A round as its guests see it, on a phone or the projector: its events, its stage, its clock and its stacks.

import { stacks } from "../board/cards.js";
import { $ } from "../board/dom.js";
import { follow, serviceNow } from "../board/events.js";

const LAST_SECONDS = 10;
const TICK_MS = 200;
const GOLDEN_ANGLE = 137.508;

let following, ticking;

/** Relative to this file, so that it also works below a proxy's prefix. */
export const urlOf = (path) => new URL(`../${path}`, import.meta.url);

/** Follows this job in place of any earlier one. `on` is as for `follow`. */
export function followRound(id, token, on) {
  following?.abort();
  const { signal } = (following = new AbortController());
  const headers = { Authorization: `Bearer ${token}` };
  const url = urlOf(`v1/jobs/${encodeURIComponent(id)}/events`);
  const open = async (line) => ({ response: await fetch(url, { headers, signal: line }) });
  const job = (...news) => signal.aborted || on.job(...news);
  // A phone that was locked may hold a line that is dead.
  follow(open, { ...on, job, progress() {} }, signal, [[document, "visibilitychange"]]);
}

/** "open", "grouping", "stuck", "stacks", "voting" or "ranking". */
export function stageOf({ status, result, voting }) {
  if (status === "open") return "open";
  if (!result) return status === "failed" ? "stuck" : "grouping";
  return { open: "voting", closed: "ranking" }[voting] ?? "stacks";
}

export function showCountdown(job) {
  const tick = () => {
    const left = Math.max(0, Math.ceil((Date.parse(job.deadline) - serviceNow()) / 1000));
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    const parts = [...(hours ? [hours] : []), minutes, left % 60];
    $("countdown").textContent = parts.map((part, at) => String(part).padStart(at ? 2 : 1, "0")).join(":");
    $("countdown").classList.toggle("ending", left <= LAST_SECONDS);
  };
  clearInterval(ticking);
  $("countdown").hidden = job?.status !== "open";
  if ($("countdown").hidden) return;
  ticking = setInterval(tick, TICK_MS);
  tick();
}

/** What can be voted for, the largest first. `kind` is its field in a ballot, and a stack's `hue` is the board's. */
export function candidates(result) {
  const { grouped, loose } = stacks(result);
  const stack = (group) => ({ ...group, kind: "groups", hue: (Number(group.id.slice(1)) * GOLDEN_ANGLE + 15) % 360 });
  const card = (card) => ({ kind: "items", id: card.ids[0], name: card.text, size: card.count, cards: [card] });
  return [...grouped.map(stack), ...loose.cards.map(card)].sort((one, other) => other.size - one.size);
}
