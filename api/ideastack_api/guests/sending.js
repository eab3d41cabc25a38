// Sends what the seat holds unsent, one request at a time. Each can be repeated: an idea has an id, a ballot replaces.

import { candidates, urlOf } from "./round.js";
import { blankAnswers, changed, player, update } from "./seat.js";

const TIMEOUT_MS = 10_000;
const PAUSES_MS = [500, 1000, 2000, 4000];
const TAPS_MS = 250; // Taps that come closer together share a request.

let isSending = false;
let isStale = false;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The reply's `status` and `body`. Status 0 is no reply. */
export async function call(method, path, token, body) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const line = new AbortController();
  const timer = setTimeout(() => line.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(urlOf(path), { method, headers, body: JSON.stringify(body), signal: line.signal });
    const { status, ok } = response;
    return { status, ok, body: ok && status !== 204 ? await response.json() : null };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
  }
}

/** The word for a failure that another try may cure. */
export const troubleOf = ({ status }) => (status === 429 ? "busy" : !status || status >= 500 ? "offline" : null);

/** The pause is uneven, so that a room's phones do not all come back at once. */
export const backOff = (failures) => pause((PAUSES_MS[failures] ?? PAUSES_MS.at(-1)) * (0.5 + Math.random()));

/** A choice is a candidate's `id`, and a `card` of it to follow if the host moves that. */
export function chosen(choices = player.seat.wanted ?? player.seat.ballot) {
  const all = player.job.result ? candidates(player.job.result) : [];
  const holding = (id) => all.find(({ cards }) => cards.some((card) => card.ids.includes(id)));
  const found = choices.map(({ id, card }) => holding(card ?? id) ?? all.find((each) => each.id === id));
  return [...new Set(found)].filter(Boolean);
}

/** With `reread`, it also reads what the service holds of the player's. */
export async function send({ reread = false } = {}) {
  isStale ||= reread;
  if (isSending) return;
  isSending = true;
  for (let failures = 0, step; (step = nextStep());) {
    try {
      await step();
      [player.trouble, failures] = [null, 0];
      changed();
    } catch (failure) {
      player.trouble = failure.trouble ?? "failed";
      changed();
      await backOff(failures++);
    }
  }
  isSending = false;
}

function nextStep() {
  const { seat, job, gone } = player;
  if (gone) return null;
  // A withdrawal goes first, since it makes room for another idea.
  const withdrawn = seat.ideas.find(({ unsent }) => unsent === "withdrawal");
  if (withdrawn) return () => takeBack(withdrawn);
  const written = seat.ideas.find(({ unsent }) => unsent);
  if (written) return () => sendIdea(written);
  if (job?.id !== seat.job) return null;
  if (seat.wanted) return sendBallot;
  if (job.join.next) return () => update((seat) => seat.job === job.id && moveOn(seat, job.join.next));
  return isStale ? readOwn : null;
}

const moveOn = (seat, job) => Object.assign(seat, blankAnswers(), { job });

/** Gives a reply that is the service's last word, and throws otherwise. */
async function ask(method, below, body) {
  const reply = await call(method, `v1/jobs/${player.seat.job}${below}`, player.seat.token, body);
  if (reply.status === 401) player.gone = "removed";
  if (reply.status === 404 && method !== "DELETE") player.gone = "over";
  if (player.gone || troubleOf(reply)) throw { trouble: troubleOf(reply) };
  return reply;
}

async function ownView() {
  const { ok, body } = await ask("GET", "/player");
  if (!ok) throw { trouble: "failed" };
  return { ideas: body.ideas, ballot: [...body.ballot.groups, ...body.ballot.items].map((id) => ({ id })) };
}

async function readOwn() {
  isStale = false;
  const { job } = player.seat;
  const { ideas, ballot } = await ownView().catch((failure) => {
    isStale = true;
    throw failure;
  });
  update((seat) => {
    if (seat.job !== job || seat.ideas.some(({ unsent }) => unsent)) return (isStale = true);
    Object.assign(seat, { ideas: ideas.map(({ id, text }) => ({ id, text })), ballot });
  });
}

async function sendIdea({ id, text }) {
  const reply = await ask("POST", "/items", { items: [{ id, text }] });
  // A refusal may be of a repeat, whose first try arrived.
  const held = reply.ok ? [] : (await ownView()).ideas;
  const savedAs = reply.ok ? reply.body.ids[0] : held.find((idea) => idea.text === text)?.id;
  isStale ||= !reply.ok;
  update((seat) => {
    const idea = seat.ideas.find((each) => each.id === id);
    if (!idea) return;
    if (idea.unsent === "text" && idea.text === text) {
      delete idea.unsent;
      if (!savedAs) {
        seat.refused.push(text);
        seat.ideas = seat.ideas.filter((each) => each !== idea);
      }
    }
    if (savedAs && seat.editing?.id === id) seat.editing.id = savedAs;
    idea.id = savedAs ?? id;
  });
}

async function takeBack({ id }) {
  const { ok } = await ask("DELETE", `/items/${id}`); // It is refused if the idea never arrived, or is gone already.
  isStale ||= !ok;
  update((seat) => (seat.ideas = seat.ideas.filter((idea) => idea.id !== id)));
}

async function sendBallot() {
  await pause(TAPS_MS);
  const { seat, job } = player;
  if (!seat.wanted || job?.id !== seat.job) return;
  const [wanted, picks] = [JSON.stringify(seat.wanted), chosen()];
  const idsOf = (kind) => picks.filter((pick) => pick.kind === kind).map(({ id }) => id);
  const reply = await ask("PUT", "/votes", { groups: idsOf("groups"), items: idsOf("items") });
  if (reply.status === 422) {
    // The host has changed the stacks since. The next try finds where the cards are now.
    const { body } = await ask("GET", "");
    if (body?.id === player.job?.id && body.version > player.job.version) player.job = body;
    if (JSON.stringify(chosen().map(({ id }) => id)) !== JSON.stringify(picks.map(({ id }) => id))) return;
  }
  const ballot = reply.ok ? JSON.parse(wanted) : (await ownView()).ballot;
  const named = (choices) =>
    String(
      chosen(choices)
        .map(({ id }) => id)
        .sort(),
    );
  update((seat) => {
    if (seat.job !== job.id) return;
    seat.ballot = ballot;
    if (JSON.stringify(seat.wanted) !== wanted) return;
    seat.isBallotRefused = named(ballot) !== named(seat.wanted);
    seat.wanted = null;
  });
}
