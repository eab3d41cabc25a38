// "Copy as text": the board in a few lines, for a chat or a slide.

import { $, ask } from "./dom.js";
import { counted } from "./notices.js";
import { pointsOf, ranking } from "./ranking.js";
import { round } from "./round.js";

const EXAMPLES = 5;
const LEADERS = 10;

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

function summary(job) {
  const line = ({ id, name, votes, size, cards }, at) => {
    const figures = [job.voting && counted(votes, "vote"), id && counted(size, "answer")].filter(Boolean).join(", ");
    const texts = cards.slice(0, EXAMPLES).map((card) => oneLine(card.text));
    const examples = id ? `: ${texts.join("; ")}${cards.length > EXAMPLES ? "; …" : ""}` : "";
    return `${at + 1}. ${oneLine(name)}${figures && ` (${figures})`}${examples}`;
  };
  const leaders = pointsOf(job).filter(([, points], at) => points && at < LEADERS);
  const parts = [
    oneLine(job.prompt ?? ""),
    ranking(job.result)
      .filter(({ name }) => name.trim())
      .map(line)
      .join("\n"),
    leaders.length && `Points: ${leaders.map((pair) => pair.join(" ")).join(", ")}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

$("copy").onclick = async () => {
  $("summary").value = summary(round.job);
  const closed = ask($("summary-dialog"));
  $("summary").select();
  // Only a page under HTTPS has `navigator.clipboard`, and a classroom's is not.
  $("summary-note").textContent = document.execCommand("copy") ? "Copied." : "Select the text, and copy it.";
  await closed;
};
round.addEventListener("change", () => ($("copy").hidden = !round.job?.result?.final));
