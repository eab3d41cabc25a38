// The first page: makes a job from a paste or a file.

import { call } from "./api.js";
import { $ } from "./dom.js";
import { playExample } from "./example.js";
import { sources } from "./exporting.js";
import { openJob } from "./pages.js";
import { hasFile, read, readFile, showError, takeFile } from "./upload.js";

// Cells copied from a spreadsheet: several to a line, or one in quotes because it has a line break.
const CELLS = /\S\t+\S|^"[^"\n]*\n[^"]*(""[^"]*)*"$/m;

async function submit() {
  const pasted = $("answers").value;
  if (!hasFile() && CELLS.test(pasted)) return takeFile(new File([pasted], "pasted.tsv"));
  const lines = pasted.split("\n").map((line) => line.trim());
  const table = hasFile() ? ((await readFile()) ?? (await read())) : { items: lines.filter(Boolean) };
  if (!table) return;
  if (!table.items) throw new Error("Choose the column that holds the answers.");
  if (!table.items.length) throw new Error("Paste some answers first, or choose a file.");
  const job = await call("POST", "v1/jobs", { items: table.items, prompt: $("question").value.trim() || null });
  if (table.source) sources.set(job.id, table.source);
  openJob(job);
}

async function run(button, action) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = true;
  showError(null);
  await action().catch(showError);
  button.ariaDisabled = false;
}

$("new-job").onsubmit = (event) => {
  event.preventDefault();
  run($("submit"), submit);
};
$("answers").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("new-job").requestSubmit();
};
$("example").onclick = () => run($("example"), playExample);
