// A chosen or dropped file: the service reads it, and the host settles what is unclear.

import { call, form } from "./api.js";
import { $, element } from "./dom.js";
import { Cancelled } from "./notices.js";
import { round } from "./round.js";

const MAX_BYTES = 32 * 2 ** 20;
const fields = [...$("file-choices").querySelectorAll("[name]")];

let file = null;
let column = null;
let reading = null;
let suggestedQuestion = "";

export const hasFile = () => file !== null;

/** The file's `items` and their `source`, once it has been read; null if that went wrong. */
export const readFile = () => reading;

export function showError(error) {
  const shown = error && !(error instanceof Cancelled);
  $("start-error").textContent = shown ? error.message : "";
  $("start-error").hidden = !shown;
}

export async function takeFile(chosen) {
  [file, column, reading] = [chosen, null, null];
  for (const field of fields) field.value = "";
  $("file").value = "";
  $("file-name").textContent = file?.name ?? "";
  $("file-choices").open = false;
  $("column-choice").hidden = true;
  $("upload").hidden = !file;
  $("pasting").hidden = Boolean(file);
  showError(null);
  suggestQuestion("");
  if (file) await read();
}

export function read() {
  showError(null);
  $("file-summary").textContent = "Reading…";
  const mine = send().then(
    (table) => (reading === mine ? show(table) : null),
    (error) => (reading === mine ? fail(error) : null),
  );
  return (reading = mine);
}

async function send() {
  if (file.size > MAX_BYTES) throw new Error("The file is larger than 32 MB, the limit.");
  // A copy, because the browser refuses a file that has changed on the disk by the time of the export.
  const copy = new File([await file.arrayBuffer()], file.name);
  const source = { file: copy, column, ...Object.fromEntries(fields.map((field) => [field.name, field.value])) };
  return { source, ...(await call("POST", "v1/tables", form(source))) };
}

function show(table) {
  const choice = (name, at) =>
    element(
      "label",
      { hidden: table.samples[at] ? null : "" },
      element("input", { type: "radio", name: "column", value: at + 1, checked: table.column === at + 1 ? "" : null }),
      element("span", { dir: "auto" }, name || `Column ${at + 1}`),
      element("small", { dir: "auto" }, table.samples[at]),
    );
  if (column === null) $("columns").replaceChildren(...table.columns.map(choice));
  $("column-choice").hidden = table.columns.length < 2;
  $("columns").querySelector(":checked")?.parentElement.scrollIntoView({ block: "nearest" });
  $("file-summary").textContent = table.summary ? `Found ${table.summary}.` : "";
  const labels = table.columns[table.column - 1]?.split(" / ") ?? [];
  suggestQuestion(table.prompt ?? labels.find((label) => /[?？؟]$/.test(label)) ?? "");
  return table;
}

function fail(error) {
  showError(error);
  $("file-summary").textContent = "";
  const field = fields.find(({ name }) => name === error.field);
  if (field) {
    $("file-choices").open = true;
    field.focus();
  }
  return null;
}

/** What the host typed stays. */
function suggestQuestion(question) {
  if ($("question").value === suggestedQuestion) $("question").value = suggestedQuestion = question;
}

$("choose-file").onclick = () => $("file").click();
$("file").onchange = () => $("file").files.length && takeFile($("file").files[0]);
$("forget-file").onclick = () => takeFile(null);
$("columns").onchange = ({ target }) => {
  column = target.value;
  read();
};
$("file-choices").onchange = () => {
  column = null;
  read();
};

const bringsFiles = (event) => event.dataTransfer.types.includes("Files") && !event.target.closest?.("#picture");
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
