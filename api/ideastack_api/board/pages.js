// The address says which page shows: `#JOB_ID` is a job's, and nothing is the first page.

import { $ } from "./dom.js";
import { takeKeyFromLink } from "./key.js";
import { accept, enter, round } from "./round.js";

export function showPage() {
  takeKeyFromLink();
  const id = location.hash.slice(1) || null;
  $("start").hidden = Boolean(id);
  $("round").hidden = !id;
  if (id === round.id) return;
  enter(id);
  scrollTo(0, 0);
  if (id) $("prompt").focus();
}

export function openJob(job) {
  history.pushState(null, "", `#${job.id}`);
  showPage();
  accept(job);
}
