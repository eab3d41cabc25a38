// A round as its guests see it, on a phone or the projector: its events, its stage and its stacks.

import { hueOf, stacks } from "../board/cards.js";
import { follow } from "../board/events.js";

let following;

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

/** What can be voted for, the largest first. `kind` is its field in a ballot, and a stack's `hue` is the board's. */
export function candidates(result) {
  const { grouped, loose } = stacks(result);
  const stack = (group) => ({ ...group, kind: "groups", hue: hueOf(group.id) });
  const card = (card) => ({ kind: "items", id: card.ids[0], name: card.text, size: card.count, cards: [card] });
  return [...grouped.map(stack), ...loose.cards.map(card)].sort((one, other) => other.size - one.size);
}
