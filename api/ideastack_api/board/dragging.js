// Dragging cards and stacks, with the browser's own drag and drop: it scrolls, and takes a long press on a phone.

import { hold } from "./board.js";
import { stacks } from "./cards.js";
import { move } from "./changes.js";
import { $ } from "./dom.js";
import { keysOf, round } from "./round.js";
import { keyOn } from "./stack.js";

let carried = null; // { cards, element, from, whole }
let target = null;

/** What a drop on this element would do, if anything. */
function dropOn(under) {
  if (!carried || !(under instanceof Element) || carried.element.contains(under)) return null;
  const { cards, from, whole } = carried;
  if (under === $("new-stack")) return { element: under, cards, to: "new" };
  if (under === $("ungroup")) return { element: under, cards, to: "ungrouped" };
  const stack = under.closest(".stack");
  const card = under.closest("[data-id=ungrouped] .card");
  if (card && whole) return { element: card, cards: [keyOn.get(card)], to: from };
  if (card) return { element: card, cards: [...new Set([keyOn.get(card), ...cards])], to: "new" };
  return stack && { element: stack, cards, to: stack.dataset.id };
}

function aim(element) {
  if (element === target) return;
  target?.classList.remove("target");
  target = element;
  target?.classList.add("target");
}

function finish() {
  if (!carried) return;
  carried.element.classList.remove("carried");
  carried = null;
  aim(null);
  document.body.classList.remove("dragging");
  $("dock").hidden = !round.picked.size;
  hold(false);
}

$("board").addEventListener("dragstart", (event) => {
  if (!event.target.matches?.("[draggable=true]")) return;
  const stack = event.target.closest(".stack");
  const own = event.target.matches(".card");
  const key = keyOn.get(event.target);
  const from = stack.dataset.id;
  const whole = () => keysOf(stacks(round.job.result).grouped.find(({ id }) => id === from).cards);
  const cards = own ? (round.picked.has(key) ? [...round.picked] : [key]) : whole();
  carried = { cards, from, whole: !own, element: own ? event.target : stack };
  hold(true);
  event.dataTransfer.effectAllowed = "move";
  event.dataTransfer.setData("application/x-ideastack", "cards"); // Safari drags nothing without data.
  // A page that changes within this event cancels the drag.
  setTimeout(() => {
    if (!carried) return;
    carried.element.classList.add("carried");
    document.body.classList.add("dragging");
    $("dock").hidden = false;
  });
});

for (const name of ["dragenter", "dragover"]) {
  document.addEventListener(name, (event) => {
    const drop = dropOn(event.target);
    aim(drop?.element);
    if (drop) event.preventDefault();
  });
}

document.addEventListener("drop", (event) => {
  const drop = dropOn(event.target);
  if (!drop) return;
  event.preventDefault();
  finish();
  move(drop.cards, drop.to);
});
document.addEventListener("dragend", finish);
