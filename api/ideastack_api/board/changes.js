// The host's changes, and their undoing. Cards are named by their keys, so that duplicates always go together.

import { call, jobPath, newId, request } from "./api.js";
import { reveal } from "./board.js";
import { idsOfCards, isTray } from "./cards.js";
import { recall, remember } from "./memory.js";
import { announce, counted, showFailure } from "./notices.js";
import { accept, groupOf, pick, round } from "./round.js";
import { save } from "./saving.js";

const SHARED_OPTIONS = ["model", "ignore", "naming", "name_size", "moderate", "blocklist", "themes", "mentions"];
const WITHDRAWALS_AT_ONCE = 4;

/** The items' ids that a reader without a key sees are not the owner's, so a request with those has to be made anew. */
class KeyEntered extends Error {}

/** Saves a change to the job on the board. It is carried out even if the host has left that board by its turn. */
function change(about, run) {
  const { job, history } = round;
  const path = jobPath(job.id);
  const onKey = () => {
    throw new KeyEntered();
  };
  return save({
    ...about,
    async run(sendOnce) {
      const send = (how, method, path, body) => sendOnce(how, method, path, body, onKey);
      for (let latest = round.job?.id === job.id ? round.job : job; ;) {
        try {
          return await run({ send, path, job: latest, history });
        } catch (error) {
          if (!(error instanceof KeyEntered)) throw error;
          accept((latest = await sendOnce(call, "GET", path)), true);
        }
      }
    },
  });
}

async function edit({ send, path, history }, fields, cards = []) {
  const id = newId();
  const job = await send(call, "POST", `${path}/edits`, { ...fields, id, duplicates: true, revive: false }).catch(
    (error) => {
      throw error.field === "groups.0.id" ? Object.assign(error, { message: "The stack is no longer there" }) : error;
    },
  );
  history.push({ request: ["POST", `${path}/edits`, { undo: id }], cards });
  accept(job);
}

/** Moves cards to a group's id, to "new", to "ungrouped" or to "hidden". */
export function move(cards, target) {
  const name =
    { new: "a new stack", ungrouped: "Ungrouped", hidden: "Hidden" }[target] ?? groupOf(target)?.name ?? "that stack";
  const title = `Moving ${counted(cards.length, "card")} to ${name}`;
  const show = reveal(cards);
  unpick(cards);
  return change({ subject: `move ${cards}`, title, cards }, async (turn) => {
    const items = idsOfCards(turn.job.result, cards, target);
    if (!items.length) return;
    const group = target === "new" ? { items } : { id: target, items };
    await edit(turn, isTray(target) ? { [target]: items } : { groups: [group] }, cards);
    show();
    announce(`Moved ${counted(items.length, "answer")} to ${name}.`);
  });
}

export const rename = (id, name) => relabel(id, { name }, `The name “${name}”`);
export const select = (id, selected) => relabel(id, { selected }, `The star of “${groupOf(id)?.name}”`);

function relabel(group, label, title) {
  const subject = `${Object.keys(label)} ${group}`;
  return change({ subject, title, group, label }, (turn) => edit(turn, { groups: [{ id: group, ...label }] }));
}

export function withdraw(cards) {
  const title = `Withdrawing ${counted(cards.length, "card")}`;
  unpick(cards);
  return change({ subject: `withdraw ${cards}`, title, cards }, async ({ send, path, job }) => {
    let total = 0;
    // A duplicate may arrive meanwhile.
    for (let waiting; (waiting = idsOfCards(job.result, cards)).length;) {
      // A browser resolves such a path, and the request would name the job itself.
      if (waiting.some((id) => id === "." || id === "..")) throw new Error("A browser cannot withdraw an id of dots.");
      total += waiting.length;
      const work = async () => {
        while (waiting.length) await send(request, "DELETE", `${path}/items/${encodeURIComponent(waiting.pop())}`);
      };
      await Promise.all(Array.from({ length: WITHDRAWALS_AT_ONCE }, work));
      accept((job = await send(call, "GET", path)));
    }
    announce(`Withdrew ${counted(total, "answer")}.`);
  });
}

function unpick(cards) {
  const gone = new Set(cards);
  pick([...round.picked].filter((key) => !gone.has(key)));
}

export const setThemes = (themes) => regroup(() => ({ themes }));
export const setDetail = (detail) => regroup(() => ({ detail }));

/** A method refuses another's options, so they wait here until it is chosen again. */
export function setMethod(method) {
  return regroup((job) => {
    const cleared = Object.keys(ownOptions(job)).map((name) => [name, null]);
    return { ...Object.fromEntries(cleared), ...waiting(job.id, method), method };
  });
}

/** The chat model mends the default method's groups, so the two have the same options. */
const shelfOf = (id, method = "elbow") => `${id}.options.${method.replace("chat", "elbow")}`;
const shelves = new Map(); // A codebook may be too large for the browser's storage.
const waiting = (id, method) => shelves.get(shelfOf(id, method)) ?? recall(shelfOf(id, method));

const ownOptions = (job) =>
  Object.fromEntries(Object.entries(job.options).filter(([name]) => !SHARED_OPTIONS.includes(name)));

round.addEventListener("job", () => {
  const { id, options } = round.job;
  shelves.set(shelfOf(id, options.method), ownOptions(round.job));
  remember(shelfOf(id, options.method), ownOptions(round.job));
});

function regroup(optionsFor) {
  return change({ subject: "regroup", title: "The regrouping" }, async ({ send, path, job, history }) => {
    const options = optionsFor(job);
    const back = Object.fromEntries(Object.keys(options).map((name) => [name, job.options[name] ?? null]));
    const regrouped = await send(call, "PATCH", path, { options });
    history.push({ request: ["PATCH", path, { options: back }], options: regrouped.options });
    accept(regrouped);
  });
}

export function undo() {
  return change({ subject: "undo", title: "The undo" }, async ({ send, job, history }) => {
    if (!history.length) return;
    const { request, cards = [], options } = history.at(-1);
    const show = reveal(cards);
    const overtaken = options && !same(options, job.options);
    const undone = overtaken
      ? job
      : await send(call, ...request).catch((error) => {
          if (error.field === "undo") history.pop(); // It never will be undone.
          throw error;
        });
    history.pop();
    accept(undone);
    show();
    if (options ? overtaken : same(undone.result, job.result)) {
      showFailure("last change", "Nothing was undone: all of that change has been changed again since.");
    } else announce("Undone.");
  });
}

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function removePlayer(name) {
  return change({ subject: `player ${name}`, title: `Removing ${name}` }, async ({ send, path }) => {
    // After a reply that was lost, the player is gone already.
    await send(request, "DELETE", `${path}/players/${encodeURIComponent(name)}`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    announce(`Removed ${name}.`);
  });
}

/** Changes the deadline, the voting or who may join; with no fields, retries a failed job. */
export function patch(title, fieldsFor = () => ({}), subject = "deadline") {
  return change({ subject, title }, async ({ send, path, job }) => {
    accept(await send(call, "PATCH", path, fieldsFor(job)));
  });
}
