// Plays a live round, as a game server would: opens a job with a deadline, and sends answers as they "arrive".

import { call, jobPath, request } from "./api.js";
import { attempt } from "./notices.js";
import { openJob } from "./pages.js";
import { changed, itemIds, round } from "./round.js";

const ROUND_SECONDS = 15;
const TYPING_MS = 12_000; // The last answers come in a little before the deadline.

export async function playExample() {
  const { prompt, items } = await call("GET", "board/example.json");
  const job = await call("POST", "v1/jobs", { prompt, closes_in: ROUND_SECONDS });
  openJob(job);
  const waiting = items.map((text, at) => ({ id: String(at), text }));
  attempt(() => send(job.id, waiting));
}

async function send(id, waiting) {
  const pause = TYPING_MS / waiting.length;
  const end = performance.now() + TYPING_MS;
  while (waiting.length) {
    await new Promise((resolve) => setTimeout(resolve, pause * (0.4 + 1.2 * Math.random())));
    // By the clock, so that a slow line makes no answer late.
    const due = Math.max(1, waiting.length - Math.ceil((end - performance.now()) / pause));
    // Once the round is closed or left, the rest go at once, so that its link shows them all.
    const items = waiting.splice(0, round.id === id && round.job?.status === "open" ? due : Infinity);
    await request("POST", `${jobPath(id)}/items`, { items });
    if (round.id !== id) continue;
    const present = itemIds();
    round.arriving.push(...items.filter((item) => !present.has(item.id)));
    changed();
  }
}
