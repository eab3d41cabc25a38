// The summary as a bar chart: each stack's share of the respondents, under its theme.

import { stacks } from "./cards.js";
import { $, element } from "./dom.js";
import { figure } from "./notices.js";
import { bars } from "./ranking.js";
import { holdsWords, round } from "./round.js";

const MOST_BARS = 100;

let drawn;

/** By stack, who spoke of it; and how many respondents there are. An answer with no author is a respondent. */
function respondents({ groups, ungrouped }) {
  const [of, all] = [new Map(groups.map(({ id }) => [id, new Set()])), new Set()];
  for (const { id, items } of [...groups, { items: ungrouped }]) {
    for (const item of items.filter(({ text }) => text.trim())) {
      const who = item.author ?? item;
      all.add(who);
      for (const group of [id, ...(item.also ?? [])]) of.get(group)?.add(who);
    }
  }
  return { of, total: all.size };
}

function draw() {
  const result = round.job?.result;
  $("chart").hidden = !result?.final || holdsWords() || !result.groups.length;
  if ($("chart").hidden || !$("chart").open || drawn === result) return;
  drawn = result;
  const { of, total } = respondents(result);
  const counted = stacks(result).grouped.map((stack) => ({ ...stack, count: of.get(stack.id).size }));
  const largest = counted.sort((one, other) => other.count - one.count).slice(0, MOST_BARS);
  const share = (count) => `${figure(count)} · ${Math.round((100 * count) / total)}%`;
  const section = (name, members) => {
    const pairs = members.map((stack) => [stack.name, stack.count]);
    const list = element("ol", { class: "bars" }, ...bars(pairs, largest[0].count, share));
    return pairs.length && element("div", {}, name && element("h2", { dir: "auto" }, name), list);
  };
  const inTheme = (theme, at) =>
    section(
      theme.name,
      largest.filter((stack) => stack.theme === at),
    );
  $("chart-note").textContent = `Shares of ${figure(total)} respondents.`;
  $("chart-bars").replaceChildren(...(result.themes?.map(inTheme) ?? [section("", largest)]).filter(Boolean));
}

$("chart").ontoggle = draw;
round.addEventListener("change", draw);
