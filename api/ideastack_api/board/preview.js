// A table's first rows, with its header and the answers' column marked. Each control has a `name` and a `value`.

import { $, element } from "./dom.js";

/** `table` is the service's reply, or its refusal. */
export function drawPreview({ preview, columns = [], samples = [] }) {
  const focused = $("preview").contains(document.activeElement) && document.activeElement;
  $("preview").hidden = !preview;
  if (!preview) return;
  const { rows, sheets, sheet, questions, question, column, column_order: order } = preview;
  const numbered = (names) => names.map((name, at) => [at + 1, name]);
  drawChoice("sheet", numbered(sheets), sheet);
  drawChoice("question", [...numbered(questions), [0, "All rows together"]], question ?? (columns.length ? 0 : null));
  const sample = (at) => samples[at] ?? rows.find((row) => row[at])?.[at];
  const named = order.map((number) => [number, columns[number - 1] || `Column ${number}`, sample(number - 1)]);
  drawChoice("column", named, column);
  $("rows").replaceChildren(...grid(preview));
  $("no-header").ariaPressed = preview.header_rows === 0;
  if (focused && !focused.isConnected) {
    $("preview").querySelector(`${focused.tagName}[name=${focused.name}][value="${focused.value}"]`)?.focus();
  }
  const frame = $("rows").parentElement;
  const marked = $("rows").querySelector(".answers");
  if (marked) frame.scrollLeft = marked.offsetLeft + marked.offsetWidth / 2 - frame.clientWidth / 2;
}

function drawChoice(name, choices, chosen) {
  const label = ([value, text, sample]) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name, value, checked: value === chosen ? "" : null }),
      element("span", { dir: "auto" }, text),
      sample && element("small", { dir: "auto" }, sample),
    );
  $(`${name}s`).replaceChildren(...choices.map(label));
  $(`${name}s`).parentElement.hidden = choices.length < 2;
}

function grid({ rows, header, header_rows: above, column }) {
  const numbers = (rows[0] ?? []).map((_, at) => at + 1);
  const marked = (number) => (number === column ? "answers" : null);
  const control = (scope, name, value, pressed, label) =>
    element(
      "th",
      { scope, class: scope === "col" ? marked(value) : null },
      element("button", { type: "button", name, value, "aria-pressed": pressed, "aria-label": label }, String(value)),
    );
  const top = (number) => control("col", "column", number, number === column, `Answers in column ${number}`);
  const row = (cells, at) => {
    const isHeader = header.includes(at + 1);
    return element(
      "tr",
      { class: isHeader ? "header" : at < above ? "skipped" : null },
      control("row", "header_rows", at + 1, isHeader, `Header in row ${at + 1}`),
      ...cells.map((text, at) => element("td", { dir: "auto", class: marked(at + 1), "data-column": at + 1 }, text)),
    );
  };
  return [
    element("thead", {}, element("tr", {}, element("td"), ...numbers.map(top))),
    element("tbody", {}, ...rows.map(row)),
  ];
}
