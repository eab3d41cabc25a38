// The top of a job's page: its question, its state, the countdown and any trouble.

import { inWords, jobPath } from "./api.js";
import { patch } from "./changes.js";
import { showCountdown } from "./countdown.js";
import { $ } from "./dom.js";
import { askForKey, faultOfKey } from "./key.js";
import { announce, attempt, counted, figure } from "./notices.js";
import { holdsWords, round } from "./round.js";

const EXTENSION_MS = 30_000;
const GONE = "This board does not exist, or no longer does: it was deleted, it expired, or the link is incomplete.";

let announced;

function tally({ groups, ungrouped }) {
  const total = groups.reduce((sum, group) => sum + group.items.length, ungrouped.length + round.arriving.length);
  const selected = groups.filter((group) => group.selected).length;
  const parts = [counted(total, holdsWords() ? "word" : "answer"), counted(groups.length, "stack")];
  return selected ? [...parts, `${figure(selected)} selected`] : parts;
}

function statusLine({ status, result, progress }) {
  const share = progress > 0 && progress < 1 ? ` ${Math.round(progress * 100)}%` : "";
  const state = { open: "Answers are coming in", queued: "Waiting its turn…", running: `Grouping…${share}` }[status];
  return [state, ...(result ? tally(result) : [])].filter(Boolean).join(" · ");
}

function waitingLine(job) {
  if (!job) return round.gone ? "" : "Opening the board…";
  if (job.result?.groups.length || job.result?.ungrouped.length || round.arriving.length) return "";
  const open = "The answers will show here.";
  return { open, done: "There is nothing to show.", failed: "" }[job.status] ?? "Putting the answers into stacks…";
}

round.addEventListener("change", () => {
  const { job } = round;
  const busy = job?.status === "queued" || job?.status === "running";
  const open = job?.status === "open";
  document.title = job?.prompt ? `${job.prompt} · ideastack` : "ideastack";
  $("connection").hidden = round.connected;
  $("prompt").textContent = job?.prompt || (job ? "Answers" : "ideastack");
  $("status").textContent = job ? statusLine(job) : "";
  $("board").classList.toggle("stale", busy);
  $("progress").hidden = !busy;
  if (job?.progress) $("progress").value = job.progress;
  else $("progress").removeAttribute("value");

  const failure = job?.status === "failed" && `The grouping failed. ${job.error ? inWords(job.error) : ""}`;
  $("trouble").hidden = !(round.gone || failure);
  $("trouble-text").textContent = failure || GONE;
  $("retry").hidden = !failure;
  $("waiting-text").textContent = waitingLine(job);
  $("waiting").hidden = !waitingLine(job);
  $("unlock").hidden = !open || round.keyed;

  $("clock").hidden = !open;
  showCountdown(job);
  if (job?.status === "done" && announced !== "done") announce(`Done: ${statusLine(job)}.`);
  announced = job?.status;
});

$("close-now").onclick = () => patch("Closing the round", () => ({ closes_in: 0 }));
$("extend").onclick = () =>
  patch("The later deadline", (job) => ({ deadline: new Date(Date.parse(job.deadline) + EXTENSION_MS) }));
$("retry").onclick = () => patch("The new try");
$("unlock").onclick = () =>
  attempt("key", async () => askForKey(jobPath(round.id), await faultOfKey(jobPath(round.id))));
