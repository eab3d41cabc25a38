// The stacks on a phone: to read, and then to vote on.

import { hasWords, searchWords } from "../board/cards.js";
import { $, element, setChildren } from "../board/dom.js";
import { candidates } from "./round.js";
import { player, update } from "./seat.js";
import { chosen, send } from "./sending.js";
import { say } from "./words.js";

const CARDS = 4; // Of a stack, until it is unfolded.
const SHORT_LIST = 12; // A longer one gets a search.

let rows = new Map(); // By what they show, so that a new result leaves the others as they are.
let onlyThese = null; // The ids that were chosen when "My votes" was pressed.

export function showStacks(isVoting) {
  const { job, seat } = player;
  const all = candidates(job.result);
  const picked = new Set(isVoting ? chosen().map(({ id }) => id) : []);
  if (!isVoting || !picked.size) onlyThese = null;
  $("search").hidden = all.length <= SHORT_LIST || Boolean(onlyThese);
  const words = $("search").hidden ? [] : searchWords($("search").value);
  const earlier = rows;
  rows = new Map();
  for (const candidate of all) {
    const { id, name, cards } = candidate;
    const texts = cards.map(({ text }) => text);
    const key = JSON.stringify([isVoting, id, name, candidate.size, texts]);
    const row = earlier.get(key) ?? drawRow(candidate, isVoting);
    row.hidden = onlyThese ? !onlyThese.has(id) : !hasWords([name, ...texts].join(" "), words);
    row.classList.toggle("picked", picked.has(id));
    row.querySelector("button")?.setAttribute("aria-pressed", picked.has(id));
    rows.set(key, row);
  }
  setChildren($("candidates"), [...rows.values()]);
  $("stacks-title").textContent = say(isVoting ? "vote" : "stacks");
  $("nothing").hidden = [...rows.values()].some((row) => !row.hidden);

  const left = job.join.votes - picked.size;
  $("votes-left").textContent = left > 0 ? say("votesLeft", left) : say("noVotesLeft");
  $("ballot-state").textContent = seat.wanted ? say("unsaved") : picked.size ? say("saved") : "";
  $("ballot-state").className = seat.wanted || !picked.size ? "" : "saved";
  $("mine").hidden = all.length <= SHORT_LIST || !picked.size;
  $("mine").setAttribute("aria-pressed", Boolean(onlyThese));
  if (left > 0) $("free-one").hidden = true;
}

function drawRow({ id, kind, name, size, cards, hue }, isVoting) {
  const list = (some) => element("ul", {}, ...some.map(({ text }) => element("li", { dir: "auto" }, text)));
  const title = [element("b", { dir: "auto" }, name), size > 1 && element("small", {}, `×${size}`)];
  const head = element(isVoting ? "button" : "div", { class: "head" }, ...title);
  const rest = cards.slice(CARDS);
  const row = element(
    "li",
    { class: kind === "groups" ? "pile" : "single" },
    head,
    (cards.length > 1 || cards[0]?.text !== name) && list(cards.slice(0, CARDS)),
    rest.length && element("details", {}, element("summary", {}, say("more", rest.length)), list(rest)),
  );
  row.style.setProperty("--hue", hue || 0);
  if (isVoting) row.onclick = ({ target }) => target.closest("summary") || toggle(id);
  return row;
}

function toggle(id) {
  const { votes } = player.job.join;
  const before = chosen();
  let after = before.filter((pick) => pick.id !== id);
  if (after.length === before.length) {
    if (votes === 1) after = [];
    if (after.length >= votes) return void ($("free-one").hidden = false);
    after.push(candidates(player.job.result).find((each) => each.id === id));
  }
  update((seat) => (seat.wanted = after.map(({ id, cards }) => ({ id, card: cards[0]?.ids[0] }))));
  send();
}

$("search").oninput = () => update();
$("mine").onclick = () => {
  onlyThese = onlyThese ? null : new Set(chosen().map(({ id }) => id));
  update();
};
