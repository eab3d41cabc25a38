// From a result to what the board shows: stacks of cards, with duplicates folded and the search applied.

const stacksOf = new WeakMap();

/** What duplicates have in common. */
const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/** The search also overlooks accents. */
export const searchable = (text) =>
  plain(text)
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");

export function fold(items, counts) {
  const cards = new Map();
  for (const { id, text } of items) {
    const same = plain(text);
    if (!cards.has(same)) cards.set(same, { text, ids: [], count: 0 });
    const card = cards.get(same);
    card.ids.push(id);
    card.count += counts?.get(id) ?? 1;
  }
  return [...cards.values()];
}

/** The result's groups and its ungrouped items, as stacks. */
export function stacks(result) {
  if (!stacksOf.has(result)) {
    const { before, suggestions } = result.details;
    const counts = before && new Map(before.map(({ word, count }) => [word, count]));
    const stack = ({ id, name, selected, items }) => {
      const cards = fold(items, counts);
      const size = cards.reduce((sum, card) => sum + card.count, 0);
      return { id, name, selected, cards, size, related: suggestions?.[id] ?? [] };
    };
    const loose = stack({ id: "ungrouped", name: "Ungrouped", items: result.ungrouped });
    stacksOf.set(result, { grouped: result.groups.map(stack), loose });
  }
  return stacksOf.get(result);
}

/** A stack with only its matching cards; whole if its name matches. */
export function matching(stack, query) {
  if (!query || (stack.id !== "ungrouped" && (stack.search ??= searchable(stack.name)).includes(query))) return stack;
  return { ...stack, cards: stack.cards.filter((card) => (card.search ??= searchable(card.text)).includes(query)) };
}
