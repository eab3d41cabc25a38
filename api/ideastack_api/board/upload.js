// A file or a paste: the service reads it, and the host settles what is unclear.

import { call, form } from "./api.js";
import { $ } from "./dom.js";
import { Cancelled } from "./notices.js";
import { drawPreview } from "./preview.js";
import { round } from "./round.js";

const MAX_BYTES = 32 * 2 ** 20;
// The choices that each one makes void.
const VOIDS = { sheet: ["header_rows", "column", "question"], header_rows: ["question"] };

let source = null; // { file, pasted, choices }
let reading = null;
let suggestedQuestion = "";

export const hasFile = () => source !== null;

/** The file's `items` and their `source`; null if it cannot be read as it is. */
export const readFile = async () => (await reading) ?? read();

/** The lines of a paste. A table is shown first, as a file is, and gives null. */
export async function readPaste(pasted) {
  const file = new File([pasted], "pasted.txt");
  const table = await send({ file, choices: {} }).catch((error) => {
    if (!error.preview || error.preview.is_list) throw error;
    return error;
  });
  if (table.preview.is_list) return { items: table.items };
  await takeFile(file, pasted);
  return null;
}

export function showError(error) {
  const shown = error && !(error instanceof Cancelled);
  $("start-error").textContent = shown ? error.message : "";
  $("start-error").hidden = !shown;
}

export async function takeFile(file, pasted) {
  [source, reading] = [file && { file, pasted, choices: {} }, null];
  for (const id of ["file", "encoding", "header-rows"]) $(id).value = "";
  $("file-name").textContent = pasted ? "Pasted cells" : (file?.name ?? "");
  $("file-choices").open = false;
  $("upload").hidden = !file;
  for (const id of ["pasting", "asking", "or"]) $(id).hidden = Boolean(file);
  drawPreview({});
  showError(null);
  suggestQuestion("");
  if (file) await read();
}

function choose(name, value) {
  const choices = { ...source.choices, [name]: value };
  for (const later of VOIDS[name] ?? []) delete choices[later];
  source = { ...source, choices };
  $("header-rows").value = choices.header_rows ?? "";
  read();
}

function read() {
  showError(null);
  $("file-summary").textContent = "Reading…";
  const mine = send(source).then(
    (table) => (reading === mine ? show(table) : null),
    (error) => (reading === mine ? fail(error) : null),
  );
  return (reading = mine);
}

async function send({ file, pasted, choices }) {
  if (file.size > MAX_BYTES) throw new Error("The file is larger than 32 MB, the limit.");
  // A copy, because the browser refuses a file that has changed on the disk by the time of the export.
  const copy = new File([await file.arrayBuffer()], file.name);
  const table = await call("POST", "v1/tables", form({ file: copy, ...choices }));
  return { ...table, source: { file: copy, pasted, choices } };
}

function show(table) {
  drawPreview(table);
  $("file-summary").textContent = table.summary ? `Found ${table.summary}.` : "";
  const labels = table.columns[table.column - 1]?.split(" / ") ?? [];
  suggestQuestion(table.prompt ?? labels.find((label) => /[?？؟]$/.test(label)) ?? "");
  return table;
}

function fail(error) {
  showError(error);
  drawPreview(error);
  $("file-summary").textContent = "";
  if (error.field === "encoding") {
    $("file-choices").open = true;
    $("encoding").focus();
  }
  return null;
}

/** What the host typed stays. */
function suggestQuestion(question) {
  if (["", suggestedQuestion].includes($("question").value)) $("question").value = suggestedQuestion = question;
}

$("choose-file").onclick = () => $("file").click();
$("file").onchange = () => $("file").files.length && takeFile($("file").files[0]);
$("forget-file").onclick = () => takeFile(null);
$("upload").onchange = ({ target }) => choose(target.name, target.value);
$("preview").onclick = ({ target }) => {
  if (target.matches("button")) choose(target.name, target.value);
  else if (target.dataset.column) choose("column", target.dataset.column);
};

const bringsFiles = (event) =>
  event.dataTransfer.types.includes("Files") && !event.target.closest?.("#picture, dialog");
document.addEventListener("dragover", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (round.id) location.hash = "";
  takeFile(event.dataTransfer.files[0]);
});
