// The player's own ideas: writing, changing and taking back.

import { $, element } from "../board/dom.js";
import { newId, player, update } from "./seat.js";
import { send } from "./sending.js";
import { say } from "./words.js";

const STATES = { text: "unsaved", withdrawal: "takingBack" };

let drawn;

const kept = (seat) => seat.ideas.filter(({ unsent }) => unsent !== "withdrawal");

export function showIdeas() {
  const { seat, job } = player;
  const left = job.join.ideas - kept(seat).length;
  const text = seat.editing?.text ?? seat.draft;
  if ($("idea").value !== text) $("idea").value = text;
  $("writing").hidden = left <= 0 && !seat.editing;
  $("all-sent").hidden = !$("writing").hidden;
  $("ideas-left").textContent = seat.editing ? "" : say("ideasLeft", left);
  $("send").textContent = say(seat.editing ? "save" : "send");
  $("cancel").hidden = !seat.editing;
  $("own").hidden = !seat.ideas.length;
  if (drawn !== (drawn = JSON.stringify(seat.ideas))) $("ideas").replaceChildren(...seat.ideas.map(drawIdea));
}

function drawIdea({ id, text, unsent }, at) {
  const button = (word, onclick) => {
    const made = element("button", { type: "button", "aria-describedby": `idea-${at}` }, say(word));
    return unsent !== "withdrawal" && Object.assign(made, { onclick });
  };
  const edit = () => {
    update((seat) => (seat.editing = { id, text }));
    $("idea").focus();
  };
  return element(
    "li",
    { class: unsent ? "unsent" : "saved" },
    element("p", { id: `idea-${at}`, dir: "auto" }, text),
    element("small", {}, say(STATES[unsent] ?? "saved")),
    element(
      "div",
      {},
      button("change", edit),
      button("takeBack", () => takeBack(id)),
    ),
  );
}

function takeBack(id) {
  update((seat) => {
    for (const idea of seat.ideas) if (idea.id === id) idea.unsent = "withdrawal";
    if (seat.editing?.id === id) seat.editing = null;
  });
  send();
}

$("idea").oninput = () => {
  const text = $("idea").value;
  update((seat) => (seat.editing ? (seat.editing.text = text) : (seat.draft = text)));
};
$("idea").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("send").click();
};
$("cancel").onclick = () => update((seat) => (seat.editing = null));
$("writing").onsubmit = (event) => {
  event.preventDefault();
  const text = $("idea").value.trim();
  if (!text) return $("idea").focus();
  update((seat) => {
    const idea = kept(seat).find(({ id }) => id === seat.editing?.id);
    if (!idea) seat.ideas.push({ id: newId(), text, unsent: "text" });
    else if (idea.text !== text) Object.assign(idea, { text, unsent: "text" });
    if (!seat.editing) seat.draft = "";
    seat.editing = null;
  });
  send();
};
