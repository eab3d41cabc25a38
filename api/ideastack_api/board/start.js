// The first page: asks a room, or makes a job from a paste or a file.

import { call } from "./api.js";
import { chosenOptions } from "./codebook.js";
import { $ } from "./dom.js";
import { playExample } from "./example.js";
import { keepSource } from "./exporting.js";
import { openJob } from "./pages.js";
import { askTheRoom } from "./room.js";
import { hasFile, readFile, readPaste, showError, takeFile } from "./upload.js";

async function submit() {
  if (!hasFile() && !$("answers").value.trim()) throw new Error("Paste some answers first, or choose a file.");
  const table = await (hasFile() ? readFile() : readPaste($("answers").value));
  if (!table) return;
  if (!table.items) throw new Error("Choose the column that holds the answers.");
  const [prompt, options] = [$("question").value.trim() || null, await chosenOptions()];
  const job = await call("POST", "v1/jobs", { items: table.items, prompt, options });
  if (table.source) keepSource(job.id, table.source);
  // The next answers are to another question.
  $("new-job").reset();
  takeFile(null);
  openJob(job);
}

async function ask() {
  await askTheRoom($("question").value, $("seconds").value, { join: {}, options: await chosenOptions() });
  $("question").value = "";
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
  // Enter in the question, with no answers beside it, asks it.
  const asks = document.activeElement === $("question") && !hasFile() && !$("answers").value.trim();
  if (asks) run($("ask"), ask);
  else run($("submit"), submit);
};
$("ask").onclick = () => run($("ask"), ask);
$("answers").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("new-job").requestSubmit();
};
$("example").onclick = () => run($("example"), playExample);
