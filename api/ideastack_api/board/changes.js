// The host's changes, and their undoing. They run one at a time, each on the result that the last one left.

import { call, jobPath, request } from "./api.js";
import { sources } from "./exporting.js";
import { announce, attempt, counted } from "./notices.js";
import { openJob } from "./pages.js";
import { accept, changed, groupOf, idsOf, itemIds, items as allItems, round } from "./round.js";

const SHARED_OPTIONS = ["model", "ignore", "naming", "name_size"];
const WITHDRAWALS_AT_ONCE = 4;

let queue = Promise.resolve();

function inTurn(change) {
  const { signal } = round.leaving;
  queue = queue.then(async () => {
    if (signal.aborted || !round.job) return;
    await attempt(() => change(jobPath(round.id), round.history));
    changed();
  });
  return queue;
}

/** Moves items to a group's id, to "new" or to "ungrouped". */
export function move(ids, target) {
  return inTurn(async (path, history) => {
    const { groups, ungrouped } = round.job.result;
    const staying = new Set(idsOf(target === "ungrouped" ? ungrouped : (groupOf(target)?.items ?? [])));
    const present = itemIds();
    const items = ids.filter((id) => present.has(id) && !staying.has(id));
    if (!items.length) return;
    const name = groupOf(target)?.name ?? (target === "new" ? "a new stack" : "Ungrouped");
    const group = target === "new" ? { items } : { id: target, items };
    const job = await call(
      "POST",
      `${path}/edits`,
      target === "ungrouped" ? { ungrouped: items } : { groups: [group] },
    );
    const moved = new Set(items);
    const origins = groups.filter((each) => each.items.some((item) => moved.has(item.id)));
    const wereLoose = ungrouped.filter((item) => moved.has(item.id));
    history.push(restoring(path, origins, wereLoose));
    for (const id of ids) round.picked.delete(id);
    accept(job);
    announce(`Moved ${counted(items.length, "answer")} to ${name}.`);
  });
}

export const rename = (id, name) => changeGroup(id, () => ({ name }));
export const toggleSelected = (id) => changeGroup(id, (group) => ({ selected: !group.selected }));

function changeGroup(id, fieldsFor) {
  return inTurn(async (path, history) => {
    const group = groupOf(id);
    if (!group) throw new Error("That stack is no longer there.");
    accept(await call("POST", `${path}/edits`, { groups: [{ id, ...fieldsFor(group) }] }));
    history.push(restoring(path, [group], []));
  });
}

/** An edit fixes every group that it lists against regrouping, so an undo lists only those that it must. */
function restoring(path, groups, ungrouped) {
  return () => {
    const present = itemIds();
    const remaining = (list) => idsOf(list).filter((id) => present.has(id));
    const restored = groups.map(({ id, name, selected, items }) => {
      // A name may quote an answer that has been withdrawn since.
      const quotes = items.some((item) => !present.has(item.id) && mentions(name, item.text));
      return { id, selected, items: remaining(items), ...(!quotes && name.trim() && { name }) };
    });
    const edit = { groups: restored.filter((group) => group.items.length), ungrouped: remaining(ungrouped) };
    return call("POST", `${path}/edits`, edit);
  };
}

function mentions(name, text) {
  const said = text.trim().toLowerCase();
  const parts = name.toLowerCase().split(" | ");
  return said && parts.some((part) => said.includes(part.replace(/…$/, "")));
}

export function withdraw(ids) {
  return inTurn(async (path) => {
    // A browser resolves such a path, and the request would name the job itself.
    if (ids.some((id) => id === "." || id === "..")) throw new Error("A browser cannot withdraw an id of dots.");
    const waiting = [...ids];
    const work = async () => {
      while (waiting.length) await request("DELETE", `${path}/items/${encodeURIComponent(waiting.pop())}`);
    };
    await Promise.all(Array.from({ length: WITHDRAWALS_AT_ONCE }, work));
    accept(await call("GET", path));
    announce(`Withdrew ${counted(ids.length, "answer")}.`);
  });
}

export const setDetail = (detail) => regroup(() => ({ detail }));

export function setMethod(method) {
  return regroup((options) => {
    const own = Object.keys(options).filter((name) => !SHARED_OPTIONS.includes(name));
    return { ...Object.fromEntries(own.map((name) => [name, null])), method };
  });
}

function regroup(optionsFor) {
  return inTurn(async (path, history) => {
    const earlier = round.job.options;
    const options = optionsFor(earlier);
    try {
      accept(await call("PATCH", path, { options }));
    } catch (error) {
      if (error.status !== 409 || error.field !== "options.method") throw error;
      return regroupCopy({ ...earlier, ...options });
    }
    const back = Object.fromEntries(Object.keys(options).map((name) => [name, earlier[name] ?? null]));
    history.push(() => call("PATCH", path, { options: back }));
  });
}

/** Topics have no place for the host's corrections, so they get a job of their own. "Back" returns to this one. */
async function regroupCopy(options) {
  const { id, prompt } = round.job;
  const job = await call("POST", "v1/jobs", { items: allItems(), prompt, options });
  sources.set(job.id, sources.get(id));
  openJob(job);
}

export function undo() {
  return inTurn(async (path, history) => {
    if (!history.length) return;
    accept(await history.at(-1)());
    history.pop();
    announce("Undone.");
  });
}

/** Moves the deadline, or with no fields retries a failed job. */
export function patch(fieldsFor = () => ({})) {
  return inTurn(async (path) => accept(await call("PATCH", path, fieldsFor(round.job))));
}
