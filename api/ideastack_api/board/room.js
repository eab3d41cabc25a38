// A round that players join: its code, its players, the voting, and the next question.

import { call, newId } from "./api.js";
import { patch, removePlayer } from "./changes.js";
import { $, ask, element } from "./dom.js";
import { attempt, counted } from "./notices.js";
import { openJob } from "./pages.js";
import { bars, pointsOf, ranking } from "./ranking.js";
import { stacks } from "./cards.js";
import { isEditable, round } from "./round.js";

const RANKED = 10;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/;

let drawnPlayers;

/** Opens a round for players. `fields` has the job's `join`, and may have `options`. */
export async function askTheRoom(prompt, seconds, fields) {
  if (!prompt.trim()) throw new Error("Type the question first.");
  const job = { prompt: prompt.trim(), closes_in: Number(seconds), ...fields };
  openJob(await call("POST", "v1/jobs", job, { once: newId() }));
}

function showRoom({ id, join, players, status }) {
  const page = new URL("join", document.baseURI);
  $("room").classList.toggle("gathering", status === "open");
  $("code").textContent = join.code;
  $("address").textContent = page.href.replace(/^https?:\/\//, "");
  if (!$("qr").src.includes(join.code)) $("qr").src = `join/${join.code}/qr.svg`;
  $("unshared").hidden = !LOOPBACK.test(page.hostname);
  $("expired").hidden = Date.parse(join.code_expires_at) > Date.now();
  $("projector").href = `projector#${id}.${join.screen}`;
  $("lock").ariaPressed = join.locked;
  $("room-count").textContent = `${counted(join.joined, "player")} · ${counted(join.sent, "idea")}`;
  if (drawnPlayers === (drawnPlayers = JSON.stringify(players))) return;
  const chip = ({ name, hidden_nickname: typed }) => {
    const shown = [element("bdi", {}, name), typed && element("small", { dir: "auto" }, `hidden: ${typed}`)];
    return element("li", {}, element("button", { type: "button", value: name, title: "Remove this player" }, ...shown));
  };
  $("players").replaceChildren(...players.map(chip));
}

function showVotes(job) {
  const voted = job.result ? ranking(job.result).filter(({ votes }) => votes) : [];
  const { voters, lost } = job.turnout;
  const gone = lost ? ` · ${counted(lost, "vote")} went to cards that are now withdrawn or hidden` : "";
  $("turnout").textContent = `Voting is ${job.voting} · ${counted(voters, "voter")}${gone}`;
  $("ranks").replaceChildren(...bars(voted.slice(0, RANKED).map(({ name, votes }) => [name, votes])));
  $("points").replaceChildren(...bars(pointsOf(job).slice(0, RANKED)));
}

/** The one author of the picked cards, if they have one. */
function pickedAuthor({ result }) {
  if (!round.picked.size) return null;
  const cards = stacks(result).all.flatMap((stack) => stack.cards.filter((card) => round.picked.has(card.key)));
  const authors = new Set(cards.flatMap((card) => card.authors));
  return authors.size === 1 ? [...authors][0] : null;
}

async function remove(name) {
  $("remove-title").textContent = `Remove ${name}?`;
  if (await ask($("remove-dialog"))) removePlayer(name);
}

round.addEventListener("change", () => {
  const { job } = round;
  const isCurrent = Boolean(job?.join && !job.join.next);
  $("room").hidden = !(isCurrent && job.join.code);
  if (!$("room").hidden) showRoom(job);
  $("results").hidden = !job?.voting;
  if (job?.voting) showVotes(job);
  $("voting").hidden = !(isEditable() && (job.join ? isCurrent && job.join.votes : job.voting));
  $("voting").textContent = job?.voting === "open" ? "Close voting" : "Open voting";
  $("next").hidden = !job?.join || job.status === "open";
  const author = job?.result && pickedAuthor(job);
  Object.assign($("remove-author"), { hidden: !author, value: author ?? "", textContent: `Remove ${author}` });
});

$("voting").onclick = () => {
  const voting = round.job.voting === "open" ? "closed" : "open";
  patch(voting === "open" ? "Opening the vote" : "Closing the vote", () => ({ voting }), "voting");
};
$("lock").onclick = () => {
  const locked = !round.job.join.locked;
  patch(locked ? "The lock" : "Unlocking", () => ({ join: { locked } }), "lock");
};
$("new-code").onclick = () => patch("The new code", () => ({ join: { new_code: true } }), "code");
$("players").onclick = ({ target }) => target.closest("button") && remove(target.closest("button").value);
$("remove-author").onclick = () => remove($("remove-author").value);
$("next").onclick = () =>
  attempt("next question", async () => {
    const { id, join, options } = round.job;
    if (join.next) return (location.hash = join.next);
    if (!(await ask($("next-dialog")))) return;
    const { moderate, blocklist, model } = options;
    const fields = { join: { after: id }, options: { moderate, blocklist, model } };
    await askTheRoom($("next-question").value, $("next-seconds").value, fields);
    $("next-question").value = "";
  });
$("next-seconds").append(...$("seconds").cloneNode(true).children);
