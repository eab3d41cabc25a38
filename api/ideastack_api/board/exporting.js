// Downloads the result.

import { form, jobPath, request } from "./api.js";
import { $, ask, element } from "./dom.js";
import { recall, remember } from "./memory.js";
import { attempt } from "./notices.js";
import { round } from "./round.js";

const DOWNLOAD_MS = 60_000;

const files = new Map(); // By job. The service keeps no file, and a reload forgets these.

/** Notes the file that a job was made from, and how it was read. A paste has no file to ask for, so its text is kept. */
export function keepSource(job, { file, pasted, choices }) {
  files.set(job, file);
  remember(`${job}.source`, { name: file.name, pasted, choices });
}

function fileOf(job) {
  const { name, pasted } = recall(`${job}.source`) ?? {};
  return files.get(job) ?? (pasted && new File([pasted], name));
}

function describe(job) {
  const source = recall(`${job}.source`);
  const again = source && `To keep the columns of ${source.name}, choose it again. Without it, there is a`;
  $("export-note").textContent =
    fileOf(job) || $("export-file").files.length
      ? "Your file's rows and columns, with each answer's stack added."
      : `${again || "A"} row for each answer, with its stack.`;
  $("export-segments").hidden = !(fileOf(job) || $("export-file").files.length);
  $("export-source").hidden = Boolean(fileOf(job));
}

async function download() {
  const job = round.id;
  $("export-file").value = $("export-by").value = "";
  describe(job);
  const format = await ask($("export-dialog"));
  if (!format) return;
  const file = fileOf(job) || $("export-file").files[0];
  const by = file && ["xlsx", "markdown"].includes(format) && $("export-by").value.trim();
  const fields = { format, ...(by && { by }), ...(file && { file, ...recall(`${job}.source`)?.choices }) };
  $("exporting").hidden = false;
  const response = await request("POST", `${jobPath(job)}/export`, form(fields));
  const href = URL.createObjectURL(await response.blob());
  const stem = file ? `${file.name.replace(/\.[^.]*$/, "")}-groups` : "groups";
  element("a", { href, download: `${stem}.${format.replace("markdown", "md")}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

$("export").onclick = () => attempt("export", download).then(() => ($("exporting").hidden = true));
$("export-file").onchange = () => describe(round.id);
