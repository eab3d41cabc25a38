// Draws the stacks. Only those in reach are in the page, and only those that changed are drawn again.

import { fold, matching, searchWords, stacks } from "./cards.js";
import { $, setChildren } from "./dom.js";
import { atLanding, withFlight } from "./flight.js";
import { announce, counted } from "./notices.js";
import { placesOf } from "./places.js";
import { groupOf, holdsWords, isEditable, keysOf, round } from "./round.js";
import { unsavedChanges } from "./saving.js";
import { drawStack, drawTheme, keyOn } from "./stack.js";

const STACKS_A_PAGE = 36;
const FIRST_CARDS = 7;
const FIRST_LOOSE_CARDS = 60;
const CARDS_A_PAGE = 200;
const MOST_REVEALED = 12; // Of the cards that one change moves.
const MOST_IN_FLIGHT = 300;
const NO_RESULT = { groups: [], ungrouped: [], details: {} };

let view;
let gestures = 0;

function reset() {
  view = {
    words: [],
    stacks: STACKS_A_PAGE,
    opened: new Map(), // Further cards shown, by stack.
    landed: new Set(), // Cards that this host has moved. They show wherever they are.
    folded: new Set(), // Themes, by name.
    order: [],
    found: [],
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

/** The keys of a stack's cards that the search leaves. */
export const foundIn = (id) => keysOf(view.found.find((stack) => stack.id === id)?.cards ?? []);

/** Keeps cards in view as they move. Gives a function that goes to them, unless the host has turned to something else. */
export function reveal(keys) {
  const [since, board, focused] = [gestures, view, keyOn.get(document.activeElement)];
  if (keys.includes(focused)) keys = [focused, ...keys];
  for (const key of keys.slice(0, MOST_REVEALED)) view.landed.add(key);
  return () => {
    if (!keys.length || gestures !== since || view !== board) return;
    const card = $("board").querySelector(`[data-key="${CSS.escape(`card ${keys[0]}`)}"]`);
    if (!$("tools").contains(document.activeElement)) card?.focus({ preventScroll: true });
    if (card) atLanding(card, () => card.scrollIntoView({ block: "nearest" }));
  };
}

/** A stack as it is drawn: with its first cards, and with what the host has done to it but is not saved. */
function shown(stack, first, unsaved) {
  const most = first + (view.opened.get(stack.id) ?? 0);
  const cards = stack.cards.filter(
    (card, at) => at < most || stack.cards.length === most + 1 || view.landed.has(card.key),
  );
  const labels = unsaved.filter((change) => change.group === stack.id).map((change) => change.label);
  const isLeaving = (key) => unsaved.some((change) => !change.refused && change.cards?.includes(key));
  return {
    ...Object.assign({ ...stack }, ...labels),
    cards: cards.map(({ key, text, count, votes, also, arriving }) => {
      const further = also?.map((id) => groupOf(id)?.name).join(", ");
      return {
        key,
        text,
        count,
        votes,
        further,
        arriving,
        picked: !arriving && round.picked.has(key),
        unsaved: isLeaving(key),
      };
    }),
    hidden: stack.cards.length - cards.length,
    editable: isEditable(),
    pickable: !holdsWords(),
    unsaved: labels.length > 0,
  };
}

/** A search shows what it finds, in any theme. */
const isFolded = (theme) => !view.words.length && view.folded.has(theme?.name);
const themeSize = (at, stacks) => stacks.reduce((sum, stack) => sum + (stack.theme === at ? stack.size : 0), 0);

export function toggleFolded(name) {
  if (!view.folded.delete(name)) view.folded.add(name);
  draw();
}

function draw() {
  if (view.held) return;
  const result = round.job?.result ?? NO_RESULT;
  const { grouped, loose, hidden } = stacks(result);
  const isNew = result !== view.result || round.arriving.length !== view.arriving;
  if (result !== view.result) view.order = isEditable() ? placesOf(round.id, grouped) : grouped.map(({ id }) => id);
  Object.assign(view, { result, arriving: round.arriving.length });

  const byId = new Map(grouped.map((stack) => [stack.id, matching(stack, view.words, view.landed)]));
  const found = view.order.map((id) => byId.get(id)).filter((stack) => stack?.cards.length);
  const arriving = fold(round.arriving).map((card) => ({ ...card, arriving: true }));
  const tray = { ...loose, cards: [...loose.cards, ...arriving], size: loose.size + round.arriving.length };
  const foundLoose = [tray, hidden]
    .map((stack) => matching(stack, view.words, view.landed))
    .filter((stack) => stack.cards.length);
  view.found = [...found, ...foundLoose];
  const hasLanded = (stack) => view.landed.size && stack.cards.some((card) => view.landed.has(card.key));
  const unfolded = found.filter((stack) => !isFolded(result.themes?.[stack.theme]));
  if (result.themes) unfolded.sort((one, other) => one.theme - other.theme);
  const inReach = unfolded.filter((stack, at) => at < view.stacks || hasLanded(stack));
  const rest = unfolded.length - inReach.length;
  const unsaved = unsavedChanges();
  const paged = grouped.length > STACKS_A_PAGE;
  const large = grouped.reduce((sum, stack) => sum + stack.cards.length, loose.cards.length) > MOST_IN_FLIGHT;

  const redraw = () => {
    const earlier = view.drawn;
    view.drawn = new Map();
    const drawn = (stack, draw = drawStack) => {
      const looks = JSON.stringify(stack);
      view.drawn.set(looks, earlier.get(looks) ?? draw(stack));
      return view.drawn.get(looks);
    };
    $("board").classList.toggle("draft", !result.final);
    $("board").classList.toggle("large", large);
    const under = (theme, at) => {
      const heading = { theme: theme.name, size: themeSize(at, found), folded: isFolded(theme) };
      const members = inReach.filter((stack) => stack.theme === at);
      if (!members.length && !(heading.folded && found.some((stack) => stack.theme === at))) return [];
      return [drawn(heading, drawTheme), ...members.map((stack) => drawn(shown(stack, FIRST_CARDS, unsaved)))];
    };
    setChildren(
      $("stacks"),
      result.themes?.flatMap(under) ?? inReach.map((stack) => drawn(shown(stack, FIRST_CARDS, unsaved))),
    );
    setChildren(
      $("loose"),
      foundLoose.map((stack) => drawn(shown(stack, paged ? FIRST_CARDS : FIRST_LOOSE_CARDS, unsaved))),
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
  $("no-match").hidden = !view.words.length || view.found.length > 0;
}

function keepingFocus(redraw) {
  const focused = document.activeElement;
  const stack = $("board").contains(focused) && focused.closest(".stack, .theme");
  redraw();
  if (!stack || document.activeElement === focused) return;
  const same = `[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`;
  const near = [same, `[data-id="${CSS.escape(stack.dataset.id)}"] .card`, ".card"];
  const next = near.map((selector) => $("board").querySelector(selector)).find(Boolean);
  (next ?? $("prompt")).focus({ preventScroll: true });
}

function showMoreStacks() {
  view.stacks += STACKS_A_PAGE;
  draw();
}

reset();
round.addEventListener("enter", reset);
round.addEventListener("change", draw);
for (const name of ["keydown", "pointerdown", "wheel"]) document.addEventListener(name, () => gestures++, true);
$("more-stacks").onclick = showMoreStacks;
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && showMoreStacks(), {
  rootMargin: "600px",
}).observe($("more-stacks"));
$("search").oninput = () => {
  Object.assign(view, { words: searchWords($("search").value), stacks: STACKS_A_PAGE, landed: new Set() });
  draw();
  const found = view.found.reduce((sum, stack) => sum + stack.cards.length, 0);
  if (view.words.length) announce(`${counted(found, "card")} found.`);
};
