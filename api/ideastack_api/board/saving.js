// Saves changes one at a time, in order, and keeps the screen truthful about those that are not saved.

import { newId } from "./api.js";
import { $ } from "./dom.js";
import { clearFailure, showFailure } from "./notices.js";
import { changed, round } from "./round.js";

const FIRST_TIMEOUT_MS = 4000; // Each try gets twice as long, since a large job's edit may really need it.
const LONGEST_TIMEOUT_MS = 120_000;
const PAUSES_MS = [300, 1000, 2000];

let queue = Promise.resolve();
let unsaved = []; // Waiting, or refused and not yet dismissed.

/** The changes to this board that its stacks have to show, oldest first. */
export const unsavedChanges = () => unsaved.filter((change) => change.job === round.id);

/**
 * `change.run(send)` makes the requests, each as `send(request or call, method, path, body, onKey)`. `change.title` says what
 * it is, and a later change with the same `change.subject` makes up for its failure.
 */
export function save(change) {
  change = { job: round.id, ...change, refused: false };
  const subject = `${change.job} ${change.subject}`;
  const drop = (which) => {
    unsaved = unsaved.filter((each) => !which(each));
    showSaving();
  };
  unsaved.push(change);
  clearFailure("last change");
  showSaving();
  const say = (error) => showFailure(subject, `${change.title} is not saved yet. ${sentence(error)} Trying again…`, {});
  queue = queue.then(async () => {
    drop((each) => each.refused && each.job === change.job && each.subject === change.subject);
    clearFailure(subject);
    try {
      await change.run((how, method, path, body, onKey) =>
        insist((tries) => how(method, path, body, { ...tries, onKey }), say),
      );
      clearFailure(subject);
      drop((each) => each === change);
    } catch (error) {
      change.refused = true;
      const again = error.status === 409 ? {} : { "Try again": () => save(change) };
      const buttons = { ...again, Dismiss: () => drop((each) => each === change) };
      showFailure(subject, `${change.title} was not saved. ${sentence(error)}`, buttons);
      showSaving();
    }
  });
  return queue;
}

/** Repeats a request for as long as it fails in passing. All tries have one idempotency key. */
export async function insist(send, onFailure) {
  const once = newId();
  let timeout = FIRST_TIMEOUT_MS;
  for (let failures = 0; ; failures++) {
    const start = performance.now();
    try {
      return await send({ once, timeout });
    } catch (error) {
      if (!error.passing) throw error;
      onFailure?.(error);
    }
    if (performance.now() - start >= timeout) timeout = Math.min(2 * timeout, LONGEST_TIMEOUT_MS);
    await new Promise((resolve) => setTimeout(resolve, PAUSES_MS[failures] ?? PAUSES_MS.at(-1)));
  }
}

const sentence = ({ message }) => message.replace(/; try again shortly$/, "").replace(/\.?$/, ".");
const isSaving = () => unsaved.some((change) => !change.refused);

function showSaving() {
  $("saving").hidden = !isSaving();
  changed();
}

window.addEventListener("beforeunload", (event) => isSaving() && event.preventDefault());
