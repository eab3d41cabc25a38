// Plays a live round, as a game server would: opens a job with a deadline, and sends answers as they "arrive".

import { call, jobPath, request } from "./api.js";
import { recall, remember } from "./memory.js";
import { attempt } from "./notices.js";
import { openJob } from "./pages.js";
import { changed, itemIds, round } from "./round.js";
import { insist } from "./saving.js";

const ROUND_SECONDS = 15;
const TYPING_MS = 12_000; // The last answers come in a little before the deadline.

export async function playExample() {
  const { prompt, items } = await call("GET", "board/example.json");
  const job = await call("POST", "v1/jobs", { prompt, closes_in: ROUND_SECONDS });
  openJob(job);
  const waiting = items.map((text, at) => ({ id: String(at), text }));
  play({ id: job.id, waiting, pause: TYPING_MS / items.length, end: Date.now() + TYPING_MS });
}

const play = (example) => attempt("example", () => send(example).finally(() => remember("example", null)));

async function send(example) {
  const { id, waiting, pause, end } = example;
  while (waiting.length) {
    remember("example", example); // An id that is sent twice, around a reload, changes nothing.
    await new Promise((resolve) => setTimeout(resolve, pause * (0.4 + 1.2 * Math.random())));
    // By the clock, so that a slow line makes no answer late.
    const due = Math.max(1, waiting.length - Math.ceil((end - Date.now()) / pause));
    // Once the round is closed or left, the rest go at once, so that its link shows them all.
    const items = waiting.splice(0, round.id === id && round.job?.status === "open" ? due : Infinity);
    await insist((tries) => request("POST", `${jobPath(id)}/items`, { items }, tries));
    if (round.id !== id) continue;
    const present = itemIds();
    round.arriving.push(...items.filter((item) => !present.has(item.id)));
    changed();
  }
}

if (recall("example")) play(recall("example"));
