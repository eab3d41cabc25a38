// Keys on the board.

import { undo } from "./changes.js";
import { $ } from "./dom.js";
import { actions, togglePicked } from "./picking.js";
import { pick, round } from "./round.js";
import { keyOn } from "./stack.js";

const ACTIONS = { m: "move", n: "new-stack", u: "ungroup", h: "hide", delete: "withdraw", backspace: "withdraw" };

function neighbour(card, key) {
  const lists = [...$("board").querySelectorAll("[role=listbox]")];
  const beside = (step) => lists[lists.indexOf(card.parentElement) + step];
  return {
    arrowdown: card.nextElementSibling ?? beside(1)?.firstElementChild,
    arrowup: card.previousElementSibling ?? beside(-1)?.lastElementChild,
    arrowright: beside(1)?.firstElementChild,
    arrowleft: beside(-1)?.firstElementChild,
    home: card.parentElement.firstElementChild,
    end: card.parentElement.lastElementChild,
  }[key];
}

/** What a key does on this element, if anything. */
function meaning(key, target) {
  const card = target.closest(".card[role=option]");
  const presses = key === " " || key === "enter";
  const cards = round.picked.size ? [...round.picked] : card && [keyOn.get(card)];
  if (key === "/") return () => $("search").focus();
  if (key === "escape") return () => pick([]);
  if (presses && target.matches(".name")) return () => target.click();
  if (cards && Object.hasOwn(ACTIONS, key) && !$(ACTIONS[key]).disabled) return () => actions[ACTIONS[key]](cards);
  if (!card) return null;
  const next = neighbour(card, key);
  return presses ? () => togglePicked([keyOn.get(card)]) : next && (() => next.focus());
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=range]), select, dialog");
  if (!round.job || typing || event.altKey || event.defaultPrevented) return;
  const key = event.key.toLowerCase();
  const action = event.ctrlKey || event.metaKey ? key === "z" && !event.shiftKey && undo : meaning(key, event.target);
  if (!action) return;
  event.preventDefault();
  action();
});

$("move-dialog").addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [$("move-search"), ...$("move-targets").children];
  stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
});

// Tab stops once in each stack, at the card last visited.
$("board").addEventListener("focusin", ({ target }) => {
  if (!target.matches(".card")) return;
  for (const card of target.parentElement.querySelectorAll("[tabindex='0']")) card.tabIndex = -1;
  target.tabIndex = 0;
});
