// Draws the stacks. Only those in reach are in the page, and only those that changed are drawn again.

import { fold, matching, searchable, stacks } from "./cards.js";
import { $, setChildren } from "./dom.js";
import { withFlight } from "./flight.js";
import { announce, counted } from "./notices.js";
import { holdsWords, isEditable, round } from "./round.js";
import { drawStack } from "./stack.js";

const STACKS_A_PAGE = 36;
const FIRST_CARDS = 7;
const FIRST_LOOSE_CARDS = 60;
const CARDS_A_PAGE = 200;
const MOST_IN_FLIGHT = 300;
const NO_RESULT = { groups: [], ungrouped: [], details: {} };

let view;

function reset() {
  view = {
    query: "",
    stacks: STACKS_A_PAGE,
    opened: new Map(), // Further cards shown, by stack.
    order: [],
    drawn: new Map(),
    result: null,
    held: false,
  };
  $("search").value = "";
}

/** Keeps the stacks as they are while the host drags or types in one. */
export function hold(held) {
  view.held = held;
  if (!held) draw();
}

export function showMoreOf(id) {
  view.opened.set(id, (view.opened.get(id) ?? 0) + CARDS_A_PAGE);
  draw();
}

/** The service sorts by size, but a stack that jumps away from under the host's hand is a nuisance. */
function steadyOrder(grouped, final) {
  const places = new Map(view.order.map((id, at) => [id, at]));
  const fresh = grouped.filter((stack) => !places.has(stack.id)).length;
  const edited = final && view.result?.final && fresh <= 2 && round.job.status === view.status;
  // A stack that an edit emptied keeps its place, in case of an undo.
  view.order = [...new Set([...(edited ? view.order : []), ...grouped.map((stack) => stack.id)])];
}

function shown(stack, first) {
  const most = first + (view.opened.get(stack.id) ?? 0);
  const cards = stack.cards.slice(0, stack.cards.length === most + 1 ? undefined : most);
  return {
    ...stack,
    search: undefined,
    cards: cards.map(({ text, ids, count, arriving }) => {
      return { text, ids, count, arriving, picked: round.picked.has(ids[0]) };
    }),
    hidden: stack.cards.length - cards.length,
    editable: isEditable(),
    pickable: !holdsWords(),
  };
}

function draw() {
  if (view.held) return;
  const result = round.job?.result ?? NO_RESULT;
  const { grouped, loose } = stacks(result);
  const isNew = result !== view.result || round.arriving.length !== view.arriving;
  if (result !== view.result) steadyOrder(grouped, result.final);
  Object.assign(view, { result, arriving: round.arriving.length, status: round.job?.status });

  const byId = new Map(grouped.map((stack) => [stack.id, matching(stack, view.query)]));
  const found = view.order.map((id) => byId.get(id)).filter((stack) => stack?.cards.length);
  const arriving = fold(round.arriving).map((card) => ({ ...card, arriving: true }));
  const tray = { ...loose, cards: [...loose.cards, ...arriving], size: loose.size + round.arriving.length };
  const foundLoose = [matching(tray, view.query)].filter((stack) => stack.cards.length);
  const rest = found.length - view.stacks;
  const paged = grouped.length > STACKS_A_PAGE;
  const large = grouped.reduce((sum, stack) => sum + stack.cards.length, loose.cards.length) > MOST_IN_FLIGHT;

  const redraw = () => {
    const earlier = view.drawn;
    view.drawn = new Map();
    const drawn = (stack) => {
      const looks = JSON.stringify(stack);
      view.drawn.set(looks, earlier.get(looks) ?? drawStack(stack));
      return view.drawn.get(looks);
    };
    $("board").classList.toggle("draft", !result.final);
    $("board").classList.toggle("large", large);
    setChildren(
      $("stacks"),
      found.slice(0, view.stacks).map((stack) => drawn(shown(stack, FIRST_CARDS))),
    );
    setChildren(
      $("loose"),
      foundLoose.map((stack) => drawn(shown(stack, paged ? FIRST_CARDS : FIRST_LOOSE_CARDS))),
    );
    // Below stacks that keep loading, the ungrouped cards would be out of reach.
    const parts = paged
      ? ["no-match", "loose", "stacks", "more-stacks"]
      : ["no-match", "stacks", "more-stacks", "loose"];
    setChildren($("board"), parts.map($));
  };
  keepingFocus(isNew && !large ? () => withFlight($("board"), redraw) : redraw);
  $("more-stacks").hidden = rest <= 0;
  $("more-stacks").textContent = counted(rest, "more stack");
  $("no-match").hidden = !view.query || found.length + foundLoose.length > 0;
  return [...found, ...foundLoose].reduce((sum, stack) => sum + stack.cards.length, 0);
}

function keepingFocus(redraw) {
  const focused = document.activeElement;
  const stack = $("board").contains(focused) && focused.closest(".stack");
  redraw();
  if (!stack || document.activeElement === focused) return;
  const same = `[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`;
  const near = [same, `[data-id="${CSS.escape(stack.dataset.id)}"] .card`, ".card"];
  const next = near.map((selector) => $("board").querySelector(selector)).find(Boolean);
  next?.focus({ preventScroll: true });
}

function showMoreStacks() {
  view.stacks += STACKS_A_PAGE;
  draw();
}

reset();
round.addEventListener("enter", reset);
round.addEventListener("change", draw);
$("more-stacks").onclick = showMoreStacks;
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && showMoreStacks(), {
  rootMargin: "600px",
}).observe($("more-stacks"));
$("search").oninput = () => {
  Object.assign(view, { query: searchable($("search").value), stacks: STACKS_A_PAGE });
  const found = draw();
  if (view.query) announce(`${counted(found, "card")} found.`);
};
