// The projector: the round for a whole room to read. Nobody can scroll it, so it shows what fits and counts the rest.

import { $, element } from "../board/dom.js";
import { serviceNow } from "../board/events.js";
import { recall, remember } from "../board/memory.js";
import { bars, pointsOf, ranking } from "../board/ranking.js";
import { showCountdown } from "../board/countdown.js";
import { candidates, followRound, stageOf, urlOf } from "./round.js";
import { say, translate } from "./words.js";

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])$/;
const MOST_ROWS = 80; // More never fit, so they are not drawn.
// From the roomiest to the tightest. The first that has room for all the stacks is used.
const LAYOUTS = [
  { columns: 3, cards: 8 },
  { columns: 3, cards: 4 },
  { columns: 4, cards: 6 },
  { columns: 4, cards: 3 },
  { columns: 4, cards: 2 },
  { columns: 4, cards: 1 },
];
const LONG_QUESTION = 70; // Characters. A longer one gets smaller type.

let job = null;
let link;

/** The token leaves the address bar at once, since the whole room can read that. */
function takeLink() {
  const [id, token] = location.hash.slice(1).split(".");
  history.replaceState(null, "", location.pathname);
  if (token) remember("projector", { id, token });
  link = token ? { id, token } : recall("projector");
}

function follow() {
  if (!link) return showOnly("noLink");
  if (!job) showOnly("connecting");
  followRound(link.id, link.token, {
    job(news) {
      if (news.join.next) {
        remember("projector", (link = { ...link, id: news.join.next }));
        return follow();
      }
      job = news;
      show();
    },
    connection: (isUp) => ($("connection").hidden = isUp),
    gone: (status) => showOnly(status === 401 ? "noLink" : "over"),
  });
}

function showOnly(word) {
  job = null;
  for (const part of $("screen").children) part.hidden = !part.matches("header");
  $("prompt").textContent = say(word);
  $("status").textContent = "";
}

function show() {
  if (!job) return;
  const stage = stageOf(job);
  const all = stage === "stacks" ? candidates(job.result) : [];
  const waiting = { grouping: "grouping", stuck: "stuck", stacks: !all.length && "nothing" }[stage];
  const status = {
    stacks: () => `${say("sent", job.join.sent)} · ${say("players", job.join.joined)}`,
    voting: () => `${say("voteNow")} · ${say("voters", job.turnout.voters)}`,
    ranking: () => say("voters", job.turnout.voters),
  };
  $("screen").className = stage;
  $("prompt").textContent = job.prompt || say("stacks");
  $("prompt").classList.toggle("long", job.prompt?.length > LONG_QUESTION);
  document.title = `${$("prompt").textContent} · ideastack`;
  $("status").textContent = status[stage]?.() ?? "";
  $("gathering").hidden = stage !== "open";
  $("waiting").hidden = !waiting;
  $("waiting").textContent = waiting ? say(waiting) : "";
  $("stacking").hidden = !all.length;
  $("results").hidden = stage !== "voting" && stage !== "ranking";
  $("scores").hidden = stage !== "ranking";
  showCountdown(job);
  showInvitation(job.join);
  if (stage === "open") showPlayers();
  if (all.length) showPiles(all);
  if (!$("results").hidden) showVotes(stage);
}

function showInvitation({ code, code_expires_at: expiry, locked }) {
  const closed = locked ? "locked" : Date.parse(expiry) <= serviceNow() && "expired";
  const hint = closed || (LOOPBACK.test(location.hostname) && "loopback");
  const picture = urlOf(`join/${code}/qr.svg`).href;
  $("invitation").hidden = Boolean(closed);
  // A picture that was asked for while the service was away has to be asked for again.
  if ($("qr").src !== picture || ($("qr").complete && !$("qr").naturalWidth)) $("qr").src = picture;
  $("address").textContent = urlOf("join").href.replace(/^http:\/\//, "");
  $("code").textContent = code;
  $("hint").hidden = !hint;
  $("hint").textContent = hint ? say(hint) : "";
}

function showPlayers() {
  $("joined").textContent = say("players", job.join.joined);
  $("sent").textContent = say("sent", job.join.sent);
  // The newest first, so that each player sees their name arrive.
  fit($("players"), [...job.players].reverse(), (some) => some.map(({ name }) => element("li", { dir: "auto" }, name)));
}

function showVotes(stage) {
  const pairs = ranking(job.result).map(({ name, votes }) => [name, votes ?? 0]);
  const voted = pairs.filter(([, votes]) => votes);
  fit($("ranks"), stage === "ranking" && voted.length ? voted : pairs, bars);
  if (stage === "ranking") fit($("points"), pointsOf(job), bars);
}

function showPiles(all) {
  for (const { columns, cards } of LAYOUTS) {
    $("piles").style.setProperty("--columns", columns);
    if (fit($("piles"), all, (some) => some.map((each) => drawPile(each, cards)))) return;
  }
}

function drawPile({ kind, name, size, cards, hue }, most) {
  const others = cards.filter(({ text }) => text !== name).slice(0, most);
  const pile = element(
    "li",
    { class: kind === "groups" ? "pile" : "single" },
    element("h2", {}, element("span", { dir: "auto" }, name), size > 1 && element("b", {}, String(size))),
    ...others.map(({ text }) => element("p", { dir: "auto" }, text)),
  );
  pile.style.setProperty("--hue", hue || 0);
  return pile;
}

/** Fills a list with as many of the things as it has room for, and says whether that is all of them. */
function fit(list, things, draw) {
  const rows = draw(things.slice(0, MOST_ROWS));
  list.replaceChildren(...rows);
  const { bottom, right } = list.getBoundingClientRect();
  const first = rows.findIndex((row) => {
    const box = row.getBoundingClientRect();
    return box.bottom > bottom + 1 || box.right > right + 1;
  });
  if (first >= 0) for (const row of rows.slice(first)) row.remove();
  const rest = things.length - list.children.length;
  list.nextElementSibling.textContent = rest ? say("more", rest) : "";
  return !rest;
}

takeLink();
await translate();
follow();
window.addEventListener("resize", show);
window.addEventListener("hashchange", () => {
  takeLink();
  follow();
});
