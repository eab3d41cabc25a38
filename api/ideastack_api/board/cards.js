// From a result to what the board shows: stacks of cards, with duplicates folded and the search applied.

const GOLDEN_ANGLE = 137.508;

const stacksOf = new WeakMap();

/** What duplicates have in common, and so the key of their card. */
const keyOf = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/** The search also overlooks accents. */
const searchable = (text) =>
  keyOf(text)
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");

export const searchWords = (query) => searchable(query).split(" ").filter(Boolean);
export const hasWords = (text, words) => words.every((word) => searchable(text).includes(word));

/** Successive stacks get hues far apart. */
export const hueOf = (id) => ((Number(id.slice(1)) || 0) * GOLDEN_ANGLE + 15) % 360;

export const isTray = (id) => id === "ungrouped" || id === "hidden";

export function fold(items, counts) {
  const cards = new Map();
  for (const { id, text, author, votes, also } of items) {
    const key = keyOf(text);
    if (!cards.has(key)) cards.set(key, { key, text, votes, also, ids: [], authors: [], count: 0 });
    const card = cards.get(key);
    card.ids.push(id);
    if (author) card.authors.push(author);
    card.count += counts?.get(text) ?? 1;
  }
  return [...cards.values()];
}

const sizeOf = (cards) => cards.reduce((sum, card) => sum + card.count, 0);

/** The result's groups and its ungrouped and hidden items, as stacks. */
export function stacks(result) {
  if (!stacksOf.has(result)) {
    const { before, suggestions } = result.details;
    const counts = before && new Map(before.map(({ word, count }) => [word, count]));
    const themes = new Map(result.themes?.flatMap(({ groups }, at) => groups.map((id) => [id, at])));
    const stack = ({ id, name, selected, votes, items }) => {
      const cards = fold(items, counts);
      return {
        id,
        name,
        selected,
        votes,
        cards,
        theme: themes.get(id),
        size: sizeOf(cards),
        related: suggestions?.[id] ?? [],
      };
    };
    const grouped = result.groups.map(stack);
    const loose = stack({ id: "ungrouped", name: "Ungrouped", items: result.ungrouped });
    const hidden = stack({ id: "hidden", name: "Hidden from players", items: result.hidden ?? [] });
    stacksOf.set(result, { grouped, loose, hidden, all: [...grouped, loose, hidden] });
  }
  return stacksOf.get(result);
}

/** The ids of the items on these cards, but for those in the stack `except`. */
export function idsOfCards(result, keys, except) {
  const wanted = new Set(keys);
  const cards = result ? stacks(result).all.flatMap((stack) => (stack.id === except ? [] : stack.cards)) : [];
  return cards.filter((card) => wanted.has(card.key)).flatMap((card) => card.ids);
}

/** A stack with only the cards that have every word, in their text or in the stack's name, and those to `keep`. */
export function matching(stack, words, keep) {
  if (!words.length) return stack;
  const name = isTray(stack.id) ? "" : searchable(stack.name);
  const wanted = words.filter((word) => !name.includes(word));
  const has = (card) => wanted.every((word) => (card.search ??= searchable(card.text)).includes(word));
  const cards = stack.cards.filter((card) => has(card) || keep.has(card.key));
  return { ...stack, cards, size: sizeOf(cards) };
}
