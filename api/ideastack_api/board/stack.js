// One stack's elements. `data-key` names a control across redrawings, for the focus and for cards in flight.

import { hueOf, isTray } from "./cards.js";
import { element } from "./dom.js";
import { counted, figure } from "./notices.js";

/** The key of each card's element. */
export const keyOn = new WeakMap();

export function drawStack({ id, name, selected, votes, size, cards, hidden, related, editable, pickable, unsaved }) {
  const loose = isTray(id);
  const control = (kind, attributes, text) =>
    element("button", { type: "button", class: kind, "data-key": `${kind} ${id}`, ...attributes }, text);
  const renames = editable && !loose;
  const nameButton = { role: "button", tabindex: 0, title: "Rename", "data-key": `name ${id}` };
  const star = { "aria-pressed": selected, "aria-label": `Select ${name}`, title: "Select this stack" };
  const pickAll = { "aria-label": `Pick all ${figure(size)} in ${name}`, title: "Pick all its cards" };
  const list = { role: "listbox", "aria-multiselectable": true, "aria-label": name, "aria-describedby": "keys" };
  const section = element(
    "section",
    { class: `stack${loose ? " loose" : ""}${selected ? " selected" : ""}`, "data-id": id },
    element(
      "header",
      { draggable: renames, class: unsaved ? "unsaved" : null },
      element("h2", {}, element("span", { class: "name", dir: "auto", ...(renames && nameButton) }, name)),
      drawVotes(votes),
      renames && control("star", star, selected ? "★" : "☆"),
      editable ? control("size", pickAll, figure(size)) : element("span", { class: "size" }, figure(size)),
    ),
    element("ul", pickable ? list : {}, ...cards.map((card, at) => drawCard(card, at, editable, pickable))),
    hidden && control("more", { "aria-label": `${counted(hidden, "more card")} in ${name}` }, `${figure(hidden)} more`),
    related.length && element("p", { class: "related" }, "Related: ", element("bdi", {}, related.join(", "))),
  );
  section.style.setProperty("--hue", hueOf(id));
  return section;
}

export function drawTheme({ theme, size, folded }) {
  const control = {
    type: "button",
    class: "fold",
    value: theme,
    "aria-expanded": !folded,
    "data-key": `theme ${theme}`,
  };
  const button = element("button", control, element("bdi", {}, theme), element("small", {}, figure(size)));
  return element("h2", { class: "theme" }, button);
}

const drawVotes = (votes) => votes > 0 && element("span", { class: "votes" }, counted(votes, "vote"));

function drawCard({ key, text, count, votes, further, picked, arriving, unsaved }, at, editable, pickable) {
  const option = { role: "option", "aria-selected": picked, tabindex: at ? -1 : 0, draggable: editable };
  const state = arriving ? { "aria-hidden": true } : pickable && option;
  const card = element(
    "li",
    { class: `card${arriving ? " arriving" : ""}${unsaved ? " unsaved" : ""}`, "data-key": `card ${key}`, ...state },
    element("span", { class: text.trim() ? "text" : "text blank", dir: "auto" }, text.trim() || "(blank)"),
    count > 1 && element("span", { class: "count", dir: "ltr" }, `×${figure(count)}`),
    drawVotes(votes),
    further && element("small", { class: "also" }, "Also: ", element("bdi", {}, further)),
  );
  keyOn.set(card, key);
  return card;
}
