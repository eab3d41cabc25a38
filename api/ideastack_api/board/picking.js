// Picking cards and acting on them: all that dragging does, by tap or by keyboard.

import { foundIn, showMoreOf, toggleFolded } from "./board.js";
import { hasWords, idsOfCards, searchWords } from "./cards.js";
import { move, select, withdraw } from "./changes.js";
import { $, ask, element } from "./dom.js";
import { counted, figure } from "./notices.js";
import { startRenaming } from "./renaming.js";
import { isEditable, pick, round } from "./round.js";
import { keyOn } from "./stack.js";

const LISTED_STACKS = 100;

const answersOn = (cards) => idsOfCards(round.job?.result, cards).length;

const areHidden = (cards) => answersOn(cards) > 0 && !idsOfCards(round.job.result, cards, "hidden").length;

export function togglePicked(cards) {
  const toggled = new Set(cards);
  const all = cards.every((key) => round.picked.has(key));
  pick(all ? [...round.picked].filter((key) => !toggled.has(key)) : [...round.picked, ...cards]);
}

function listTargets() {
  const words = searchWords($("move-search").value);
  const groups = round.job.result.groups.filter((group) => hasWords(group.name, words));
  const button = ({ id, name, items }) =>
    element(
      "button",
      { value: id },
      element("span", { dir: "auto" }, name),
      element("small", {}, figure(items.length)),
    );
  $("move-targets").replaceChildren(...groups.slice(0, LISTED_STACKS).map(button));
}

/** Each takes cards' keys, and has the id of its button in the dock. */
export const actions = {
  async move(cards) {
    $("move-search").value = "";
    $("move-title").textContent = `Move ${counted(answersOn(cards), "answer")} to`;
    listTargets();
    const target = await ask($("move-dialog"));
    if (target) await move(cards, target);
  },
  "new-stack": (cards) => move(cards, "new"),
  ungroup: (cards) => move(cards, "ungrouped"),
  hide: (cards) => move(cards, areHidden(cards) ? "ungrouped" : "hidden"),
  async withdraw(cards) {
    $("withdraw-title").textContent = `Withdraw ${counted(answersOn(cards), "answer")}?`;
    if (await ask($("withdraw-dialog"))) await withdraw(cards);
  },
  unpick: () => pick([]),
};

for (const [id, action] of Object.entries(actions)) {
  $(id).onclick = () => {
    const cards = [...round.picked];
    // The dock is about to go, and the focus would go with it.
    $("board").querySelector("[aria-selected=true]")?.focus({ preventScroll: true });
    action(cards);
  };
}
$("move-search").oninput = listTargets;

$("board").addEventListener("click", ({ target }) => {
  const id = target.closest(".stack")?.dataset.id;
  const card = target.closest(".card[role=option]");
  if (card) togglePicked([keyOn.get(card)]);
  else if (target.matches("button.size")) togglePicked(foundIn(id));
  else if (target.closest(".fold")) toggleFolded(target.closest(".fold").value);
  else if (target.matches(".star")) select(id, target.ariaPressed !== "true");
  else if (target.matches(".more")) showMoreOf(id);
  else if (target.matches(".name[role=button]")) startRenaming(target, id);
});

round.addEventListener("change", () => {
  $("dock").hidden = !round.job || !(round.picked.size || document.body.classList.contains("dragging"));
  $("picked-count").textContent = `${figure(round.picked.size && answersOn(round.picked))} picked`;
  for (const id of ["move", "new-stack", "ungroup", "hide"]) $(id).disabled = !isEditable();
  $("hide").textContent = round.picked.size && areHidden(round.picked) ? "Reveal" : "Hide";
});
