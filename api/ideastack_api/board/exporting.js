// Downloads the result.

import { form, jobPath, request } from "./api.js";
import { $, ask, element } from "./dom.js";
import { attempt } from "./notices.js";
import { round } from "./round.js";

const DOWNLOAD_MS = 60_000;

/** By job, the file that it was made from and how that was read. The service keeps neither. */
export const sources = new Map();

$("export").onclick = () =>
  attempt(async () => {
    const source = sources.get(round.id);
    $("export-note").textContent = source
      ? "Your file's rows and columns, with each answer's stack added."
      : "A row for each answer, with its stack.";
    const format = await ask($("export-dialog"));
    if (!format) return;
    const response = await request("POST", `${jobPath(round.id)}/export`, form({ format, ...source }));
    const href = URL.createObjectURL(await response.blob());
    const stem = source ? `${source.file.name.replace(/\.[^.]*$/, "")}-groups` : "groups";
    element("a", { href, download: `${stem}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  });
