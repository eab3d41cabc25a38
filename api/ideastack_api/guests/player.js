// The players' page: follows the round, and shows the part that its stage calls for.

import { $, element } from "../board/dom.js";
import { bars, pointsOf, ranking } from "../board/ranking.js";
import { showStacks } from "./ballot.js";
import { showIdeas } from "./ideas.js";
import { takeSeat } from "./joining.js";
import { showCountdown } from "../board/countdown.js";
import { candidates, followRound, stageOf } from "./round.js";
import { changed, player, store, update } from "./seat.js";
import { send } from "./sending.js";
import { say, translate } from "./words.js";

const RANKED = 10;

let followed, shownStage, drawnRefusals;
let isConnected = true;

function follow({ job: id, token }) {
  [followed, player.job] = [id, null];
  followRound(id, token, {
    job(job, isFirst) {
      if (!isFirst && job.version < player.job.version) return;
      const reread = isFirst || stageOf(job) !== stageOf(player.job) || touchesOwn(job);
      player.job = job;
      changed();
      send({ reread });
    },
    connection(isUp) {
      isConnected = isUp;
      changed();
    },
    gone(status) {
      player.gone = status === 401 ? "removed" : "over";
      changed();
    },
  });
}

/** Whether a new result may have moved the player's votes, or withdrawn an idea of theirs. */
function touchesOwn({ result, voting }) {
  if (voting || !result) return Boolean(voting);
  const shown = new Set(candidates(result).flatMap(({ cards }) => cards.flatMap((card) => card.ids)));
  return player.seat.ideas.some(({ id }) => !shown.has(id));
}

function show() {
  if (followed !== player.seat.job) follow(player.seat);
  const { seat, gone } = player;
  const job = gone ? null : player.job;
  const stage = job && stageOf(job);
  const trouble = !gone && (isConnected ? player.trouble : "offline");
  $("round").hidden = false;
  $("name").textContent = gone ? "" : seat.name;
  $("prompt").textContent = job ? job.prompt || say("ideas") : say(gone ?? "connecting");
  document.title = job?.prompt ? `${job.prompt} · ideastack` : "ideastack";
  $("again").hidden = !gone;
  $("connection").hidden = !trouble;
  if (trouble) $("connection").textContent = say(trouble);
  $("waiting").textContent = stage === "grouping" || stage === "stuck" ? say(stage) : "";
  $("answering").hidden = !job || Boolean(job.voting);
  $("stacks").hidden = stage !== "stacks" && stage !== "voting";
  $("ballot").hidden = stage !== "voting";
  $("ranking").hidden = stage !== "ranking";
  showCountdown(job);
  showRefusals(seat);
  if (!$("answering").hidden) showIdeas();
  if (!$("stacks").hidden) showStacks(stage === "voting");
  if (!$("ranking").hidden) showRanking(job, seat.name);
  if (job && shownStage !== (shownStage = `${job.id} ${stage}`)) enter(stage);
}

/** Brings a new stage to the eye and to a screen reader, but lets a player finish typing. */
function enter(stage) {
  if (!$("answering").hidden && document.activeElement === $("idea") && $("idea").value) return;
  $("search").value = "";
  $("answering")[stage === "stacks" ? "before" : "after"]($("stacks"));
  $({ stacks: "stacks-title", voting: "stacks-title", ranking: "score" }[stage] ?? "prompt").focus();
  window.scrollTo(0, 0);
  changed();
}

function showRefusals({ refused, isBallotRefused }) {
  if (drawnRefusals === (drawnRefusals = JSON.stringify([refused, isBallotRefused]))) return;
  const lines = refused.map((text) => element("p", {}, `${say("ideaRefused")} `, element("bdi", {}, text)));
  if (isBallotRefused) lines.push(element("p", {}, say("ballotRefused")));
  $("refusals").replaceChildren(...lines);
  $("refused").hidden = !lines.length;
}

function showRanking(job, name) {
  const voted = ranking(job.result).filter(({ votes }) => votes);
  const points = pointsOf(job).filter(([each], place) => place < RANKED || each === name);
  $("score").textContent = say("score", points.find(([each]) => each === name)?.[1] ?? 0);
  $("no-votes").hidden = voted.length > 0;
  $("ranks").replaceChildren(...bars(voted.slice(0, RANKED).map(({ name, votes }) => [name, votes])));
  $("points").replaceChildren(...bars(points));
  $("points").children[points.findIndex(([each]) => each === name)]?.setAttribute("aria-current", true);
}

$("dismiss").onclick = () => update((seat) => Object.assign(seat, { refused: [], isBallotRefused: false }));
$("again").onclick = () => {
  store(null);
  location.reload();
};

await translate();
player.seat = await takeSeat();
player.addEventListener("change", show);
changed();
send();
