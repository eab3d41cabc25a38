// The order of the stacks. The service sorts them by size, but on a board a stack stays where the host last saw it.

import { recall, remember } from "./memory.js";

/** The ids of a final result's groups, among those of stacks that an undo may bring back. */
export function placesOf(job, groups) {
  const { order, shown } = recall(`${job}.places`) ?? { order: [], shown: [] };
  const ids = groups.map((group) => group.id);
  const [present, known, earlier] = [new Set(ids), new Set(order), new Set(shown)];
  const fresh = ids.filter((id) => !known.has(id)).reverse();
  // A new stack takes the place of one that has just gone, so that those after it do not shift.
  const places = order.map((id) => (earlier.has(id) && !present.has(id) && fresh.pop()) || id);
  places.push(...fresh.reverse());
  remember(`${job}.places`, { order: places, shown: ids });
  return places;
}
