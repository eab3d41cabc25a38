// The votes as a ranking, for the board and the projector.

import { stacks } from "./cards.js";
import { element } from "./dom.js";

/** Stacks and loose cards, the most voted first, each with its `name`, `votes` and `cards`. */
export function ranking(result) {
  const { grouped, loose } = stacks(result);
  const cards = loose.cards.map((card) => ({ name: card.text, votes: card.votes, cards: [card] }));
  return [...grouped, ...cards].sort((one, other) => (other.votes ?? 0) - (one.votes ?? 0));
}

/** List items for pairs of a name and a number, the highest first, each with a bar. */
export function bars(pairs, longest = pairs[0]?.[1], inWords = String) {
  return pairs.map(([name, number]) => {
    const row = element("li", {}, element("span", { dir: "auto" }, name), element("b", {}, inWords(number)));
    row.style.setProperty("--share", number / (longest || 1));
    return row;
  });
}

/** A script's objects put names that are numbers first, so the service's order is lost. */
export const pointsOf = (job) => Object.entries(job.scores ?? {}).sort(([, one], [, other]) => other - one);
