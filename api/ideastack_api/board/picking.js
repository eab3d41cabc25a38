// Picking cards and acting on them: all that dragging does, by tap or by keyboard.

import { showMoreOf } from "./board.js";
import { searchable } from "./cards.js";
import { move, toggleSelected, withdraw } from "./changes.js";
import { $, ask, element } from "./dom.js";
import { counted, figure } from "./notices.js";
import { startRenaming } from "./renaming.js";
import { groupOf, idsOf, isEditable, pick, round } from "./round.js";
import { idsOn } from "./stack.js";

const LISTED_STACKS = 100;

export function togglePicked(ids) {
  const toggled = new Set(ids);
  const all = ids.every((id) => round.picked.has(id));
  pick(all ? [...round.picked].filter((id) => !toggled.has(id)) : [...round.picked, ...ids]);
}

function listTargets() {
  const query = searchable($("move-search").value);
  const groups = round.job.result.groups.filter((group) => searchable(group.name).includes(query));
  const button = ({ id, name, items }) =>
    element(
      "button",
      { value: id },
      element("span", { dir: "auto" }, name),
      element("small", {}, figure(items.length)),
    );
  $("move-targets").replaceChildren(...groups.slice(0, LISTED_STACKS).map(button));
}

/** Each takes item ids, and has the id of its button in the dock. */
export const actions = {
  async move(ids) {
    $("move-search").value = "";
    $("move-title").textContent = `Move ${counted(ids.length, "answer")} to`;
    listTargets();
    const target = await ask($("move-dialog"));
    if (target) await move(ids, target);
  },
  "new-stack": (ids) => move(ids, "new"),
  ungroup: (ids) => move(ids, "ungrouped"),
  async withdraw(ids) {
    $("withdraw-title").textContent = `Withdraw ${counted(ids.length, "answer")}?`;
    if (await ask($("withdraw-dialog"))) await withdraw(ids);
  },
  unpick: () => pick([]),
};

for (const [id, action] of Object.entries(actions)) {
  $(id).onclick = async () => {
    const ids = [...round.picked];
    await action(ids);
    // The dock has gone, and with it the focus.
    if ($("dock").hidden)
      $("board")
        .querySelector(`[data-key="card ${CSS.escape(ids[0])}"]`)
        ?.focus({ preventScroll: true });
  };
}
$("move-search").oninput = listTargets;

$("board").addEventListener("click", ({ target }) => {
  const id = target.closest(".stack")?.dataset.id;
  const card = target.closest(".card[role=option]");
  if (card) togglePicked(idsOn.get(card));
  else if (target.matches("button.size")) togglePicked(idsOf(groupOf(id)?.items ?? round.job.result.ungrouped));
  else if (target.matches(".star")) toggleSelected(id);
  else if (target.matches(".more")) showMoreOf(id);
  else if (target.matches(".name[role=button]")) startRenaming(target, id);
});

round.addEventListener("change", () => {
  $("dock").hidden = !round.job || !(round.picked.size || document.body.classList.contains("dragging"));
  $("picked-count").textContent = `${figure(round.picked.size)} picked`;
  for (const id of ["move", "new-stack", "ungroup"]) $(id).disabled = !isEditable();
});
